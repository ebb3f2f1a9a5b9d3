# The files are those that CUDA code may include. The checker uses every core itself, hence require_serial.
- id: cusynccheck
  name: cusynccheck
  description: Find CUDA synchronization bugs. Builds itself on first use.
  entry: analyzer/packaging/pre-commit-hook check --with-includers
  language: script
  files: '(?i)\.(cu|cuh|cuinl|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|ixx|def|c|cc|cpp|cxx|hip)$'
  types: [text]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: cusynccheck-system
  name: cusynccheck
  description: Find CUDA synchronization bugs with the cusynccheck on PATH.
  entry: cusynccheck check --with-includers
  language: system
  files: '(?i)\.(cu|cuh|cuinl|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|ixx|def|c|cc|cpp|cxx|hip)$'
  types: [text]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
