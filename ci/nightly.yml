# Copy this to .github/workflows/ in the repository that holds ovos-conform. See docs/nightly.md.
name: OVOS nightly conformance

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: ovos-nightly

env:
  TARGETS: dev alpha testing stable lock old-skills
  SHARDS: 3

jobs:
  # Every shard of a target must install the same lock, so each target is locked once.
  lock:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    outputs:
      targets: ${{ steps.plan.outputs.targets }}
      shards: ${{ steps.plan.outputs.shards }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: ci/setup.sh build && make -s -j"$(nproc)"
      - name: Lock the targets
        # A target that cannot be locked has no file, and fails alone in its own jobs.
        run: |
          read -r -a targets <<< "$TARGETS"
          install -D -t night build/ovos-conform ci/setup.sh
          night/ovos-conform nightly --lock-only night "${targets[@]}" || test $? = 3
      - id: plan
        name: Plan the matrix
        run: |
          echo "targets=$(jq -cn 'env.TARGETS | split(" ")')" >> "$GITHUB_OUTPUT"
          echo "shards=$(jq -cn '[range(env.SHARDS | tonumber) + 1]')" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v6
        with:
          name: night
          path: night

  judge:
    needs: lock
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: ${{ fromJSON(needs.lock.outputs.targets) }}
        shard: ${{ fromJSON(needs.lock.outputs.shards) }}
    env:
      TARGET: ${{ matrix.target }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: night
      - name: Set up
        run: sh setup.sh build && chmod +x ovos-conform
      - name: Allow user namespaces, for the whole sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
      - name: Judge
        # The verdicts are weighed after the merge; only a shard with no results fails here.
        run: |
          skills=()
          if [ -f "$TARGET.skills.lock" ]; then skills=(--skill-pins "$TARGET.skills.lock"); fi
          ./ovos-conform run --pins "$TARGET.lock" "${skills[@]}" --bridge both --shard "$SHARD/$SHARDS" ||
            test -f results/results.json
      - uses: actions/upload-artifact@v6
        with:
          name: shard.${{ matrix.target }}.${{ matrix.shard }}
          path: results

  compare:
    needs: [lock, judge]
    if: ${{ !cancelled() && needs.lock.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        target: ${{ fromJSON(needs.lock.outputs.targets) }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: night
      - uses: actions/download-artifact@v7
        with:
          pattern: shard.${{ matrix.target }}.*
          path: shards
      - uses: actions/cache/restore@v5
        with:
          path: baseline.json
          key: baseline.${{ matrix.target }}.${{ github.run_id }}.${{ github.run_attempt }}
          restore-keys: baseline.${{ matrix.target }}.
      - name: Set up
        run: sh setup.sh build && chmod +x ovos-conform
      - name: Merge the shards
        run: ./ovos-conform merge shards/*/results.json --out results || test -f results/results.json
      - id: diff
        name: Compare with the last judged run
        # A first run is compared with itself, which shows only what could not be judged. A run that is worse
        # becomes the baseline only if it was started by hand, which is how a regression is accepted.
        run: |
          if [ ! -f baseline.json ]; then
            echo "A first run, with nothing to compare it with." >> "$GITHUB_STEP_SUMMARY"
            cp results/results.json baseline.json
          fi
          status=0
          ./ovos-conform diff --markdown baseline.json results/results.json >> "$GITHUB_STEP_SUMMARY" || status=$?
          if { [ "$status" != 1 ] || [ "$GITHUB_EVENT_NAME" = workflow_dispatch ]; } && jq -e --slurpfile earlier baseline.json \
            '.totals.pass > 0 and .totals.error <= $earlier[0].totals.error' results/results.json; then
            cp results/results.json baseline.json
            echo "judged=true" >> "$GITHUB_OUTPUT"
          fi
          exit "$status"
      - if: ${{ !cancelled() && steps.diff.outputs.judged }}
        uses: actions/cache/save@v5
        with:
          path: baseline.json
          key: baseline.${{ matrix.target }}.${{ github.run_id }}.${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: results.${{ matrix.target }}
          path: results
          if-no-files-found: ignore
