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
  base:
    description: >-
      A branch, tag or commit to compare with, or auto for the base of the pull request (on a push,
      the commit before it). It is fetched as the revision `base`, which test gets as --base, and
      the other commands can name as in base:encoding.lp.
    default: ""
  shard:
    description: I/N, to run one part of check or test
    default: ""
  extras:
    description: Extras to install, such as theories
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
      uses: actions/setup-python@v6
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
    - name: Fetch the base
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: |
        if [ "$BASE" = auto ]; then BASE=$EVENT_BASE; fi
        if [ -z "${BASE//0/}" ]; then
          echo "error: base: this event has no base; name a branch or commit" >&2
          exit 2
        fi
        if ! commit=$(git rev-parse --verify --quiet --end-of-options "$BASE^{commit}"); then
          depth=()
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
          git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} --end-of-options origin "$BASE"
          commit=$(git rev-parse FETCH_HEAD)
        fi
        git update-ref refs/base "$commit"
    - name: Run newground
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        SHARD: ${{ inputs.shard }}
        WITH_BASE: ${{ inputs.base != '' && inputs.command == 'test' && 'yes' || '' }}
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
        ' "$COMMAND" ${SHARD:+--shard "$SHARD"} ${WITH_BASE:+--base base}
