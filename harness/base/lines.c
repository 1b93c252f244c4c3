#include "base/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool lines_read(int fd, GString *pending, size_t longest, LineHandler *handle, void *data)
{
    char chunk[16384];
    ssize_t length = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
    for (const char *at = chunk, *end = chunk + MAX(length, 0); at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        g_string_append_len(pending, at, (newline ?: end) - at);
        at = newline ? newline + 1 : end;
        if (newline || pending->len > longest) {
            handle(pending->str, pending->len, data);
            g_string_truncate(pending, 0);
        }
    }
    if (length <= 0 && pending->len)
        handle(pending->str, pending->len, data);
    return length > 0;
}
