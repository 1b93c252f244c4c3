/* What the targets share. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A new string; NULL unless the input is UTF-8 with no NUL, as all text is by the time that it is parsed. */
static inline char *input_text(const uint8_t *data, size_t size)
{
    return g_utf8_validate_len((const char *)data, size, NULL) ? g_strndup((const char *)data, size) : NULL;
}

/* Its first lines, the last with all the rest; NULL if it has fewer. */
static inline GStrv input_lines(const uint8_t *data, size_t size, int count)
{
    g_autofree char *text = input_text(data, size);
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", count);
    return g_strv_length(lines) == (guint)count ? g_steal_pointer(&lines) : NULL;
}

/* The path of a file in memory that holds these bytes, until the next call. */
static inline const char *input_file(const void *data, size_t size)
{
    static int file;
    static char path[32];
    if (!file)
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", file = memfd_create("input", MFD_CLOEXEC));
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
        g_error("cannot write %s", path);
    return path;
}

static inline void assert_bad_input(const GError *error)
{
    g_assert_error(error, CONFORM_ERROR, EXIT_BAD_INPUT);
    g_assert_true(*error->message);
}
