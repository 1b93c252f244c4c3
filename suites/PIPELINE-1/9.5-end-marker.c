#include "PIPELINE-1/rounds.h"

SUITE("PIPELINE-1/9.5/end-marker-at-intake", .needs = CORE, .alone = true, .seconds = 3)
{
    given_unmatched(t, say(t, "$word", J({"pipeline": ["first"]})));
    Scope *turn = emit_raw(t, fill(t, J({
        "type": $1, "data": {"utterances": ["$word"], "lang": "en-US"},
        "context": {"conform_tag": "$tag", "session": "$session"}}), entry_topic(t)));
    expect_one(t, "one end marker", turn, END_MARKER);
    expect_none(t, "no trio", turn, HANDLER_TRIO);
}
