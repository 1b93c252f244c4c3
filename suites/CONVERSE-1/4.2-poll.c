#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

SUITE("CONVERSE-1/4.2/one-broadcast-ping", .needs = CORE)
{
    Turn *turn = run_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b"), "-$skill_a -$skill_b");
    finish_poll(t, turn);
    const Frame *ping = expect_one(t, "one ping for the round", turn, "ovos.converse.ping");
    expect_value(t, "its payload names no candidate", dump(t, ping->data),
                 J({"@not": {"@either": [{"@contains": "$skill_a"}, {"@contains": "$skill_b"}]}}));

    turn = say_to(t, &converse_poll, NULL);
    given_unmatched(t, turn);
    expect_none(t, "none when the list is empty", turn, "ovos.converse.ping");
}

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

static const struct listener {
    CaseInfo info;
    bool converses;
} listeners[] = {{CASE("conversing-skill"), true}, {CASE("plain-skill"), false}};

#define OWN_PONG "ovos.converse.pong" J({"data": {"skill_id": "$skill"}})

/* The suite pings, so that the skill cannot be answering a legacy ping that core sends as well. */
static Scope *ping_with(Case *t, const char *session)
{
    return emit(t, "ovos.converse.ping", converse_poll.payload,
                merged(t, J({"source": "$peer", "destination": "$peer_core", "utterance_id": "$id"}),
                       nested(t, "session", session)));
}

static void make_listener(Case *t)
{
    const struct listener *listener = case_row(t);
    if (listener->converses)
        make_conversing_skill(t);
    else
        make_skill(t, "$skill", PLAIN_SKILL, NULL);
}

SUITE("CONVERSE-1/4.2/unnamed-skill-is-silent", .needs = SKILLS, CASES(listeners))
{
    const struct listener *listener = case_row(t);
    make_listener(t);
    if (listener->converses) /* whether the other kind answers at all is the next clause's matter */
        given(t, "it answers when it is named", ping_with(t, recent_skills(t, "$skill")), OWN_PONG);
    expect_none(t, "not when the list is omitted", ping_with(t, "{}"), OWN_PONG);
    expect_none(t, "not for an id that resembles its own", ping_with(t, recent_skills(t, "$skill.more")),
                OWN_PONG);
    const char *only_active = merged(t, handler_list(t, "active_handlers", "$skill"),
                                     handler_list(t, "converse_handlers", "$skill_other"));
    expect_none(t, "not when it is only in active_handlers", ping_with(t, only_active), OWN_PONG);
}

SUITE("CONVERSE-1/4.2/named-skill-answers", .needs = SKILLS, CASES(listeners))
{
    static const char *const places[][2] = {{"at the head", "$skill $skill_other"},
                                            {"at the tail", "$skill_other $skill"}};
    make_listener(t);
    always_answer(t, "$skill.can_converse", "false");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        Scope *ping = ping_with(t, handler_list(t, "converse_handlers", places[i][1]));
        const Frame *pong = expect_one(t, text(t, "%s: one pong", places[i][0]), ping, OWN_PONG);
        if (pong->missing)
            return;
        expect_match(t, text(t, "%s: it declines in a reply", places[i][0]), pong,
                     merged(t, REPLIED, J({"data": {"result": false}, "context": {"utterance_id": "$id"}})));
    }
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

/* The ceiling is the deployer's to choose, so it is only held against the wait for one owner. */
SUITE("CONVERSE-1/4.2/aggregate-ceiling", .needs = CORE, .seconds = 1.5)
{
    Poll *one = open_poll(t, &converse_poll, recent_skills(t, "$skill"));
    given_winner(t, "one silent owner times out", one->turn, NO_MATCH);
    double wait = await_frame(t, one->turn, in_any_dialect(t, UNMATCHED))->at - one->ping->at;

    Poll *many = open_poll(t, &converse_poll, recent_skills(t, numbered_skills(t, 10)));
    expect_decided_by(t, "ten silent owners share one window", many->turn, many->ping->at + wait + 0.4);
    expect_decided_by(t, "ten silent owners cost less than their sum", many->turn, many->ping->at + 9 * wait);
}

SUITE("CONVERSE-1/4.2/default-window", .needs = CORE)
{
    expect_default_window(t, &converse_poll);
}

SUITE("CONVERSE-1/4.2/match-bound-covers-the-poll", .needs = CORE)
{
    expect_window_fits_the_match(t, &converse_poll);
}

static const ForcedRound forced_rounds[] = {
    {CASE("all-answered"), "-$skill_a -$skill_b +$skill_c", "$skill_c:converse"},
    {CASE("all-declined"), "-$skill_a -$skill_b -$skill_c", NO_MATCH},
    {CASE("nobody-left-could-win"), "-$skill_a +$skill_b", "$skill_b:converse"},
};

/* Alone, since other cases' turns would use up the time that it measures. */
SUITE("CONVERSE-1/4.2/closes-early", .needs = CORE, .alone = true, CASES(forced_rounds))
{
    expect_early_close(t, &converse_poll, case_row(t));
}

static const BadPong foreign[] = {
    {CASE("another-utterance"), .context = J({"utterance_id": "$id_other"})},
    {CASE("no-utterance-id"), .context = J({"utterance_id": "@absent"})},
    {CASE("another-session"), .context = J({"session": {"session_id": "$session_other"}})},
    {CASE("two-rounds-at-once", .turns = 2), .context = NULL},
};

SUITE("CONVERSE-1/4.2/round-correlation", .needs = CORE, CASES(foreign))
{
    const BadPong *pong = case_row(t);
    if (!pong->context) {
        expect_rounds_apart(t, &converse_poll, recent_skills(t, "$skill_a $skill_b"));
        return;
    }
    const char *session = given_rivals(t, &converse_poll);
    Poll *poll = open_poll(t, &converse_poll, session);
    send_pong(t, poll, "$skill_a", "true", NULL, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ -$skill_a +$skill_b -$skill_c"),
                  "$skill_b:converse");

    poll = open_poll(t, &converse_poll, session);
    send_pong(t, poll, "$skill_a", "false", NULL, pong->context);
    expect_winner(t, "nor does a decline like it use up the skill's answer",
                  cast_votes(t, poll, "+$skill_b -$skill_c / +$skill_a"), "$skill_a:converse");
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
