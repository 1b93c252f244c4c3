#include "CONVERSE-1/converse.h"

SUITE("CONVERSE-1/7/context-decays", .needs = CORE, CASES(reserved_turns))
{
    Turn *turn;
    given_reserved_dispatch(t, &turn,
                            J({"intent_context": {"topic": {"value": "tea", "turns_remaining": 3}}}));
    expect_match(t, "the turn counts once", await_frame(t, turn, END_MARKER),
                 J({"context": {"session": {"intent_context": {"topic": {"turns_remaining": 2}}}}}));
}
