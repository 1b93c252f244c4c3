/* A pre-flight's second look at what differs. */
#pragma once

#include "cli/judging.h"
#include "pins/trial.h"

/* Runs the cases of the first few rows that are worse again, on both sides, into OUT/reruns/. Each such
 * change gains "reruns", and becomes "changed" if the base turns out to have that fault too. Cases that
 * show a change on the wire are run too, and it is dropped if the other side then sends the same. */
void reruns_weigh(Judging *judging, const Trial *trial, const json_t *before, const json_t *after,
                  json_t *comparison);

/* Boots on the base each service that the candidate could not start without the preloader, and adds the
 * outcome to `before`. */
void reruns_boot_base(Judging *judging, const Trial *trial, json_t *before, const json_t *after);
