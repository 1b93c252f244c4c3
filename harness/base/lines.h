/* Cuts a stream into lines. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The line is borrowed, has no newline, and is followed by a NUL. */
typedef void LineHandler(const char *line, size_t length, void *data);

/* Reads once from `fd` and hands over each complete line; `pending` keeps the rest for the next call. A line
 * is handed over in pieces once it passes `longest`. False at the end of the stream, after the last line. */
bool lines_read(int fd, GString *pending, size_t longest, LineHandler *handle, void *data);
