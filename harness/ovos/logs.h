/* What the output of an OVOS service says, beyond its words. */
#pragma once

#include "base/json.h"

/* A static text, or NULL if the line is not in the logger's format. */
const char *log_level(const char *line);

/* Whether Python says there that the machine has no more threads, memory, descriptors or disk to give. */
bool log_shows_exhaustion(const char *line);

/* Follows the tracebacks in one stream of lines. Start from {0}, and clear it at the end. */
typedef struct {
    char *path, *function; /* of the innermost frame so far */
} TracebackReader;

/* If this line ends a traceback that one of `sites` (matrix/gaps.h) describes, or is its `logged`, gives that
 * gap's id, borrowed from them; else NULL. */
const char *traceback_read(TracebackReader *reader, const char *line, const json_t *sites);
void traceback_reader_clear(TracebackReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TracebackReader, traceback_reader_clear)
