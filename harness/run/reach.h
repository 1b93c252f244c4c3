/* What a change can reach, by what the base's stacks loaded. Until a service imports a module that differs,
 * it does the same on both sides; so a stack that imported none would give the same again. */
#pragma once

#include "run/run.h"

/* Declare it g_auto. */
typedef struct {
    json_t *reused;   /* as RunRequest has it */
    json_t *stacks;   /* of the base, which those cases ran on */
    ServiceSet fresh; /* the services that load the change, or whose package it is */
} Reach;

/* `base` is its results. With `all`, nothing is reused. */
Reach reach_of_change(const json_t *base, const Environment *candidate, bool all);
void reach_clear(Reach *reach);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)
