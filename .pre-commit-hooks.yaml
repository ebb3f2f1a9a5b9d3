# pre-commit tags .cu and .cuh files `cuda`, not `c++`. The checker uses every core itself, hence require_serial.
- id: cusynccheck
  name: cusynccheck
  description: Find CUDA synchronization bugs. Builds itself on first use.
  entry: analyzer/packaging/pre-commit-hook check --with-includers
  language: script
  types_or: [cuda, header, inl, inc]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: cusynccheck-system
  name: cusynccheck
  description: Find CUDA synchronization bugs with the cusynccheck on PATH.
  entry: cusynccheck check --with-includers
  language: system
  types_or: [cuda, header, inl, inc]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
