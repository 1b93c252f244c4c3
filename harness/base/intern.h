#pragma once

/* g_intern_string for threads: GLib's own lock is one that ThreadSanitizer cannot see. */
const char *intern(const char *text);
