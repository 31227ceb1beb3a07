name: svw
description: Annotate the spoken-style sentences of documentation

inputs:
  paths:
    description: Files and directories to check, one a line
    default: .
  diff:
    description: >-
      Report only sentences changed since the merge base with this branch, tag or commit. "auto" is the base
      of a pull request or merge group, and every sentence on other events. "off" is every sentence.
    default: auto
  arguments:
    description: Further options of `svw check`, separated by spaces
    default: ""
  sarif-file:
    description: Also write a SARIF report here
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false

    - name: Install svw
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # The runner has fetched this whole repository, at the version that the workflow names.
      # With update-environment off, setup-python exports no path to libpython.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/svw"
        "$PYTHON" -m pip --python "$RUNNER_TEMP/svw" install --quiet "$GITHUB_ACTION_PATH/../.."

    - name: Check
      shell: bash
      # Inputs reach the script as variables, so a branch's name cannot become a command.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SVW_MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        SVW_PATHS: ${{ inputs.paths }}
        SVW_DIFF: ${{ inputs.diff }}
        SVW_ARGUMENTS: ${{ inputs.arguments }}
        SVW_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
