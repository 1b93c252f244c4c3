#include "CONVERSE-1/converse.h"

SUITE("CONVERSE-1/6.1/active-list", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_b $skill_a");
    let(t, "list", json_at(parse(t, session), "converse_handlers"));
    Scope *query = emit(t, ACTIVE_LIST, NULL, nested(t, "session", session));
    const Frame *response = expect_one(t, "one response", query, ACTIVE_LIST ".response");
    if (!response->missing)
        expect_match(
            t, "it has the session's list", response,
            J({"data": {"converse_handlers": "$list"}, "context": {"session": {"session_id": "$session"}}}));
    expect_text(t, "the list is given in some form", listed_as_active(t, session), "$skill_b $skill_a");
}
