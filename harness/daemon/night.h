/* One round of the targets: each is locked afresh, judged, and compared with its last judged run. */
#pragma once

#include "daemon/ledger.h"

typedef struct {
    const Settings *settings;
    const char *out;      /* receives summary.md, summary.json, and NAME.lock and NAME/ for each target */
    const char *progress; /* for `run --progress`, or NULL */
} Night;

/* Judges the targets of a targets file as the job `id`, and prints and delivers the summary. `webhook`, if
 * given, replaces the file's. */
ExitCode night_run(const Settings *settings, JobId id, const json_t *targets, const char *webhook, bool live);

/* Writes a target's fresh lock to OUT/NAME.lock, and that of its skills to OUT/NAME.skills.lock. */
bool night_lock(const Night *night, const json_t *target, GError **error);

/* Judges OUT/LOCK, with one more pin if given, into OUT/FOLDER. Results in which nothing was judged are an
 * error. */
json_t *night_judge(const Night *night, const json_t *target, const char *lock, const char *with,
                    const json_t *selectors, const char *folder, GError **error);
