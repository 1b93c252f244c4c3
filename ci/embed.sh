#!/bin/sh
# Prints a C file that holds the named files, for harness/base/embedded.c. NAME=FILE holds FILE as NAME.
set -eu
echo '#include "base/embedded.h"'
n=0
for file in "$@"; do
    n=$((n + 1))
    printf '__asm__(".pushsection .rodata\\nstart%d: .incbin \\"%s\\"\\nend%d: .byte 0\\n.popsection");\n' "$n" "${file#*=}" "$n"
    printf 'extern const char start%d[] __attribute__((visibility("hidden"))), end%d[] __attribute__((visibility("hidden")));\n' "$n" "$n"
done
echo 'const EmbeddedFile embedded_files[] = {'
n=0
for file in "$@"; do
    n=$((n + 1))
    printf '    {"%s", start%d, end%d},\n' "${file%%=*}" "$n" "$n"
done
echo '    {NULL, NULL, NULL}};'
