/* What a target is compared with: its last judged run, without frames and with its lock's text, so that one
 * rename replaces both. A row that got worse stays as it was before, with "open": {"since", "blame", "row":
 * as it is now}, so that each night finds it worse again until it is mended or accepted. */
#pragma once

#include "base/json.h"

char *baseline_path(const char *state, const char *target);

/* Gives each row that is worse its "since", and its "blame" if an earlier night has found one. */
void baseline_recall(const json_t *baseline, json_t *comparison);

/* Writes the one that baseline_advance will put in place. It changes `results`. `baseline` and `comparison`
 * are NULL on a first night. */
bool baseline_prepare(const char *state, const char *target, json_t *results, const char *lock,
                      const json_t *baseline, const json_t *comparison, GError **error);
void baseline_advance(const char *state, const char *target);
void baseline_drop_prepared(const char *state, const char *target);

/* Takes the open rows that the selectors name (with none, all) as they are now, and adds their ids. */
bool baseline_accept(const char *state, const char *target, const char *const *selectors, json_t *ids,
                     GError **error);
