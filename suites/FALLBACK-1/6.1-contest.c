#include "support/polled_skill.h"

SUITE("FALLBACK-1/6.1/ping", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_or_skip_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill_a $skill_b"),
                                  "-$skill_a +$skill_b");
    finish_poll(t, turn);
    if (expect(t, "the pool is pinged in some form", turn, any_ping(t, &fallback_poll))->missing)
        return;
    const Frame *ping =
        expect_one(t, "one ping for the round", turn, as_spoken(t, turn, "ovos.fallback.ping"));
    expect_match(t, "the topic", ping, J({"type": "ovos.fallback.ping"}));
    expect_match(t, "it is a reply to the utterance", ping, REPLIED);
    expect_match(t, "the candidates and the language", ping,
                 J({"data": {"utterances": ["$word", "$word2"], "lang": "$poll_lang"}}));
    expect_value(t, "its payload names no candidate", dump(t, ping->data),
                 J({"@not": {"@either": [{"@contains": "$skill_a"}, {"@contains": "$skill_b"}]}}));

    PollProtocol untagged = fallback_poll;
    untagged.payload = J({"utterances": ["$word"]});
    Poll *poll = open_poll(t, &untagged, J({"lang": "en-US"}));
    finish_poll(t, cast_votes(t, poll, "-$skill_a -$skill_b"));
    expect_match(t, "it has the resolved language when the utterance names none", poll->ping,
                 J({"data": {"lang": "en-US"}}));

    /* Here only the match call has the candidate. No spec defines this query, so it need not start a round.
     */
    const char *reply = "intent.service.intent.reply";
    Turn *query = emit_turn(t, "intent.service.intent.get", J({"utterance": "$word3", "lang": "en-US"}),
                            fill(t, J({"session": {"pipeline": [$1]}}), fallback_poll.stage), reply, reply);
    ping = await_frame(t, query, any_ping(t, &fallback_poll));
    if (!ping->missing)
        expect_match(t, "it has the candidate when a query sets it off", ping,
                     J({"data": {"utterances": ["$word3"]}}));
    await_frame(t, query, reply);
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
    expect_each(t, text(t, "%s: it is made on the candidates and the language", decision), ping,
                "call $skill.can_answer", nested(t, "data.message.data", payload));
}

SUITE("FALLBACK-1/6.1/skill-answers", .needs = CORE | SKILLS, .alone = true)
{
    make_fallback_skill(t);
    expect_answer(t, "claim", "true");
    expect_answer(t, "decline", "false");
}

SUITE("FALLBACK-1/6.1/denied-skill-is-silent", .needs = CORE | SKILLS, .alone = true)
{
    register_fallback(t, "$skill_other", MEDIUM_PRIORITY, NULL, NULL);
    make_fallback_skill(t);
    const char *own_pong = "*.fallback.pong from skills" J({"data": {"skill_id": "$skill"}});
    always_answer(t, "$skill.can_answer", "false");
    Turn *allowed = run_poll(t, &fallback_poll, J({"blacklisted_skills": ["$skill_third"]}), "-$skill_other");
    given(t, "it answers where another skill is denied", allowed, own_pong);
    finish_poll(t, allowed);

    Turn *denied = run_poll(t, &fallback_poll, J({"blacklisted_skills": ["$skill"]}), "-$skill_other");
    finish_poll(t, denied);
    let_stack_finish(t);
    expect_text(t, "it does not where it is denied itself",
                first_frame(t, denied, own_pong)->missing ? NULL : "a pong", NULL);
}

static const BadPong foreign[] = {
    {CASE("another-utterance"), .flag = "true", .context = J({"utterance_id": "$id_other"})},
    {CASE("no-utterance-id"), .flag = "true", .context = J({"utterance_id": "@absent"})},
    {CASE("another-session"), .flag = "true", .context = J({"session": {"session_id": "$session_other"}})},
    {CASE("no-session"), .flag = "true", .context = J({"session": "@absent"})},
    {CASE("two-rounds-at-once", .turns = 2), .context = NULL},
};

static void overlap_rounds(Case *t)
{
    const char *elsewhere = J({"session": {"session_id": "$session_other"}});
    register_fallback(t, "$skill_a", MEDIUM_PRIORITY, NULL, elsewhere);
    register_fallback(t, "$skill_b", MEDIUM_PRIORITY + 1, NULL, elsewhere);
    expect_rounds_apart(t, &fallback_poll, fallback_poll.enlist(t, "$skill_a $skill_b"));
}

SUITE("FALLBACK-1/6.1/round-correlation", .needs = CORE, CASES(foreign))
{
    const BadPong *pong = case_row(t);
    if (!pong->context) {
        overlap_rounds(t);
        return;
    }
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

SUITE("FALLBACK-1/6.1/first-pong-wins", .needs = CORE)
{
    const char *session = fallback_poll.enlist(t, "$skill_a $skill_b");
    expect_winner(t, "a claim after a decline is ignored",
                  run_poll(t, &fallback_poll, session, "-$skill_a / +$skill_a / +$skill_b"),
                  "$skill_b:fallback");
    expect_winner(t, "a decline after a claim is ignored",
                  run_poll(t, &fallback_poll, session, "+$skill_a / -$skill_a / +$skill_b"),
                  "$skill_a:fallback");
}

static const ForcedRound forced_rounds[] = {
    {CASE("all-answered"), "-$skill_a -$skill_b +$skill_c", "$skill_c:fallback"},
    {CASE("all-declined"), "-$skill_a -$skill_b -$skill_c", NO_MATCH},
    {CASE("nobody-left-could-win"), "-$skill_a +$skill_b", "$skill_b:fallback"},
};

/* Alone, since a plugin that keeps one registry for all sessions would wait for other cases' skills. */
SUITE("FALLBACK-1/6.1/closes-early", .needs = CORE, .alone = true, CASES(forced_rounds))
{
    expect_early_close(t, &fallback_poll, case_row(t));
}

SUITE("FALLBACK-1/6.1/default-ceiling", .needs = CORE)
{
    expect_default_window(t, &fallback_poll);
}

SUITE("FALLBACK-1/6.1/match-bound-covers-the-poll", .needs = CORE)
{
    expect_window_fits_the_match(t, &fallback_poll);
}
