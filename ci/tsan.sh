#!/bin/sh
# usage: ci/tsan.sh BUILD [ARGUMENT...]
# Runs a build with ThreadSanitizer, and fails if the run does or if any of its processes reports anything.
set -eu
build=$(realpath "$1")
shift
reports=$build/reports
rm -rf "$reports"
mkdir "$reports"

# GLib's slice allocator passes memory between threads under locks that ThreadSanitizer cannot see.
# The sandbox would keep a worker from writing its report.
code=0
G_SLICE=always-malloc TSAN_OPTIONS="log_path='$reports/process' second_deadlock_stack=1" \
    "$build/ovos-conform" run --no-sandbox --out "$build/results" "$@" || code=$?

if [ -n "$(ls "$reports")" ]; then
    cat "$reports"/* >&2
    echo "ThreadSanitizer's reports are in $reports" >&2
    exit 1
fi
echo "ThreadSanitizer reported nothing."
exit $code
