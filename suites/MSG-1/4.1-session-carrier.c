#include "MSG-1/components.h"

#include "support/skill.h"

/* The default session is the orchestrator's to stamp anew, so all of these are named. */
#define NAMED_SESSION J({"session_id": "$session", "site_id": "$id", "lang": "en-US", "pipeline": ["first"]})
#define UNKNOWN_FIELD J({"x_unknown": {"nested": [1, "$word2"]}})

/* All that derives from the component's request; for core and for a skill, from a whole turn too. */
static Scope *derive_from(Case *t, const char *session)
{
    const Component *row = component(t);
    Scope *all = watch(t);
    given(t, "the request is answered", send_request(t, nested(t, "session", session)), its_answer(t));
    if (!(row->info.needs & CORE))
        return all;
    if (row->info.needs & SKILLS)
        skill_intent(t, "$skill", "go");
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", session);
    if (row->info.needs & SKILLS) {
        given_match(t, "the dispatch has a session", dispatch, J({"context": {"session": "@object"}}));
        Call *handler = given_call(t, "$skill.go");
        run_python(t, handler, PY(kept[$skill].speak("$word4")));
        dismiss(t, handler);
    } else {
        complete_handler(t, dispatch, NULL);
    }
    await_frame(t, turn, END_MARKER);
    return all;
}

SUITE("MSG-1/4.1/session-propagated", CASES(components))
{
    Scope *all = derive_from(t, NAMED_SESSION);
    const char *derived =
        text(t, "* from %s %s", component(t)->service, J({"context": {"conform_tag": "@text"}}));
    expect_each_session(t, "each derived frame has the session", all, derived, NAMED_SESSION);
}

SUITE("MSG-1/4.1/session-not-modified", CASES(components))
{
    Scope *asked = send_request(t, nested(t, "session", NAMED_SESSION));
    const Frame *answered = given(t, "the request is answered", asked, its_answer(t));
    expect_session(t, "no field changes", answered, NAMED_SESSION);
    expect_text(t, "no field is added", other_keys(t, session_in(answered), NAMED_SESSION), NULL);

    const char *full = full_session(t);
    asked = send_request(t, nested(t, "session", full));
    expect_session(t, "no field of a full session changes", await_frame(t, asked, its_answer(t)), full);
}

SUITE("MSG-1/4.1/unowned-fields-carried", CASES(components))
{
    const char *session = merged(t, NAMED_SESSION, UNKNOWN_FIELD);
    Scope *asked = send_request(t, nested(t, "session", session));
    expect_session(t, "an answer has a field that nobody knows",
                   given(t, "the request is answered", asked, its_answer(t)), UNKNOWN_FIELD);
    if (component(t)->info.needs != CORE)
        return;
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", session);
    expect_value(t, "so has a dispatch", session_in(dispatch), UNKNOWN_FIELD);
    expect_value(t, "so has an end marker", session_in(finish_turn(t, turn)), UNKNOWN_FIELD);
}

SUITE("MSG-1/4.1/session-set-within-a-session", CASES(components))
{
    /* A frame that names the case and is in no session, or in the default one, has been cut loose from it. */
    Scope *all = derive_from(t, NAMED_SESSION);
    const Frame *first = await_frame(t, all, its_answer(t));
    const char *in_the_session = J({"context": {"session": {"session_id": "$session"}}});
    expect_match(t, "the answer is in the session", first, in_the_session);
    if (component(t)->info.needs & CORE)
        expect_each(t, "so is all that follows a dispatch", after(t, all, await_frame(t, all, "$skill:go")),
                    text(t, "* from %s", component(t)->service), in_the_session);
}
