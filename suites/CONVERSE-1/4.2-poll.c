#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

SUITE("CONVERSE-1/4.2/ping-is-a-reply", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    const char *session = merged(t, recent_skills(t, "$skill_a $skill_b"), J({"site_id": "$id_site"}));
    let(t, "sent", parse(t, session));
    Poll *poll = open_poll(t, &converse_poll, session);
    finish_poll(t, cast_votes(t, poll, "-$skill_a -$skill_b"));
    expect_match(t, "it is a reply to the utterance", poll->ping, REPLIED);
    expect_match(
        t, "it carries the session, the candidates and the language", poll->ping,
        J({"data": {"utterances": ["$word", "$word2"], "lang": "$poll_lang"}, "context": {"session": "$sent"}}));

    /* A ping that only copies the utterance's payload has no language here. */
    PollProtocol untagged = converse_poll;
    untagged.payload = J({"utterances": ["$word"]});
    poll = open_poll(t, &untagged, merged(t, session, J({"lang": "en-US"})));
    finish_poll(t, cast_votes(t, poll, "-$skill_a -$skill_b"));
    expect_match(t, "it has the active language when the utterance names none", poll->ping,
                 J({"data": {"lang": "en-US"}}));
}

static const struct decision {
    CaseInfo info;
    const char *result;
} decisions[] = {{CASE("claims"), "true"}, {CASE("declines"), "false"}};

SUITE("CONVERSE-1/4.2/pong-is-a-reply", .needs = CORE | SKILLS, CASES(decisions))
{
    let(t, "poll_lang", poll_lang(t));
    const struct decision *decision = case_row(t);
    let(t, "result", parse(t, decision->result));
    make_conversing_skill(t);
    always_answer(t, "$skill.can_converse", decision->result);
    Turn *turn;
    poll_real_skill(t, &converse_poll, &turn);
    expect_each(
        t, "the skill decides on the candidates and the language", turn, "call $skill.can_converse",
        J({"data": {"message": {"data": {"utterances": ["$word", "$word2"], "lang": "$poll_lang"}}}}));
    const Frame *pong =
        expect_one(t, "one pong", turn, "ovos.converse.pong" J({"data": {"skill_id": "$skill"}}));
    expect_match(t, "it is a reply to the ping", pong, REPLIED_TWICE);
    expect_match(t, "it holds the decision", pong, J({"data": {"result": "$result"}}));
}

SUITE("CONVERSE-1/4.2/decline-does-no-work", .needs = CORE | SKILLS)
{
    make_conversing_skill(t);
    always_answer(t, "$skill.can_converse", "false");
    Turn *turn;
    poll_real_skill(t, &converse_poll, &turn);
    given_unmatched(t, turn);
    expect_none(t, "the handler does not run", turn, "call $skill.converse");
    expect_none(t, "nothing is spoken", turn, text(t, "%s from skills", in_any_dialect(t, SPEAK)));
    expect_none(t, "it sets no context", turn, "add_context from skills");
}

/* A real skill that cannot converse may decline or stay silent; on a device most owners are such. */
static const struct bystander {
    CaseInfo info;
    const char *owners, *votes, *winner;
} bystanders[] = {
    {CASE("main"), "$skill_silent $skill", "/ / +$skill", "$skill:converse"},
    {CASE("plain-skill-first", .needs = SKILLS), "$skill_silent $skill", "+$skill", "$skill:converse"},
    {CASE("plain-skill-between", .needs = SKILLS), "$skill_a $skill_silent $skill", "-$skill_a +$skill",
     "$skill:converse"},
    {CASE("plain-skill-and-a-decline", .needs = SKILLS), "$skill_silent $skill", "-$skill", NO_MATCH},
};

SUITE("CONVERSE-1/4.2/silence-times-out", .needs = CORE, CASES(bystanders))
{
    const struct bystander *row = case_row(t);
    if (row->info.needs & SKILLS)
        make_skill(t, "$skill_silent", PLAIN_SKILL, NULL);
    Turn *turn = run_poll(t, &converse_poll, recent_skills(t, row->owners), row->votes);
    if (g_str_equal(row->winner, NO_MATCH)) {
        expect_winner(t, "an owner that cannot converse wins nothing", turn, NO_MATCH);
        return;
    }
    const Frame *dispatch = expect_winner(t, "a slow claim beats a silent owner", turn, row->winner);
    expect_match(t, "the silent owner stays listed", dispatch, lists_owner(t, "$skill_silent"));
}

/* The ceiling is the deployer's to choose, so it is only held against the sum of the owners' waits. */
SUITE("CONVERSE-1/4.2/aggregate-ceiling", .needs = CORE, .seconds = 1.5)
{
    Poll *one = open_poll(t, &converse_poll, recent_skills(t, "$skill"));
    given_winner(t, "one silent owner times out", one->turn, NO_MATCH);
    double wait = await_frame(t, one->turn, in_any_dialect(t, UNMATCHED))->at - one->ping->at;

    Poll *many = open_poll(t, &converse_poll, recent_skills(t, numbered_skills(t, 10)));
    expect_decided_by(t, "ten silent owners cost less than their sum", many->turn, many->ping->at + 9 * wait);
}

SUITE("CONVERSE-1/4.2/foreign-pong", .needs = CORE)
{
    const char *session = given_rivals(t, &converse_poll);
    expect_winner(t, "a stranger's claim does not win",
                  run_poll(t, &converse_poll, session, "+$skill_stranger / -$skill_a -$skill_b -$skill_c"),
                  NO_MATCH);
    expect_winner(t, "nor does it stand in for an owner's answer",
                  run_poll(t, &converse_poll, session, "-$skill_a -$skill_b -$skill_stranger / +$skill_c"),
                  "$skill_c:converse");
    expect_winner(t, "an id that only resembles an owner's is a stranger's",
                  run_poll(t, &converse_poll, session, "+$skill_a.more / -$skill_a +$skill_b -$skill_c"),
                  "$skill_b:converse");
}

SUITE("CONVERSE-1/4.2/late-pong", .needs = CORE)
{
    Poll *poll = open_poll(t, &converse_poll, given_rivals(t, &converse_poll));
    poll_dispatch(t, cast_votes(t, poll, "+$skill_b -$skill_c"));
    send_pong(t, poll, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "the timely claim stands", poll->turn, "$skill_b:converse");
    expect_none(t, "the latecomer is not dispatched", poll->turn,
                "$skill_a:converse|$skill_a.converse.request");
    expect_one(t, "one match", poll->turn, MATCHED);
}

static const BadPong malformed[] = {
    {CASE("no-result"), .flag = NULL},
    {CASE("text-result"), .flag = J("true")},
    {CASE("number-result"), .flag = "1"},
    {CASE("null-result"), .flag = "null"},
    {CASE("another-polls-flag"), .data = J({"can_handle": true})},
    {CASE("no-skill-id"), .flag = "true", .data = J({"skill_id": "@absent"})},
};

SUITE("CONVERSE-1/4.2/malformed-pong", .needs = CORE, CASES(malformed))
{
    const BadPong *pong = case_row(t);
    Poll *poll = open_poll(t, &converse_poll, given_rivals(t, &converse_poll));
    /* In the legacy dialect can_handle is this poll's own flag. */
    bool is_own_flag = pong->data && !pong->flag && poll->dialect == &converse_poll.legacy;
    const char *data = is_own_flag ? J({"can_answer": true}) : pong->data;
    send_pong(t, poll, "$skill_a", pong->flag, data, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                  "$skill_b:converse");
}

SUITE("CONVERSE-1/4.2/first-pong-wins", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    expect_winner(t, "a claim after a decline is ignored",
                  run_poll(t, &converse_poll, session, "-$skill_a / +$skill_a / +$skill_b"),
                  "$skill_b:converse");
    expect_winner(t, "a decline after a claim is ignored",
                  run_poll(t, &converse_poll, session, "+$skill_a / -$skill_a / +$skill_b"),
                  "$skill_a:converse");
}

SUITE("CONVERSE-1/4.2/pong-serves-one-utterance", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    Poll *earlier = open_poll(t, &converse_poll, session);
    given_winner(t, "a timely claim wins", cast_votes(t, earlier, "+$skill_a +$skill_b"),
                 "$skill_a:converse");

    Poll *poll = open_poll(t, &converse_poll, session);
    send_pong(t, earlier, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "a claim for the earlier utterance does not count", cast_votes(t, poll, "/ +$skill_b"),
                  "$skill_b:converse");
}
