name: newground
description: Check that a changed answer set program still has the same answer sets
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: check, prove, search, test or report
    default: test
  arguments:
    description: The command's arguments. They are split like a shell line, and nothing is expanded.
    default: ""
  shard:
    description: I/N, to run one part of check or test
    default: ""
  extras:
    description: Extras to install, such as cluster
    default: ""
  python-version:
    description: The Python that runs newground; the job's own is left as it is
    default: "3.12"
  working-directory:
    description: Where to run
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install newground
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      # By path: the name on PyPI belongs to another project.
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/newground"
        "$RUNNER_TEMP/newground/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"
    - name: Run newground
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        SHARD: ${{ inputs.shard }}
      run: |
        "$RUNNER_TEMP/newground/bin/python" -P -c '
        import os, shlex, sys
        from newground.cli import main

        try:
            words = shlex.split(os.environ["ARGUMENTS"])
        except ValueError as error:
            print(f"error: arguments: {error}", file=sys.stderr)
            sys.exit(2)
        main([*sys.argv[1:], *words])
        ' "$COMMAND" ${SHARD:+--shard "$SHARD"}
