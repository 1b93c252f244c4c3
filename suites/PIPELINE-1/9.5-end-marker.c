#include "PIPELINE-1/rounds.h"

/* A relay stops such a frame, so the second case shows what core does where there is none. */
static const CaseInfo routes[] = {CASE("through-the-bus"), CASE("past-the-bus")};

SUITE("PIPELINE-1/9.5/dropped-entry-has-no-end", .needs = CORE, .alone = true, CASES(routes))
{
    const char *frame = fill(t, J({
        "type": $1, "data": {"utterances": ["$word"], "lang": "en-US"},
        "context": {"conform_tag": "$tag", "session": "$session"}}), entry_topic(t));
    Scope *all = watch(t);
    if (case_row(t) == &routes[0])
        emit_raw(t, frame);
    else
        emit_past_bus(t, CORE, frame);
    let_stack_finish(t);
    close_scope(t, all);
    given_unmatched(t, say(t, "$word2", J({"pipeline": ["first"]})));
    expect_none(t, "no end marker", all, END_MARKER);
    expect_none(t, "no other event of a turn", all,
                text(t, "ovos.intent.*|*:*|" CANCELLED "|%s", legacy_topic(t, UNMATCHED)));
    expect_none(t, "no plugin is asked", all, "call *.match");
}
