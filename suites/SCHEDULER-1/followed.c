#include "followed.h"

#include "support/notes.h"

#include <math.h>

static const char *identity(Watch *w, const json_t *owner, const json_t *named)
{
    return worded(w, "%s\n%s", field(owner, "skill_id"), field(named, "id"));
}

/* While a request is open it is not known which record stands. A refusal need not say whose it is, and then
 * that stays so. */
const json_t *record_accepted(Watch *w, const Heard *frame)
{
    if (g_str_equal(frame->topic, "ovos.scheduler.schedule")) {
        json_t *note = note_on(w, identity(w, frame->context, frame->data));
        int open = field_int(note, "open") + 1;
        json_object_clear(note);
        json_object_update_new(note, json_pack("{s:i, s:b, s:O*, s:O*}", "open", open, "overlapped", open > 1,
                                               "record", frame->data, "context", frame->context));
        return NULL;
    }
    if (!g_str_equal(frame->topic, "ovos.scheduler.schedule.response") ||
        !json_is_true(json_at(frame->data, "ok")))
        return NULL;
    const char *key = identity(w, frame->data, frame->data);
    json_t *note = note_if_any(w, key);
    if (!note || note_add(note, "open", -1) > 0)
        return NULL;
    /* Requests that overlap may be taken in either order. */
    if (field_int(note, "open") == 0 && !json_is_true(json_at(note, "overlapped")))
        return json_at(note, "record");
    json_object_del(trace_state(w), key);
    return NULL;
}

static void follow(Watch *w, const Heard *frame)
{
    record_accepted(w, frame);
    if (g_str_equal(frame->topic, "ovos.scheduler.missed"))
        json_object_set(note_if_any(w, identity(w, frame->data, frame->data)), "report",
                        (json_t *)frame->data);
    if (g_str_equal(frame->topic, "ovos.scheduler.ready"))
        EACH_MEMBER (key, note, trace_state(w))
            json_object_set_new(note, "restarted", json_true());
}

/* What a handler derives from a fire has the block too, so only the record's event tells the fire. */
json_t *schedule_fired(Watch *w, const Heard *frame)
{
    if (g_str_has_prefix(frame->topic, "ovos.scheduler."))
        follow(w, frame);
    const json_t *block = json_object_get(frame->context, "scheduler");
    json_t *note = block ? note_if_any(w, identity(w, block, block)) : NULL;
    return note && !field_int(note, "open") && field_is(note, "record.event", frame->type) ? note : NULL;
}

bool is_given(const json_t *record, const char *path)
{
    return json_at(record, path) && !json_is_null(json_at(record, path));
}

bool is_one_shot(const json_t *record)
{
    return is_given(record, "at") || is_given(record, "in");
}

double instant_of(const json_t *text)
{
    g_autofree char *upper = g_ascii_strup(json_string_value(text) ?: "", -1);
    g_autoptr(GDateTime) instant = g_date_time_new_from_iso8601(upper, NULL);
    return instant ? (double)g_date_time_to_unix(instant) + g_date_time_get_microsecond(instant) / 1e6 : NAN;
}
