/* Judges suites on real stacks, a worker process per stack. */
#pragma once

#include "judge/registry.h"
#include "matrix/record.h"
#include "pins/environment.h"

/* Everything is borrowed. */
typedef struct {
    const Environment *environment;
    const Environment *skill_environment;      /* for the skill host; NULL: the same */
    const char *out;                           /* receives logs/ and transcripts/ */
    const json_t *config;                      /* NULL, or the user's mycroft.conf */
    const json_t *commands;                    /* NULL, or {service: command line} */
    const json_t *subject_plugins;             /* NULL, or the only ones to judge: see run/subject.h */
    const json_t *races;                       /* as gaps_race_sites gives them */
    const json_t *readable, *command_readable; /* as run/openings.h gives them */
    Means means;
    const json_t *debug; /* NULL, or as stack/stack.h has it */
    /* NULL, or by run_case_key: the only cases to run; and [row, case] of those to take from another run. */
    const json_t *only, *reused;
    ServiceSet fresh;  /* services to boot once more, each by itself and without the preloader */
    const char *fault; /* NULL, or as bus/fault.h reads it */
    bool bridge_on, bridge_off;
    bool preload; /* fork the services from a Python that has imported their libraries */
    bool alone;   /* no two cases share a stack at the same time */
    int jobs;     /* 0: to suit the machine */
    bool audit;   /* each record gains "audit": see audit/audit.h */
    int repeat;
    const guint32 *shuffle_seed; /* NULL: the longest cases first */
    double time_scale;

    void (*on_note)(const char *line, void *data);
    void (*on_cases)(size_t done, size_t total, void *data);
    void *data;
    void (*on_clause)(const char *clause, const GPtrArray *records,
                      void *data); /* when its last case is done */
    void *clause_data;
} RunRequest;

typedef struct {
    GPtrArray *records;                    /* the caller's, as results_fold leaves them */
    json_t *stacks, *shapes, *fresh_boots; /* borrowed, and filled as docs/results.md has them */
    int boots;
} RunOutcome;

char *run_case_key(const char *clause, const char *name, bool bridge);

/* `suites` is an array of Suite. Trouble with one stack is in its cases' records, and is no error. */
bool run_suites(GPtrArray *suites, const RunRequest *request, RunOutcome *outcome, GError **error);
