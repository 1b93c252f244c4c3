#include "support/producers.h"

/* A pattern that forbids each key that a derived session has and the sent one had not. */
static const char *no_further_keys(Case *t, const Scope *scope, const json_t *sent)
{
    const Producer *producer = case_row(t);
    json_t *pattern = copy(t, NULL), *value;
    const char *key;
    EACH_FRAME (frame, all_frames(t, scope, producer->derived))
        json_object_foreach ((json_t *)session_in(frame), key, value)
            if (!json_object_get(sent, key))
                json_object_set(pattern, key, parse(t, J("@absent")));
    return merged(t, dump(t, pattern), fill(t, J({"location": {"@exact": $1}}), json_at(sent, "location")));
}

SUITE("SESSION-1/4/propagated-unchanged", CASES(producers))
{
    const char *session = full_session(t);
    Scope *scope = send_session(t, session);
    expect_derived(t, "each field keeps its value", scope, still_holding(t, session));
    expect_derived(t, "no key is added", scope, no_further_keys(t, scope, parse(t, session)));
}

SUITE("SESSION-1/4.1/nothing-synthesized", CASES(producers))
{
    Scope *scope = send_session(t, NULL);
    expect_derived(t, "the session keeps its id", scope, J({"session_id": "$session"}));

    /* A dispatch is recorded in the handler lists. */
    json_t *pattern = parse(t, all_fields_as(t, J("@absent")));
    json_object_del(pattern, "active_handlers");
    json_object_del(pattern, "converse_handlers");
    expect_derived(t, "no field is filled in", scope, dump(t, pattern));
}
