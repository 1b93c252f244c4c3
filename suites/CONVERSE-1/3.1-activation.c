#include "CONVERSE-1/converse.h"

/* The head is $skill, stamped since the turn began, and every other entry of `session` is as it was sent. */
static void expect_only_head_stamped(Case *t, const Frame *dispatch, const Turn *turn, const char *session)
{
    const char *path = "context.session.converse_handlers";
    double began = unix_time() - (now() - opened_at(turn));
    const char *head = J({"@first": {"skill_id": "$skill", "activated_at": {"@between": [$1, $2]}}});
    expect_match(t, "the head is freshly stamped", dispatch,
                 nested(t, path, fill(t, head, began - 1, unix_time() + 1)));

    json_t *sent = json_at(parse(t, session), "converse_handlers"), *kept = parse(t, "[]"), *entry;
    size_t index;
    json_array_foreach (sent, index, entry)
        if (!matches(t, entry, J({"skill_id": "$skill"})))
            json_array_append(kept, parse(t, fill(t, J({"@has": $1}), entry)));
    if (json_array_size(kept))
        expect_match(t, "the others keep their times", dispatch,
                     nested(t, path, fill(t, J({"@all": $1}), kept)));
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
    expect_only_head_stamped(t, dispatch, turn, session);
}

static const CaseInfo intents[] = {CASE("converse"), CASE("response")};

SUITE("CONVERSE-1/3.1/reserved-names-stamp-too", .needs = CORE, CASES(intents))
{
    const CaseInfo *intent = case_row(t);
    const char *session = recent_skills(t, "$skill_a $skill $skill_c");
    Turn *turn = g_str_equal(intent->name, "response")
                     ? say_to(t, &converse_poll, with_response_mode(t, session, "$skill", 60))
                     : run_poll(t, &converse_poll, session, "-$skill_a +$skill -$skill_c");
    const Frame *dispatch =
        given_winner(t, "the skill gets the utterance", turn, text(t, "$skill:%s", intent->name));
    expect_listed(t, "the owner moves to the head", dispatch, "converse_handlers",
                  "$skill $skill_a $skill_c");
    expect_listed(t, "active_handlers keeps its order", dispatch, "active_handlers",
                  "$skill_a $skill $skill_c");
    expect_only_head_stamped(t, dispatch, turn, session);
}

SUITE("CONVERSE-1/3.1/stamp-rides-the-dispatch", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", recent_skills(t, "$skill_a"));
    expect_listed(t, "on the dispatch", dispatch, "converse_handlers", "$skill $skill_a");
    expect_listed(t, "on the end marker", finish_turn(t, turn), "converse_handlers", "$skill $skill_a");
    expect_listed(t, "on the handler's start", await_frame(t, turn, HANDLER_START), "converse_handlers",
                  "$skill $skill_a");
    expect_listed(t, "on the handler's end", await_frame(t, turn, HANDLER_COMPLETE), "converse_handlers",
                  "$skill $skill_a");

    fail_handler(t, dispatch_to(t, &turn, "$skill:go", recent_skills(t, "$skill_a")), "broken");
    expect_listed(t, "on a handler's error", await_frame(t, turn, HANDLER_ERROR), "converse_handlers",
                  "$skill $skill_a");
    expect_listed(t, "on the end marker after it", await_frame(t, turn, END_MARKER), "converse_handlers",
                  "$skill $skill_a");
}

SUITE("CONVERSE-1/3.1/poll-does-not-activate", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    Turn *turn = run_poll(t, &converse_poll, session, "-$skill_stranger -$skill_a -$skill_b");
    given_winner(t, "nobody claims", turn, NO_MATCH);
    expect_match(t, "both lists are as they were", await_frame(t, turn, END_MARKER),
                 nested(t, "context.session", session));
    expect_none(t, "no handler event fires", turn, "ovos.intent.handler.*");
}
