/* Text on its way to a terminal or a pipe. */
#pragma once

#include "matrix/verdict.h"

#include <stdio.h>

/* A terminal that understands escape codes. */
bool stream_is_terminal(FILE *stream);

/* Appends text that is already safe; in the verdict's colour if the stream is a terminal and NO_COLOR is
 * unset. */
void put_painted(GString *out, FILE *stream, Verdict verdict, const char *text);
