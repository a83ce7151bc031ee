name: fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: Seed of the programs; by default the id of the run
        required: false

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install .
      - name: Fuzz every mode
        env:
          SEED: ${{ inputs.seed || github.run_id }}
        run: newground fuzz --seed "$SEED" --time 1800 --timeout 60 --out found
      - name: Keep the shrunk cases
        if: ${{ !success() }}
        uses: actions/upload-artifact@v6
        with:
          name: fuzz-cases
          path: found
          if-no-files-found: ignore
