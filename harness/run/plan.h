/* Which cases run on which stack. */
#pragma once

#include "ovos/profile.h"

typedef struct {
    const Suite *suite;
    size_t index;
    CaseInfo info;
    bool bridge;
    int repeat;
    const json_t *subject; /* the plugin that it runs for, or NULL */
    bool done;
} PlannedCase;

/* The work of one worker. */
typedef struct {
    char *name;
    ServiceSet services;
    const Profile *profile;
    const json_t *subject;
    bool bridge;
    const char *fresh; /* NULL, or the service that it only boots, without the preloader */
    GPtrArray *cases;  /* borrowed, in the order to start them */
    double seconds;    /* an estimate */
} Batch;

/* An array of Batch, longest first. It groups the cases by the stack that they need, and splits a group that
 * would keep the run waiting. With `shuffle`, the order within a group is random. */
GPtrArray *plan_batches(GPtrArray *cases, int jobs, GRand *shuffle);

/* Adds a batch with no cases for each of these services. */
void plan_fresh_boots(GPtrArray *batches, ServiceSet services);
