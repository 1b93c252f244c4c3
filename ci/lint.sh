#!/bin/bash
# Runs every lint, on the named files or on the whole tree. A lint that fails does not stop the others.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
files=()
for file in "$@"; do
    [ -f "$file" ] || { echo "$0: $file is not a file" >&2 && exit 2; }
    files+=("$(realpath --relative-to="$root" "$file")")
done
cd "$root"
if [ $# = 0 ]; then
    mapfile -t files < <(find README.md .ci ci docs harness suites -type f -not -path '*/__pycache__/*' 2>/dev/null | sort)
fi

ci/setup.sh lint
read -ra flags < <(make -s --no-print-directory compile-flags)
failed=()

# lint NAME REGEX COMMAND...: runs the command on those of the files that match, if any do.
lint() {
    local name=$1 pattern=$2 chosen
    shift 2
    mapfile -t chosen < <(printf '%s\n' "${files[@]}" | grep -E "$pattern")
    [ ${#chosen[@]} != 0 ] || return 0
    echo "== $name (${#chosen[@]})"
    "$@" "${chosen[@]}" || failed+=("$name")
}

# each COMMAND... ::: FILE...: runs the command once for each file, which stands for {}, on all cores.
each() {
    local command=()
    while [ "$1" != ::: ]; do
        command+=("$1")
        shift
    done
    shift
    printf '%s\0' "$@" | xargs -0 -P "$(nproc)" -I {} "${command[@]}"
}

# The analyzer gets a fifth of its usual budget for each function, which keeps the whole tree within minutes.
tidy() {
    each clang-tidy --quiet {} -- "${flags[@]}" -fno-caret-diagnostics \
        -Xclang -analyzer-config -Xclang max-nodes=45000 ::: "$@"
}

python_tool() {
    make -s --no-print-directory tools && "build/tools/bin/$1" "${@:2}"
}

lint clang-format '\.[ch]$' python3 ci/format.py --check
lint includes '\.[ch]$' python3 ci/lint_includes.py
lint paths '\.md$' python3 ci/lint_paths.py
lint shellcheck '\.sh$|^\.ci/run$' shellcheck
lint ruff '\.py$' python_tool ruff check --quiet
lint ruff-format '\.py$' python_tool ruff format --quiet --diff
lint mypy '^(ci|harness/puppets|harness/[a-z]+/assets)/.*\.py$' python_tool mypy
lint clang-tidy '\.c$' tidy

if [ ${#failed[@]} != 0 ]; then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
echo "All lints pass."
