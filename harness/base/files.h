/* Files and folders. Returned strings belong to the caller. */
#pragma once

#include "base/error.h"

/* A text file that a person may have saved: UTF-8, or what its byte-order mark says. A file that is
 * unreadable, longer than max_bytes or in another encoding is bad input, and the message names it. */
char *file_read_text(const char *path, size_t max_bytes, GError **error);

/* The first bytes of a plain file, or NULL. */
char *file_head(const char *path, size_t bytes);

bool file_is_same(const char *path, const char *other);

/* Replaces the file atomically, making its folder first. */
bool file_write_text(const char *path, const char *text, GError **error);

bool folder_make(const char *path, GError **error);

/* Removes a file or a whole folder, following no link. A path that is not there is no error. */
bool tree_remove(const char *path);

/* $XDG_CACHE_HOME/ovos-conform/RELATIVE */
char *cache_path(const char *relative);
