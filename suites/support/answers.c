#include "support/answers.h"

#include "bus/transcript.h"

#define SUFFIX ".response"
#define MOST_TOPICS 64
#define MOST_REQUESTS 32
#define ECHO_SECONDS 10.0 /* for so long, others may answer a request that has had an answer */

const json_t *named_session(const json_t *frame)
{
    const json_t *session = json_object_get(json_object_get(frame, "context"), "session");
    const char *id = json_string_value(json_object_get(session, "session_id"));
    return id && *id && !g_str_equal(id, "default") ? session : NULL;
}

/* An answer may be to a request that is not known: one before the trace, or one that was let go. */
static json_t *exchange_on(Watch *w, const char *topic)
{
    json_t *topics = trace_state(w);
    if (!json_object_get(topics, topic)) {
        if (json_object_size(topics) == MOST_TOPICS)
            json_object_clear(topics);
        json_object_set_new(topics, topic, json_pack("{s:[], s:i}", "requests", "unknown", 1));
    }
    return json_object_get(topics, topic);
}

static void add_unknown(json_t *exchange, int count)
{
    json_object_set_new(exchange, "unknown", json_integer(MAX(0, field_int(exchange, "unknown") + count)));
}

static void note_request(json_t *exchange, const Heard *frame)
{
    json_t *requests = json_object_get(exchange, "requests");
    if (json_array_size(requests) == MOST_REQUESTS) {
        add_unknown(exchange, !json_at(requests, "0.answered"));
        json_array_remove(requests, 0);
    }
    json_array_append_new(requests, json_pack("{s:O}", "frame", frame->json));
}

void rule_answers(Watch *w, const Heard *frame, Fitting *fit, const char *expected, const char *seen)
{
    if (!g_str_has_suffix(frame->topic, SUFFIX)) {
        note_request(exchange_on(w, frame->topic), frame);
        return;
    }
    g_autofree char *topic = g_strndup(frame->topic, strlen(frame->topic) - strlen(SUFFIX));
    json_t *exchange = exchange_on(w, topic), *wronged = NULL;
    bool excused = false, doubtful = field_int(exchange, "unknown");
    add_unknown(exchange, -1);
    const json_t *tag = json_object_get(frame->context, TAG_KEY); /* in a run, it tells requests apart */
    EACH_ITEM (request, json_object_get(exchange, "requests")) {
        const json_t *answered = json_object_get(request, "answered");
        if (answered && (excused || frame->at - json_number_value(answered) > ECHO_SECONDS))
            continue;
        if (tag && !json_same(tag, json_at(request, "frame.context." TAG_KEY)))
            continue;
        Fit fits = fit(w, json_object_get(request, "frame"), frame);
        if (fits == FIT_BROKEN && !answered)
            wronged = wronged ?: request;
        if (fits != FIT_KEPT && fits != FIT_IDLE)
            continue;
        excused = true;
        if (answered)
            continue;
        json_object_set_new(request, "answered", json_real(frame->at));
        if (fits == FIT_KEPT)
            rule_kept(w);
        return;
    }
    if (!wronged || excused || doubtful)
        return;
    json_object_set_new(wronged, "answered", json_real(frame->at));
    rule_broken(w, expected, seen);
}
