/* Files compiled into the binary, under their paths in the source tree. The Makefile lists them. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path;
    const char *text; /* static, and followed by a NUL */
    const char *end;
} EmbeddedFile;

/* Sorted by path; the last entry's path is NULL. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const EmbeddedFile *embedded_file(const char *path);
const char *embedded_text(const char *path);
