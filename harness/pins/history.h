/* Merges and lines of commits, all within the store. */
#pragma once

#include "base/error.h"

/* The commit that merging `theirs` into `ours` gives: one of the two where no merge is needed. A conflict is
 * trouble, and the message lists the files. */
char *history_merge(const char *ours, const char *theirs, GError **error);

/* Whether `ancestor` is the commit or is in its history. */
bool history_contains(const char *commit, const char *ancestor);

/* The commits after `from` up to `to`, oldest first, along the first parents that lead to `from`. */
GPtrArray *history_between(const char *from, const char *to, GError **error);

/* The last commit along the first parents that was made before the moment. */
char *history_as_of(const char *commit, gint64 unix_seconds, GError **error);

/* The first line of the commit's message. */
char *history_subject(const char *commit);
