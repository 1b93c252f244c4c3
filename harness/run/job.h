/* What a worker is told: one batch of cases, and the stack for them. It travels as a JSON file. */
#pragma once

#include "sandbox/means.h"

/* Everything is borrowed: in a worker, from the JSON. A pointer after the first eight may be NULL. */
typedef struct {
    const char *name, *out, *scratch, *python, *uv;
    const json_t *cases; /* of [clause, index, whether of the suite for subjects, repeat] */
    const json_t *readable, *command_readable;
    const char *skills_python, *fault;
    const json_t *subject, *config, *commands, *races, *debug;
    Means means;
    int holder;   /* the process that keeps the run's namespaces, or 0 */
    int services; /* of a job with no cases */
    int bridge, preloaded, alone, audit;
    double time_scale;
} Job;

json_t *job_to_json(const Job *job);
bool job_from_json(json_t *json, Job *job, GError **error);
