/* The mistakes in a suite's literals that show without a stack. */
#pragma once

#include "base/json.h"

/* Whether a name has a value though the file gives it none. */
typedef bool NameIsKnown(const char *name);

/* Appends a line to `out` for each mistake in one C file, and gives their number. Its Python goes to the
 * array `python`, for the second function. */
unsigned literals_check(const char *path, const char *source, NameIsKnown *is_known, json_t *python,
                        GString *out);

/* The same for what python3 cannot compile. */
unsigned literals_check_python(const json_t *python, GString *out);
