/* Small helpers for the text that pip, uv and git deal in. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The groups of the pattern's first match, the whole being 0 and an unmatched group ""; NULL if none. */
GStrv text_match(const char *pattern, const char *text);

/* The first group of the first match, or NULL. */
char *text_capture(const char *pattern, const char *text);

char *text_replace(const char *pattern, const char *text, const char *replacement);

/* The last lines of a program's output, indented to stand under a message. */
char *text_tail(const char *output);

/* Takes the credentials out of every web address in the text. */
char *text_without_logins(const char *text);

char *file_url(const char *absolute_path);

static inline bool text_is_commit(const char *text)
{
    return text && g_regex_match_simple("^[0-9a-f]{40}$", text, 0, 0);
}
