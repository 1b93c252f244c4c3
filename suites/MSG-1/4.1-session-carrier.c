#include "MSG-1/parties.h"

#include "support/carrier.h"
#include "support/skill.h"

/* The default session is the orchestrator's to stamp anew, so all of these are named. */
#define CARRIED J({"session_id": "$session", "site_id": "$id", "lang": "en-US", "pipeline": ["first"]})
#define UNKNOWN_FIELD J({"x_unknown": {"nested": [1, "$word2"]}})

/* All that derives from the party's request; for core and for a skill, from a whole turn too. */
static Scope *derive_from(Case *t, const char *session)
{
    const Party *row = party(t);
    Scope *all = watch(t);
    given(t, "the request is answered", request(t, text(t, "{\"session\": %s}", session)), its_answer(t));
    if (!(row->info.needs & CORE))
        return all;
    if (row->info.needs & SKILLS)
        skill_intent(t, "$skill", "go");
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", session);
    if (row->info.needs & SKILLS) {
        given_match(t, "the dispatch has a session", dispatch, J({"context": {"session": "@object"}}));
        Call *handler = given_call(t, "$skill.go");
        run_python(t, handler, skill_method(t, "$skill", "speak", J(["$word4"]), NULL));
        dismiss(t, handler);
    } else {
        complete_handler(t, dispatch, NULL);
    }
    await_frame(t, turn, END_MARKER);
    return all;
}

static const char *derived_by_party(Case *t)
{
    return text(t, "* from %s %s", party(t)->service, J({"context": {"conform_tag": "@text"}}));
}

SUITE("MSG-1/4.1/session-propagated", CASES(parties))
{
    let(t, "carried", parse(t, CARRIED));
    expect_each(t, "each derived frame has the session", derive_from(t, CARRIED), derived_by_party(t),
                J({"context": {"session": "$carried"}}));
}

SUITE("MSG-1/4.1/session-not-modified", CASES(parties))
{
    const json_t *sent = parse(t, CARRIED);
    Scope *asked = request(t, text(t, "{\"session\": %s}", CARRIED));
    const Frame *answered = given(t, "the request is answered", asked, its_answer(t));
    expect_value(t, "no field changes", json_at(answered->context, "session"), CARRIED);

    json_t *added = copy(t, json_at(answered->context, "session")), *value;
    const char *field;
    json_object_foreach ((json_t *)sent, field, value)
        json_object_del(added, field);
    expect_that(t, "no field is added", json_object_size(added) == 0, sorted_keys(t, added));

    const char *full = full_session(t);
    asked = request(t, text(t, "{\"session\": %s}", full));
    expect_value(t, "no field of a full session changes", carried(await_frame(t, asked, its_answer(t))),
                 full);
}

SUITE("MSG-1/4.1/unowned-fields-carried", CASES(parties))
{
    const char *session = merged(t, CARRIED, UNKNOWN_FIELD);
    Scope *asked = request(t, text(t, "{\"session\": %s}", session));
    expect_value(t, "an answer has a field that nobody knows",
                 json_at(given(t, "the request is answered", asked, its_answer(t))->context, "session"),
                 UNKNOWN_FIELD);
    if (party(t)->info.needs != CORE)
        return;
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", session);
    expect_value(t, "so has a dispatch", json_at(dispatch->context, "session"), UNKNOWN_FIELD);
    expect_value(t, "so has an end marker", json_at(finish_turn(t, turn)->context, "session"), UNKNOWN_FIELD);
}

SUITE("MSG-1/4.1/session-set-within-a-session", CASES(parties))
{
    /* A frame that names the case and is in no session, or in the default one, has been cut loose from it. */
    Scope *all = derive_from(t, CARRIED);
    const Frame *first = await_frame(t, all, its_answer(t));
    const char *in_the_session = J({"context": {"session": {"session_id": "$session"}}});
    expect_match(t, "the answer is in the session", first, in_the_session);
    if (party(t)->info.needs & CORE)
        expect_each(t, "so is all that follows a dispatch", after(t, all, await_frame(t, all, "$skill:go")),
                    text(t, "* from %s", party(t)->service), in_the_session);
}
