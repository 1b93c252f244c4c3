/* Which of a checkout's untracked files belong in its snapshot. People share a snapshot with their results,
 * so a file that the build has no use for, or that may be a secret, stays out. Paths are relative. */
#pragma once

#include <stdbool.h>

/* In a folder that the harness has written its reports into. */
#define OUTPUT_MARK ".ovos-conform"

bool untracked_is_source(const char *checkout, const char *path);
bool untracked_is_output(const char *checkout, const char *path);
