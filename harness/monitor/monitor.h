/* What a monitor is written in: a rule that holds on all traffic. docs/monitors.md is the guide.
 *
 * A monitor sees frames in order. It cannot wait or send, it may not know who sent a frame or when, and the
 * trace may begin and end anywhere: what cannot be known is no finding. Everything here is borrowed. */
#pragma once

#include "base/template.h"

typedef struct Watch Watch;

typedef struct {
    const char *type;                              /* as it was sent */
    const char *topic;                             /* the specs' name for a legacy one; else the same */
    bool legacy;                                   /* its payload is the legacy one. Twins are never shown */
    const char *sender;                            /* a service, or NULL if that is not known */
    double at;                                     /* in seconds; negative if that is not known */
    bool strict;                                   /* it is JSON as RFC 8259 has it */
    const json_t *json, *data, *context, *session; /* NULL where absent */
    const char *session_id;                        /* "default" if it names none */
} Heard;

/* A turn is the frames of one utterance_id. Without those, it is a session's frames from an utterance on. */
typedef struct {
    bool whole;      /* the trace has it from its utterance on, with nothing left out */
    bool identified; /* by an utterance_id */
    int utterances; /* how many it may stand for: more than one where they overlap and cannot be told apart */
    int markers;    /* end markers so far, this frame included */
    int endings;    /* so too the events that call for one: no match, a cancellation, a handler's end */
} TurnFacts;

typedef struct {
    const char *clause, *file;
    int line;
    void (*hear)(Watch *w, const Heard *frame);
    const char *label;  /* of its one check */
    const char *topics; /* parted by "|"; each may hold `*` */
    const char *passes,
        *fails; /* written traces, as JSON lists. A frame may have "at". `specs links` tries them */
} Monitor;

/* MONITOR("SPEC/SECTION/slug", .label = ..., .topics = ..., .passes = ..., .fails = ...) { has `w` and
 * `frame` } */
#define MONITOR(...) MONITOR_NAMED(G_PASTE(monitor_, __LINE__), __VA_ARGS__)
#define MONITOR_NAMED(function, ...)                                                      \
    static void function(Watch *w, const Heard *frame);                                   \
    __attribute__((constructor)) static void G_PASTE(function, _register)(void)           \
    {                                                                                     \
        static const Monitor monitor = {                                                  \
            .file = __FILE__, .line = __LINE__, .hear = function, .clause = __VA_ARGS__}; \
        monitor_register(&monitor);                                                       \
    }                                                                                     \
    static void function(Watch *w, G_GNUC_UNUSED const Heard *frame)

void monitor_register(const Monitor *monitor);
const GPtrArray *monitors_all(void);
const Monitor *monitor_find(const char *clause); /* or NULL */

/* Verdicts. A row that gets none was not exercised. Texts are stable, and hold no value from the traffic:
 * that is private, and a known gap must match them. */
void rule_kept(Watch *w);
void rule_broken(Watch *w, const char *expected, const char *seen);
void rule_holds_if(Watch *w, bool holds, const char *expected, const char *seen);

/* Judges the frame by a pattern, which must be static. A finding names the topic and each field that differs.
 */
void rule_pattern(Watch *w, const char *pattern);
bool value_matches(Watch *w, const json_t *value, const char *pattern); /* with no verdict */

/* The frame's topic with `*` for the ids in it, and a text; both last until the monitor returns. */
const char *topic_shape(Watch *w);
const char *worded(Watch *w, const char *format, ...) G_GNUC_PRINTF(2, 3);

const TurnFacts *turn_facts(Watch *w);

/* The monitor's own objects: for the frame's turn, and for the whole trace. Keep the second small. Both are
 * emptied where frames may have been missed. */
json_t *turn_state(Watch *w);
json_t *trace_state(Watch *w);

/* The turn owes a frame. It is a finding unless `rule_settled` comes before the trace has gone on for so many
 * seconds. If it has no times, or `seconds` is negative: before a turn of the session that began afterwards
 * has ended, or many of other sessions. The texts must be static. */
void rule_owed(Watch *w, double seconds, const char *expected, const char *seen);
void rule_settled(Watch *w);
