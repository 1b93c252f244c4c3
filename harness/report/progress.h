/* What a person sees while waiting. On a terminal the count is redrawn in place; elsewhere it is a line for
 * each quarter. Any thread may call these. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct Progress Progress;

Progress *progress_new(FILE *stream);

/* A line that stays, such as "Installing 214 packages". */
void progress_phase(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

void progress_cases(Progress *progress, size_t done, size_t total);

/* Wipes the count, so free it before printing the report. */
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)
