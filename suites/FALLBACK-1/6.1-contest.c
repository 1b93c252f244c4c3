#include "support/polled_skill.h"

SUITE("FALLBACK-1/6.1/ping", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Poll *poll = open_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill_a $skill_b"));
    finish_poll(t, cast_votes(t, poll, "-$skill_a +$skill_b"));
    const Frame *ping =
        expect_one(t, "one ping for the round", poll->turn, as_spoken(t, poll->turn, "ovos.fallback.ping"));
    expect_match(t, "the topic", ping, J({"type": "ovos.fallback.ping"}));
    expect_match(t, "it is a reply to the utterance", ping, REPLIED);
    expect_match(t, "the candidates and the language", ping,
                 J({"data": {"utterances": ["$word", "$word2"], "lang": "$poll_lang"}}));
}

SUITE("FALLBACK-1/6.1/pong-topic", .needs = CORE)
{
    Poll *poll = open_poll(t, &fallback_poll, given_rivals(t, &fallback_poll));
    poll->dialect = &fallback_poll.spec;
    expect_winner(t, "a claim on the spec's topic wins", cast_votes(t, poll, "-$skill_a +$skill_b -$skill_c"),
                  "$skill_b:fallback");
}

/* The suite pings, so that the derivation does not depend on how core made its ping. */
static void expect_answer(Case *t, const char *decision, const char *flag)
{
    always_answer(t, "$skill.can_answer", flag);
    const char *payload = fallback_poll.payload,
               *route = J({"source": "$peer", "destination": "$peer_core", "utterance_id": "$id"});
    const char *pongs = in_any_dialect(t, "ovos.fallback.pong");
    Scope *ping = emit(t, "ovos.fallback.ping", payload, route);
    if (expect(t, text(t, "%s: the spec's ping is heard", decision), ping, pongs)->missing)
        ping = emit(t, legacy_topic(t, "ovos.fallback.ping"), payload, route);
    const Frame *pong =
        expect_one(t, text(t, "%s: one pong", decision), ping, as_spoken(t, ping, "ovos.fallback.pong"));
    expect_match(t, text(t, "%s: the topic", decision), pong, J({"type": "ovos.fallback.pong"}));
    expect_match(t, text(t, "%s: it is a reply", decision), pong,
                 merged(t, REPLIED, J({"context": {"utterance_id": "$id"}})));
    expect_match(t, text(t, "%s: the id and the decision", decision), pong,
                 fill(t, J({"data": {"skill_id": "$skill", "can_handle": $1}}), parse(t, flag)));
    expect_match(t, text(t, "%s: the echo", decision), pong, J({"data": {"utterance": "$word"}}));
}

SUITE("FALLBACK-1/6.1/skill-answers", .needs = CORE | SKILLS, .alone = true)
{
    make_fallback_skill(t);
    expect_answer(t, "claim", "true");
    expect_answer(t, "decline", "false");
}

static const BadPong foreign[] = {
    {CASE("another-utterance"), .flag = "true", .context = J({"utterance_id": "$id_other"})},
    {CASE("no-utterance-id"), .flag = "true", .context = J({"utterance_id": "@absent"})},
    {CASE("another-session"), .flag = "true", .context = J({"session": {"session_id": "$session_other"}})},
    {CASE("no-session"), .flag = "true", .context = J({"session": "@absent"})},
};

SUITE("FALLBACK-1/6.1/round-correlation", .needs = CORE, CASES(foreign))
{
    const BadPong *pong = case_row(t);
    Poll *poll = open_poll(t, &fallback_poll, given_rivals(t, &fallback_poll));
    send_pong(t, poll, "$skill_a", pong->flag, pong->data, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                  "$skill_b:fallback");

    poll = open_poll(t, &fallback_poll, NULL);
    send_pong(t, poll, "$skill_a", "false", NULL, pong->context);
    expect_winner(t, "nor does a decline like it use up the skill's answer",
                  cast_votes(t, poll, "+$skill_b -$skill_c / +$skill_a"), "$skill_a:fallback");
}

SUITE("FALLBACK-1/6.1/silence-is-a-decline", .needs = CORE)
{
    Poll *poll = open_poll(t, &fallback_poll, given_rivals(t, &fallback_poll));
    poll_dispatch(t, cast_votes(t, poll, "+$skill_b -$skill_c"));
    send_pong(t, poll, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "the timely claim stands", poll->turn, "$skill_b:fallback");
    expect_none(t, "the latecomer is not dispatched", poll->turn,
                "$skill_a:fallback|ovos.skills.fallback.$skill_a.request");
    expect_one(t, "one match", poll->turn, MATCHED);
}

static const BadPong malformed[] = {
    {CASE("no-flag"), .flag = NULL},
    {CASE("text-flag"), .flag = J("true")},
    {CASE("number-flag"), .flag = "1"},
    {CASE("null-flag"), .flag = "null"},
};

SUITE("FALLBACK-1/6.1/malformed-pong", .needs = CORE, CASES(malformed))
{
    const BadPong *pong = case_row(t);
    Poll *poll = open_poll(t, &fallback_poll, given_rivals(t, &fallback_poll));
    send_pong(t, poll, "$skill_a", pong->flag, pong->data, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                  "$skill_b:fallback");
}

static const struct forced {
    CaseInfo info;
    const char *votes, *winner;
} forced_rounds[] = {
    {CASE("all-answered"), "-$skill_a -$skill_b +$skill_c", "$skill_c:fallback"},
    {CASE("all-declined"), "-$skill_a -$skill_b -$skill_c", NO_MATCH},
    {CASE("nobody-left-could-win"), "-$skill_a +$skill_b", "$skill_b:fallback"},
};

/* Alone, since a plugin that keeps one registry for all sessions would wait for other cases' skills. */
SUITE("FALLBACK-1/6.1/closes-early", .needs = CORE, .alone = true, CASES(forced_rounds))
{
    const struct forced *round = case_row(t);
    Turn *turn =
        run_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill_a $skill_b $skill_c"), round->votes);
    guard_timing(t, opened_at(turn), 0.25);
    expect_decided_by(t, "it is decided before the default ceiling", turn, opened_at(turn) + 0.45);
    given_winner(t, "the claimant wins", turn, round->winner);
}

SUITE("FALLBACK-1/6.1/default-ceiling", .needs = CORE)
{
    Poll *poll = open_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill"));
    expect_decided_by(t, "a silent round is over within 0.75 s", poll->turn, poll->ping->at + 0.75);
    given_winner(t, "nobody wins", poll->turn, NO_MATCH);
    double lasted = given_unmatched(t, poll->turn)->at - opened_at(poll->turn);
    expect_text(t, "it lasts at least 0.45 s", lasted < 0.45 ? "sooner" : "no sooner", "no sooner");
}
