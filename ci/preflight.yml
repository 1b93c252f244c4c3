# A reusable workflow: what does this pull request do to the verdicts? See docs/preflight.md.
name: OVOS conformance pre-flight

on:
  workflow_call:
    inputs:
      harness:
        description: The repository that holds ovos-conform, as OWNER/NAME
        type: string
        required: true
      harness-ref:
        description: Its branch, tag or commit; by default its default branch
        type: string
        default: ""
      pins:
        description: Changes in other repositories that belong to this one, parted by spaces
        type: string
        default: ""
      only:
        description: Selectors, parted by spaces; by default every clause
        type: string
        default: ""
      channel:
        description: The release channel that the rest of the stack comes from; by default the harness's lock
        type: string
        default: ""
      soft_fail:
        description: Report what got worse, but let the check pass
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  preflight:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - name: Check out the change
        uses: actions/checkout@v5
        with:
          path: change
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Check out the harness
        uses: actions/checkout@v5
        with:
          path: harness
          repository: ${{ inputs.harness }}
          ref: ${{ inputs.harness-ref }}
          persist-credentials: false

      - name: Build the harness
        working-directory: harness
        run: |
          ci/setup.sh build
          make -s -j"$(nproc)"

      - name: Allow user namespaces, for the whole sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true

      - id: cache
        name: Restore uv, its downloads and the base's results
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cache/ovos-conform/bases
            ~/.cache/ovos-conform/bytecode
            ~/.cache/ovos-conform/resolutions
            ~/.cache/ovos-conform/tools
            ~/.cache/ovos-conform/uv
            ~/.cache/ovos-conform/wheels
          key: ovos-conform-${{ hashFiles('harness/build/ovos-conform') }}-${{ github.event.pull_request.base.sha || github.sha }}
          restore-keys: ovos-conform-

      # A pull request can restore what its base branch saved, but not what another pull request did.
      - name: Fill the cache for the pull requests to come
        if: ${{ github.event_name == 'push' }}
        run: harness/build/ovos-conform run --tier smoke --out results

      - name: Pre-flight
        if: ${{ github.event_name != 'push' }}
        continue-on-error: ${{ inputs.soft_fail }}
        env:
          PINS: ${{ inputs.pins }}
          ONLY: ${{ inputs.only }}
          CHANNEL: ${{ inputs.channel }}
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          read -r -d '' -a arguments <<< "$PINS" || true
          read -r -d '' -a selectors <<< "$ONLY" || true
          for selector in "${selectors[@]}"; do arguments+=(--only "$selector"); done
          if [ -n "$CHANNEL" ]; then arguments+=(--channel "$CHANNEL"); fi
          if [ -n "$BASE" ]; then arguments+=(--base "./change=$BASE"); fi
          harness/build/ovos-conform preflight ./change "${arguments[@]}" --out results

      - name: Save the cache, after a red verdict too
        if: ${{ !cancelled() && steps.cache.outcome == 'success' && steps.cache.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cache/ovos-conform/bases
            ~/.cache/ovos-conform/bytecode
            ~/.cache/ovos-conform/resolutions
            ~/.cache/ovos-conform/tools
            ~/.cache/ovos-conform/uv
            ~/.cache/ovos-conform/wheels
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/summary.md') != '' }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the reports and both locks
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ovos-conform
          path: results
          include-hidden-files: true
          if-no-files-found: ignore

  # The one check to require. GitHub counts a skipped job as passed, so this one always runs.
  gate:
    if: ${{ always() }}
    needs: preflight
    runs-on: ubuntu-24.04
    steps:
      - name: Pass only if nothing got worse
        env:
          RESULT: ${{ needs.preflight.result }}
        run: test "$RESULT" = success
