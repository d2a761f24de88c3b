name: toolrot
description: Fail when docs, prompts or configs name an MCP server or tool that is gone.
inputs:
  args:
    description: Further arguments for `toolrot check`, separated by spaces.
    default: ""
  working-directory:
    description: A folder of the repository to check.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install toolrot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m pip install --quiet --target "$RUNNER_TEMP/toolrot" "$GITHUB_ACTION_PATH"

    - name: Fetch the history and the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        refs=("$(git rev-parse HEAD)")
        if [ -n "${GITHUB_BASE_REF:-}" ]; then
          refs+=("+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF")
        fi
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "${refs[@]}" ||
            echo "::warning::toolrot could not fetch the history; check out with fetch-depth: 0"
        fi

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<< "${ARGS//$'\n'/ }"
        # -P keeps the checked repository off Python's import path.
        toolrot() { PYTHONPATH="$RUNNER_TEMP/toolrot" "$PYTHON" -P -m toolrot check "${args[@]}" "$@"; }
        toolrot --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        toolrot --format github
