/* What run, preflight and bisect share: the options that say how to judge, and judging one lock into a
 * folder. */
#pragma once

#include "matrix/gaps.h"
#include "pins/fleet.h"
#include "pins/lock.h"
#include "pins/toolchain.h"
#include "report/progress.h"
#include "run/run.h"

#include <stdio.h>

/* Start from JUDGING_INIT, and declare it g_auto. */
typedef struct {
    /* As typed: */
    char *pins, *gaps_folder, *baseline, *out, *bridge, *skill_pins, *config_file, *tier, *shuffle, *shard,
        *progress_file, *fault, *fleet_source, *from;
    GStrv with, overrides, services, subjects, golden_files, langs, package_names;
    ToolchainOptions toolchain;
    int jobs, repeat;
    double time_scale;
    gboolean strict, alone, no_preload, debug, verbose;

    /* From judging_open on: */
    GStrv selectors;
    Lock *start;              /* the lock of --pins */
    int claim;                /* on `out`, from judging_claim on */
    json_t *subject_packages; /* from judging_lock on: {name: its checkout's folder, or null} */
    json_t *golden;
    json_t *quotes; /* for quotes_add, or NULL */
    Fleet *fleet;
    json_t *rows;     /* the selection */
    json_t *packages; /* those of --package, normalised; or NULL */
    Gaps *gaps;
    Toolchain *tools;
    Progress *progress;
    json_t *config, *commands;
    guint32 seed;
    FILE *events;
    json_t *audit_reasons; /* set by the caller, it makes the run an audit */
    json_t *audit_summary; /* from judging_run on */
} Judging;

#define JUDGING_INIT                              \
    {                                             \
        .repeat = 1, .time_scale = 1, .claim = -1 \
    }

/* A table for command_parse that fills in the options. Free it with g_free. */
GOptionEntry *judging_options(Judging *judging);

/* The same for a command that finds its own baseline: its help leaves out --baseline, which it refuses. */
GOptionEntry *judging_options_with_own_base(Judging *judging);

/* Checks the options, and loads what they name. */
bool judging_open(Judging *judging, const char *const *selectors, GError **error);
void judging_clear(Judging *judging);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judging, judging_clear)

/* For a command whose input is sound as far as it can tell without fetching. It refuses an `out` that holds
 * files of the user's, keeps other runs out of it, and sets its reports aside. If `input` (which may be NULL)
 * or the second lock is a file that the run would replace, `out` becomes a folder inside. */
bool judging_claim(Judging *judging, const char *input, GError **error);

/* The lock of --pins, with --with and --override applied. */
Lock *judging_lock(Judging *judging, GError **error);

/* The lock of --pins with only --subject applied, for a caller that applies the rest itself. */
Lock *judging_lock_with_subject(Judging *judging, GError **error);

/* What a pre-flight adds to a run. Each member may be 0; all are borrowed. */
typedef struct {
    const json_t *base; /* results to reuse, as run/pipeline.h has it with `all` */
    bool all;
    const json_t *only; /* as run/run.h has it and `fresh`; such a run reports no events */
    ServiceSet fresh;
    int repeat;
} Extras;

/* Installs the lock and judges the selection. `folder`, which is `out` or inside it, receives the lock, the
 * logs and the transcripts, and loses an earlier run's reports; the caller writes the new ones, with
 * report_write. `extras` may be NULL. Gives the results. */
json_t *judging_run(Judging *judging, const Lock *given, const char *folder, const Extras *extras,
                    GError **error);

/* Whether anything was judged, and no case ended in an error or was unstable. */
bool judging_was_steady(const json_t *results);

/* Says a line of progress. `data` is the Judging. */
void judging_say(const char *line, void *data);

/* The options, but for the lock and the selectors, that a rerun needs and that results depend on. */
json_t *judging_rerun_options(const Judging *judging);
