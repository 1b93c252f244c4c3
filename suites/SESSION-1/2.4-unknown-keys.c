#include "support/producers.h"

#define UNKNOWN_KEYS J({"x_vendor": {"tier": [1, "two", {"deep": null}]}, "x_flag": false, "x_text": ""})

static const char *unfamiliar_session(Case *t)
{
    return merged(t, UNKNOWN_KEYS, J({"location": {"tz": "Europe/Lisbon", "floor": 3}}));
}

/* What shows that the row's component acts at all on a message with this session. It may be missing. */
static const Frame *sign_of_service(Case *t, const char *session)
{
    const CaseInfo *row = case_row(t);
    const char *data = J({"utterances": ["$word"], "lang": "en-US"}),
               *context = nested(t, "session", session);
    if (service_request(t))
        return service_answer(t, context);
    if (g_str_equal(row->name, "intent-list"))
        return await_frame(t, emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), context),
                           "ovos.intent.list.response");
    if (!(row->needs & SKILLS))
        return await_frame(t, say_with(t, data, context), END_MARKER);
    make_go_skill(t);
    const char *done = "mycroft.skill.handler.complete";
    const Frame *sign = await_frame(t, emit(t, "$skill:go", data, context), done);
    return sign->missing ? await_frame(t, emit(t, "$skill:go.intent", data, context), done) : sign;
}

SUITE("SESSION-1/2.4/unknown-key-accepted", CASES(producers))
{
    const char *label = "the message is served in its own session";
    if (sign_of_service(t, unfamiliar_session(t))->missing) {
        given_match(t, "a plain session is served", sign_of_service(t, NULL), "{}");
        expect_text(t, label, "turned down", "served");
    } else {
        expect_derived(t, label, send_session(t, unfamiliar_session(t)), J({"session_id": "$session"}));
    }
}

SUITE("SESSION-1/2.4/unknown-key-kept", CASES(producers))
{
    /* No spec claims these either, though clients send them. None has its usual default. */
    const char *preferences = J({"date_format": "YMD", "time_format": "full", "system_unit": "imperial"});
    Scope *scope = send_session(t, merged(t, unfamiliar_session(t), preferences));
    expect_derived(t, "a client's unclaimed preferences are kept", scope, preferences);
    expect_derived(t, "unknown keys are kept", scope, UNKNOWN_KEYS);
    expect_derived(t, "an unknown key of location is kept", scope, J({"location": {"floor": 3}}));
}

/* At any level, since it is only for diagnosis. A line that dumps the whole session tells nothing of the key.
 */
SUITE("SESSION-1/6/unknown-key-logged", .needs = CORE, .alone = true)
{
    Scope *everything = watch_stack(t);
    unmatched_turn(t, J({"session": {"x_$plain": 1}}));
    let_stack_finish(t);
    const char *naming =
        J({"data": {"line": {"@all": [{"@contains": "x_$plain"}, {"@not": {"@regex": "['\"]session_id['\"]:"}}]}}});
    expect_match(t, "a line names the key", first_frame(t, everything, text(t, "log core %s", naming)), "{}");
}
