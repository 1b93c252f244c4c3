#!/bin/sh
# Builds against the libwebsockets of Ubuntu 24.04, which the workflows run on, and runs the wire's tests and the
# harness on it. Arguments go to `run`.
set -eu
cd "$(dirname "$0")/.."
version=4.3.3
build=build/libwebsockets-$version
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/ovos-conform/test-libwebsockets-$version
[ -e "$prefix/lib/pkgconfig/libwebsockets.pc" ] ||
    micromamba create -q -y -p "$prefix" -c conda-forge "libwebsockets=$version"

PKG_CONFIG_PATH=$prefix/lib/pkgconfig make -s -j"$(nproc)" BUILD=$build CFLAGS=-O0 LDFLAGS="-Wl,-rpath,$prefix/lib" \
    all $build/harness/tests/unit/test_wire
ldd $build/ovos-conform | grep -q "$prefix/lib/libwebsockets"
$build/harness/tests/unit/test_wire
$build/ovos-conform run --out $build/results "$@"
