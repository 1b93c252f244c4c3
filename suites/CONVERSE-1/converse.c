#include "CONVERSE-1/converse.h"

const char *awaiting_response(Case *t, const char *skills)
{
    return with_response_mode(t, engaged(t, skills), "$skill_holder", 60);
}

const ReservedTurn reserved_turns[] = {{CASE("converse"), false}, {CASE("response"), true}};

const Frame *given_reserved_dispatch(Case *t, Turn **turn, const char *changes)
{
    const ReservedTurn *kind = case_row(t);
    const char *skills = "$skill_a $skill_holder $skill_c";
    if (kind->by_response_mode)
        *turn = say_to(t, &converse_poll, merged(t, awaiting_response(t, skills), changes));
    else
        *turn = run_poll(t, &converse_poll, merged(t, engaged(t, skills), changes),
                         "-$skill_a +$skill_holder -$skill_c");
    return given_winner(t, "the skill gets the utterance", *turn,
                        text(t, "$skill_holder:%s", kind->info.name));
}

const char *listed_as_active(Case *t, const char *session)
{
    const char *context = text(t, "{\"session\": %s}", session);
    Scope *asked = emit(t, ACTIVE_LIST, NULL, context);
    Scope *legacy = emit(t, "intent.service.active_skills.get", NULL, context);
    let_stack_react(t);
    if (first_frame(t, asked, ACTIVE_LIST ".response")->missing &&
        !await_frame(t, legacy, "intent.service.active_skills.reply")->missing &&
        first_frame(t, asked, ACTIVE_LIST ".response")->missing) {
        via_legacy(t);
        return handler_ids(
            t, json_at(first_frame(t, legacy, "intent.service.active_skills.reply")->data, "skills"));
    }
    const Frame *list = given(t, "the active list is answered", asked, ACTIVE_LIST ".response");
    return handler_ids(t, json_at(list->data, "converse_handlers"));
}

const char *numbered_skills(Case *t, int count)
{
    const char *skills = "";
    for (int i = 0; i < count; i++)
        skills = text(t, "%s%s$skill-%d=%d.%d", skills, i ? " " : "", i, 1 + i / 10, i % 10);
    return skills;
}

void expect_owner(Case *t, const char *label, const Frame *frame, const char *skill, bool listed)
{
    let(t, "owner", expand(t, skill));
    bool found =
        matches(t, json_at(frame->context, "session.converse_handlers"), J({"@has": {"skill_id": "$owner"}}));
    expect_that(t, label, !frame->missing && found == listed,
                frame->missing ? "missing"
                : found        ? "listed"
                               : "not listed");
}

void expect_listed_after_code(Case *t, const char *code, bool stays)
{
    Poll *poll = open_poll(t, &converse_poll, engaged(t, "$skill_a $skill_b $skill_c"));
    send_pong(t, poll, "$skill_a", "false", text(t, "{\"error_code\": \"%s\"}", code), NULL);
    const Frame *dispatch = expect_winner(t, "the poll goes on", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                                          "$skill_b:converse");
    expect_owner(t, stays ? "the owner stays" : "the owner is removed", dispatch, "$skill_a", stays);
    expect_owner(t, "a plain decliner stays", dispatch, "$skill_c", true);
}
