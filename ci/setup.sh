#!/bin/sh
# Installs the Debian packages that are missing for one purpose: build, test, lint or fuzz.
set -eu
packages="gcc g++ libc6-dev make pkg-config ca-certificates libwebsockets-dev libjansson-dev libgit2-dev
    libglib2.0-dev libcurl4-openssl-dev libmd4c-dev zlib1g-dev
    python3 python3-venv python3-dev libfaketime tzdata dbus-daemon zip git"
case "${1:-build}" in
build) ;;
test)
    packages="$packages libcmocka-dev fonts-dejavu-core"
    # Ubuntu's chromium is a stub for a snap. There `make test` fetches Playwright's own, unless Chrome is installed.
    grep -qs '^ID=ubuntu' /etc/os-release || packages="$packages chromium"
    ;;
lint) packages="$packages libcmocka-dev clang-format clang-tidy shellcheck" ;;
fuzz) packages="$packages clang libclang-rt-dev llvm" ;;
*)
    echo "usage: $0 build|test|lint|fuzz" >&2
    exit 2
    ;;
esac

if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system. Install the equivalents of: $packages" >&2
    exit 0
fi

missing=
for package in $packages; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi
echo "Installing:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
