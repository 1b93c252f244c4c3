/* Files and folders. Returned strings belong to the caller. */
#pragma once

#include "base/error.h"

/* A text file that a person may have saved: a leading byte-order mark is dropped. A file that is unreadable,
 * longer than max_bytes or not UTF-8 is bad input, and the message names it. */
char *file_read_text(const char *path, size_t max_bytes, GError **error);

/* Replaces the file atomically, making its folder first. */
bool file_write_text(const char *path, const char *text, GError **error);

bool folder_make(const char *path, GError **error);

/* Removes a file or a whole folder, following no link. A path that is not there is no error. */
bool tree_remove(const char *path);

/* $XDG_CACHE_HOME/ovos-conform/RELATIVE */
char *cache_path(const char *relative);
