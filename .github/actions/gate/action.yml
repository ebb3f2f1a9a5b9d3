# The steps only pass values to gate.sh and to the cache, so that testdata/end_to_end/test_action.py can run the rest.
name: cusynccheck
description: Fail on the CUDA synchronization bugs that a change adds, annotate them and write the job summary.

inputs:
  arguments:
    description: Options, files and folders for cusynccheck, quoted as in a shell.
    default: .
  base:
    description: The revision whose findings pass, or `none`. By default, the one that the change starts from.
    default: ""
  package:
    description: The URL or path of a tarball from `./dev package`. By default, the checker is built from conda-forge.
    default: ""

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh" plan'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        PACKAGE: ${{ inputs.package }}

    # Restoring and saving are separate steps, since actions/cache by itself saves nothing when the gate fails.
    - id: checker
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.checker }}
        key: ${{ steps.plan.outputs.checker-key }}
    - if: steps.checker.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh" install'
      env:
        PACKAGE: ${{ inputs.package }}
    - if: steps.checker.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.checker }}
        key: ${{ steps.plan.outputs.checker-key }}

    - id: results
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.results }}
        key: ${{ steps.plan.outputs.results-key }}-${{ github.sha }}
        restore-keys: ${{ steps.plan.outputs.results-key }}-
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh" check'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    - if: ${{ !cancelled() && steps.check.outcome != 'skipped' && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.results }}
        key: ${{ steps.plan.outputs.results-key }}-${{ github.sha }}
