/* The folder that receives a run's reports, logs and transcripts. Nothing in it is changed unless the harness
 * wrote it, which it tells by the content. */
#pragma once

#include "pins/lock.h"

/* Gives a descriptor that keeps other runs out until it is closed, or -1. If it must wait, it says so. */
int out_folder_claim(const char *folder, void (*say)(const char *line, void *data), void *data,
                     GError **error);

/* Bad input if a file of the user's stands where a report would go. It changes nothing. */
bool out_folder_check_reports(const char *folder, GError **error);

/* The same for all that a run writes. */
bool out_folder_check(const char *folder, GError **error);

/* Adds ".earlier" to the names of a checked folder's reports, so that they are neither lost nor mistaken for
 * those of a command that then fails. */
void out_folder_set_reports_aside(const char *folder);
void out_folder_drop_earlier_reports(const char *folder);

/* Takes an earlier run's files out of a checked folder, and saves the lock there, to be replayed anywhere. */
bool out_folder_begin(const char *folder, const Lock *lock, GError **error);
