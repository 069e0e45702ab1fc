name: Check rulesets
description: Validates hackdsl rulesets, annotates their lines, and summarises how their odds changed.
inputs:
  paths:
    description: Ruleset files and directories, one on each line.
    default: .
  base:
    description: The git revision to compare with. If empty, there is no comparison.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  max-change:
    description: Fails if a chance moves by more percentage points than this, such as 5%.
    default: ""
  strict:
    description: Fails on warnings too, if true.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install hackdsl
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH/../../.."'
    - name: Validate and compare
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        RULESET_PATHS: ${{ inputs.paths }}
        BASE_REVISION: ${{ inputs.base }}
        MAX_CHANGE: ${{ inputs.max-change }}
        STRICT: ${{ inputs.strict }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
