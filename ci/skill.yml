# Judges the skill in this repository. Copy it to .github/workflows/; see docs/installing.md of ovos-conform.
name: OVOS conformance

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # The wheel's URL, or its path in this repository. Write it here, or set the repository variable.
  WHEEL: ${{ vars.OVOS_CONFORM_WHEEL }}

jobs:
  conformance:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - name: Check out the skill
        uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install ovos-conform
        run: |
          python3 -m venv "$RUNNER_TEMP/conform"
          "$RUNNER_TEMP/conform/bin/pip" install "${WHEEL:?set OVOS_CONFORM_WHEEL to the URL or path of the wheel}"

      - name: Allow user namespaces, for the whole sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true

      - name: Judge the skill
        run: |
          "$RUNNER_TEMP/conform/bin/ovos-conform" run --subject .

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/summary.md') != '' }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ovos-conform
          path: results
          include-hidden-files: true
          if-no-files-found: ignore
