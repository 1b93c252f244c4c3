/* For monitors: holds an answer against its request. Nothing ties the two together, and requests overlap, so
 * an answer is wrong only if it is wrong for every request that it may be meant for. */
#pragma once

#include "support/monitor.h"

#define QUERY(topic) topic "|" topic ".response"

/* Requests that a spec answers on TOPIC.response, at once and never unasked. */
/* clang-format off */
#define QUERIES \
    QUERY("ovos.intent.list") "|" QUERY("ovos.intent.describe") "|" \
    QUERY("ovos.converse.active.list") "|" QUERY("ovos.pipeline.*.intents.list") "|" \
    QUERY("ovos.transformer.*.list") "|" QUERY("ovos.persona.list") "|" \
    QUERY("ovos.persona.tools.discover") "|" QUERY("ovos.tools.list") "|" \
    QUERY("ovos.tools.get") "|" QUERY("ovos.scheduler.schedule") "|" \
    QUERY("ovos.scheduler.cancel") "|" QUERY("ovos.scheduler.get") "|" \
    QUERY("ovos.scheduler.list")
/* clang-format on */

typedef enum {
    FIT_UNRELATED, /* it does not answer this request */
    FIT_IDLE,      /* it may, and then the rule asks nothing */
    FIT_KEPT,
    FIT_BROKEN,
} Fit;

/* `request` is the whole frame. */
typedef Fit Fitting(Watch *w, const json_t *request, const Heard *answer);

/* The whole body of a monitor that hears both. It uses the trace's state. */
void rule_answers(Watch *w, const Heard *frame, Fitting *fit, const char *expected, const char *seen);

/* The frame's session if its id is not the default one, which the orchestrator stamps anew; else NULL. */
const json_t *named_session(const json_t *frame);
