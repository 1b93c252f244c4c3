#include "support/producers.h"

SUITE("SESSION-2/3.2/every-message-has-session", .needs = CORE | SKILLS)
{
    Turn *turn;
    Call *handler = turn_to_go_handler(t, &turn, J({"persona_id": "$id"}));
    run_python(t, handler, PY(kept[$skill].speak("hello")));
    dismiss(t, handler);
    given(t, "the turn ends", turn, END_MARKER);
    const char *valid = J({"session_id": "$session", "persona_id": "$id"});
    expect_each_session(t, "each message of a matched turn has it", turn, "*", valid);

    turn = say(t, "$word", J({"persona_id": "$id"}));
    given(t, "the turn ends", turn, END_MARKER);
    expect_each_session(t, "each message of an unmatched turn has it", turn, "*", valid);

    answer_by_raising(t, turn_to_go_handler(t, &turn, J({"persona_id": "$id"})), "broken");
    await_frame(t, turn, END_MARKER);
    expect_each_session(t, "each message of a failed turn has it", turn, "*", valid);
}

static const struct ending {
    CaseInfo info;
    enum {
        COMPLETES,
        FAILS,
        MISSES,
        IS_CANCELLED
    } how;
} endings[] = {
    {CASE("handler-completes"), COMPLETES},
    {CASE("handler-fails"), FAILS},
    {CASE("unmatched"), MISSES},
    {CASE("cancelled"), IS_CANCELLED},
};

/* Each boundary on the way leaves a mark of its own. */
SUITE("SESSION-2/3.3/end-marker-has-final-session", .profile = &with_transformers, CASES(endings))
{
    const struct ending *ending = case_row(t);
    const char *final = J({"session_id": "$session", "site_id": "attic", "persona_id": "transformer"});
    Turn *turn = say(t, "$word", J({"pipeline": ["first"], "site_id": "attic"}));
    Call *call = given_call(t, "utterance-a.transform");
    run_python(t, call, PY(context["session"]["persona_id"] = "transformer"));
    if (ending->how == IS_CANCELLED)
        answer(t, call, PY(([], {"canceled": True, "cancel_reason": "other"})));
    else
        dismiss(t, call);

    if (ending->how != IS_CANCELLED) {
        call = given_call(t, "metadata-a.transform");
        run_python(t, call, PY(context["session"]["fallback_handlers"] = ["metadata"]));
        dismiss(t, call);
        final = merged(t, final, J({"fallback_handlers": ["metadata"]}));
    }
    if (ending->how == COMPLETES || ending->how == FAILS) {
        call = given_call(t, "first.match");
        claim_with(t, call, "$skill:go", edited_session(t, call, J({"output_lang": "fr-FR"})));
        const char *written = J({"intent_context": {"handler": {"value": null}}});
        forward_from(t, given(t, "the claim is dispatched", turn, "$skill:go"),
                     ending->how == FAILS ? "mycroft.skill.handler.error" : "mycroft.skill.handler.complete",
                     NULL, nested(t, "session", written));
        final = merged(t, merged(t, final, written), J({"output_lang": "fr-FR"}));
    }
    expect_session(t, "the end marker has every change", await_frame(t, turn, END_MARKER), final);
}
