/* The monitors in a run: over each stack's transcript in its worker, and then into the run's records. */
#pragma once

#include "bus/transcript.h"
#include "judge/judge.h"

typedef struct Watching Watching;

Watching *watching_new(const char *stack);

/* An attempt owns what bears its nonce and, if it was alone, all until the next one. Add them in order. */
void watching_add_attempt(Watching *watching, const Attempt *attempt, bool alone, bool provokes);

/* Give it the entries in order, once all attempts are added. It notes on each line whose frame that is. */
EntryVisitor watching_read;

/* Frees it, and gives the stack's "monitored": a list of records. */
json_t *watching_finish(Watching *watching);

/* Adds the records of these stacks for these rows. It takes the diagrams out of the stacks. With `subjects`,
 * what the stack's own services sent is only advice to the package's author. */
void watching_add_records(GPtrArray *records, const json_t *stacks, const json_t *rows,
                          const json_t *subjects);
