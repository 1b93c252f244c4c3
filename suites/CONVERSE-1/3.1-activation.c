#include "CONVERSE-1/converse.h"

/* The head is `skill`, stamped since the turn began. */
static void expect_fresh_head(Case *t, const Frame *frame, const char *skill, const Turn *turn)
{
    double began = unix_time() - (now() - opened_at(turn));
    expect_value(t, "the head is freshly stamped", json_at(frame->context, "session.converse_handlers"),
                 text(t, "{\"@first\": {\"skill_id\": \"%s\", \"activated_at\": {\"@between\": [%f, %f]}}}",
                      skill, began - 1, unix_time() + 1));
}

/* Every entry of `session` but that of `skill` is still there as it was sent. */
static void expect_others_unstamped(Case *t, const Frame *frame, const char *session, const char *skill)
{
    const json_t *sent = json_at(parse(t, session), "converse_handlers"), *entry;
    const char *kept = NULL;
    size_t index;
    json_array_foreach (sent, index, entry)
        if (!g_str_equal(json_text_at(entry, "skill_id"), expand(t, skill)))
            kept = text(t, "%s%s{\"@has\": %s}", kept ?: "", kept ? ", " : "", dump(t, entry));
    if (kept)
        expect_value(t, "the others keep their times", json_at(frame->context, "session.converse_handlers"),
                     text(t, "{\"@all\": [%s]}", kept));
}

static const struct activation {
    CaseInfo info;
    const char *intent, *before, *after;
} activations[] = {
    {CASE("first-entry"), "go", "", "$skill"},
    {CASE("newcomer"), "go", "$skill_a $skill_b", "$skill $skill_a $skill_b"},
    {CASE("listed", .smoke = true), "go", "$skill_a $skill $skill_b", "$skill $skill_a $skill_b"},
    {CASE("already-the-head"), "go", "$skill $skill_a", "$skill $skill_a"},
    {CASE("stop"), "stop", "$skill_a $skill", "$skill $skill_a"},
};

SUITE("CONVERSE-1/3.1/dispatch-stamps-its-owner", .needs = CORE, CASES(activations))
{
    const struct activation *activation = case_row(t);
    Turn *turn;
    const char *session = handler_list(t, "converse_handlers", activation->before);
    const Frame *dispatch = dispatch_to(t, &turn, text(t, "$skill:%s", activation->intent), session);
    finish_turn(t, turn);
    expect_listed(t, "the owner is at the head, once", dispatch, "converse_handlers", activation->after);
    expect_fresh_head(t, dispatch, "$skill", turn);
    expect_others_unstamped(t, dispatch, session, "$skill");
}

SUITE("CONVERSE-1/3.1/reserved-names-stamp-too", .needs = CORE, CASES(reserved_turns))
{
    Turn *turn;
    const char *session = engaged(t, "$skill_a $skill_holder $skill_c");
    const Frame *dispatch = given_reserved_dispatch(t, &turn, session);
    expect_listed(t, "the owner moves to the head", dispatch, "converse_handlers",
                  "$skill_holder $skill_a $skill_c");
    expect_fresh_head(t, dispatch, "$skill_holder", turn);
    expect_listed(t, "active_handlers keeps its order", dispatch, "active_handlers",
                  "$skill_a $skill_holder $skill_c");
    expect_others_unstamped(t, dispatch, session, "$skill_holder");
}

SUITE("CONVERSE-1/3.1/stamp-rides-the-dispatch", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", engaged(t, "$skill_a"));
    expect_listed(t, "on the dispatch", dispatch, "converse_handlers", "$skill $skill_a");
    expect_listed(t, "on the end marker", finish_turn(t, turn), "converse_handlers", "$skill $skill_a");
    expect_listed(t, "on the handler's start", await_frame(t, turn, HANDLER_START), "converse_handlers",
                  "$skill $skill_a");
    expect_listed(t, "on the handler's end", await_frame(t, turn, HANDLER_COMPLETE), "converse_handlers",
                  "$skill $skill_a");

    fail_handler(t, dispatch_to(t, &turn, "$skill:go", engaged(t, "$skill_a")), "broken");
    expect_listed(t, "on a handler's error", await_frame(t, turn, HANDLER_ERROR), "converse_handlers",
                  "$skill $skill_a");
    expect_listed(t, "on the end marker after it", await_frame(t, turn, END_MARKER), "converse_handlers",
                  "$skill $skill_a");
}

SUITE("CONVERSE-1/3.1/poll-does-not-activate", .needs = CORE)
{
    const char *session = engaged(t, "$skill_a $skill_b");
    let(t, "lists", parse(t, session));
    Turn *turn = run_poll(t, &converse_poll, session, "-$skill_stranger -$skill_a -$skill_b");
    given_winner(t, "nobody claims", turn, NO_MATCH);
    expect_match(t, "both lists are as they were", await_frame(t, turn, END_MARKER),
                 J({"context": {"session": "$lists"}}));
    expect_none(t, "no handler event fires", turn, "ovos.intent.handler.*");
}
