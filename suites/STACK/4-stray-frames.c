#include "support/turn.h"

/* MSG-1/6.1 tries each kind of malformed frame on each service. This is what a user would notice of one. */
SUITE("STACK/4/stray-frame-costs-no-turn", .needs = CORE, .alone = true)
{
    given_unmatched(t, say(t, "$word", NULL));
    emit_raw(t, "$word2");
    Turn *turn = say(t, "$word", NULL);
    expect(t, "the next utterance is handled", turn, END_MARKER);
}
