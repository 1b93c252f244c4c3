#include "support/poll.h"

#include <string.h>

/* The stock plugins wait 0.5 s for pongs, and no setting changes that. */
#define SAFE_WINDOW_SECONDS 0.4
#define LAG_SECONDS 0.15
#define GLANCE_SECONDS 0.03

#define DECISIONS POLL_DISPATCHES "|" LEGACY_POLL_DISPATCHES "|" END_MARKER "|complete_intent_failure"

const PollProtocol stop_poll = {
    .stage = STOP_PLUGIN "-high",
    .intent = "stop",
    .payload = J({"utterances": ["stop"], "lang": "en-US"}),
    .spec = {"ovos.stop.ping", "ovos.stop.pong", "can_handle"},
    .legacy = {"*.stop.ping", "skill.stop.pong", "can_handle"},
    .enlist = recent_skills,
};

const PollProtocol converse_poll = {
    .stage = CONVERSE_PLUGIN,
    .intent = "converse",
    .payload = J({"utterances": ["$word", "$word2"], "lang": "en-GB"}),
    .spec = {"ovos.converse.ping", "ovos.converse.pong", "result"},
    .legacy = {"*.converse.ping", "skill.converse.pong", "can_handle"},
    .enlist = recent_skills,
};

const Profile with_tuned_polls = {
    .name = "tuned-polls",
    .needs = CORE,
    .setup.config = J({"log_level": "DEBUG", "skills": {"converse": {"timeout": 100}}}),
};

Turn *say_to(Case *t, const PollProtocol *protocol, const char *session)
{
    const char *staged = merged(t, with_stages(t, NULL, protocol->stage), session);
    return say_with(
        t, protocol->payload,
        fill(t, J({"source": $peer, "destination": $peer_core, "session": $1}), parse(t, staged)));
}

static const char *find_poll_lang(Case *t)
{
    Turn *turn = say_to(t, &converse_poll, J({"pipeline": ["first"]}));
    const char *lang = json_text_at(await_frame(t, turn, "call first.match")->data, "lang");
    await_frame(t, turn, END_MARKER);
    return lang ?: "en-GB";
}

const char *poll_lang(Case *t)
{
    return once(t, "which language a poll is in", find_poll_lang);
}

const char *any_ping(Case *t, const PollProtocol *protocol)
{
    return text(t, "%s|%s", protocol->spec.ping, protocol->legacy.ping);
}

static Poll *await_poll(Case *t, const PollProtocol *protocol, Turn *turn)
{
    Poll *poll = allocate(t, sizeof *poll);
    poll->turn = turn;
    poll->ping = given(t, "the candidates are pinged", turn, any_ping(t, protocol));
    poll->dialect = g_str_equal(poll->ping->type, protocol->spec.ping) ? &protocol->spec : &protocol->legacy;
    if (poll->dialect == &protocol->legacy)
        via_legacy(t);
    return poll;
}

Poll *open_poll(Case *t, const PollProtocol *protocol, const char *session)
{
    return await_poll(t, protocol, say_to(t, protocol, session));
}

void send_pong(Case *t, const Poll *poll, const char *skill, const char *flag, const char *data,
               const char *context)
{
    const char *identity = fill(t, J({"skill_id": $1}), expand(t, skill));
    json_t *payload = parse(t, merged(t, identity, data));
    drop_absent_members(payload);
    if (flag)
        json_object_set(payload, poll->dialect->flag, parse(t, flag));
    const json_t *heard = json_at(poll->ping->data, "utterances");
    if (json_array_size(heard))
        json_object_set(payload, "utterance", json_array_get(heard, 0));
    reply_to(t, poll->ping, poll->dialect->pong, dump(t, payload), merged(t, identity, context));
}

/* The window opens with the ping, which left core no earlier than the machine's lateness can explain. How
 * long core took to get that far is no matter here. */
void guard_poll(Case *t, const Turn *turn)
{
    const Frame *ping = await_frame(t, turn, "*.ping"); /* `first_frame` would pause, inside the window */
    double asked = opened_at(turn);
    guard_timing(t, ping->missing ? asked : ping->at - machine_lateness(t, asked, ping->at),
                 SAFE_WINDOW_SECONDS);
}

Turn *cast_votes(Case *t, const Poll *poll, const char *votes)
{
    for (const char *vote = votes; *vote; vote += strspn(vote, " ")) {
        int length = (int)strcspn(vote, " ");
        if (*vote == '/')
            let_stack_react(t);
        else
            send_pong(t, poll, text(t, "%.*s", length - 1, vote + 1), *vote == '+' ? "true" : "false", NULL,
                      NULL);
        vote += length;
    }
    guard_poll(t, poll->turn);
    return poll->turn;
}

Turn *run_poll(Case *t, const PollProtocol *protocol, const char *session, const char *votes)
{
    return cast_votes(t, open_poll(t, protocol, session), votes);
}

Turn *vote_if_asked(Case *t, const PollProtocol *protocol, Turn *turn, const char *votes)
{
    await_frame(t, turn, text(t, "%s|" DECISIONS, any_ping(t, protocol)));
    return first_frame(t, turn, any_ping(t, protocol))->missing
               ? turn
               : cast_votes(t, await_poll(t, protocol, turn), votes);
}

Turn *run_or_skip_poll(Case *t, const PollProtocol *protocol, const char *session, const char *votes)
{
    return vote_if_asked(t, protocol, say_to(t, protocol, session), votes);
}

const Frame *poll_dispatch(Case *t, const Turn *turn)
{
    await_frame(t, turn, DECISIONS);
    /* Beside a stop's dispatch core sends a legacy one for old observers, and either may come first. */
    if (!first_frame(t, turn, MATCHED J({"data": {"intent_name": {"@regex": ":(global_)?stop$$"}}}))->missing)
        return await_frame(t, turn, POLL_DISPATCHES);
    return first_frame(t, turn, POLL_DISPATCHES "|" LEGACY_POLL_DISPATCHES);
}

/* NULL for a dispatch that is not a legacy one. */
static const char *modern_name(Case *t, const Frame *dispatch)
{
    const char *topic = dispatch->type, *skill = json_text_at(dispatch->data, "skill_id") ?: "";
    if (g_str_equal(topic, "stop:global"))
        return GLOBAL_STOP;
    if (g_str_has_suffix(topic, ":skill"))
        return text(t, "%s:%.*s", skill, (int)strcspn(topic, ":"), topic);
    if (g_str_has_suffix(topic, ".get_response"))
        return text(t, "%.*s:response", (int)(strlen(topic) - strlen(".converse.get_response")), topic);
    return g_str_has_suffix(topic, ".request") ? text(t, "%s:fallback", skill) : NULL;
}

WORKAROUND(foreign_winner, "poll-hears-other-rounds");

const char *poll_winner(Case *t, const Turn *turn)
{
    const Frame *dispatch = poll_dispatch(t, turn);
    if (dispatch->missing)
        return first_frame(t, turn, in_any_dialect(t, UNMATCHED))->missing ? "missing" : NO_MATCH;
    if (modern_name(t, dispatch))
        via_legacy(t);
    const char *winner = modern_name(t, dispatch) ?: dispatch->type;
    if (names_another_case(t, winner))
        void_attempt(t, &foreign_winner, "core", "a skill of another case won the poll");
    return winner;
}

const Frame *finish_poll(Case *t, const Turn *turn)
{
    const Frame *dispatch = poll_dispatch(t, turn);
    if (g_str_equal(dispatch->type, "converse:skill"))
        reply_to(t, await_frame(t, turn, "*.converse.request"), "skill.converse.response",
                 fill(t, J({"skill_id": $1, "result": true}), json_at(dispatch->data, "skill_id")), NULL);
    else if (!dispatch->missing && !g_str_equal(poll_winner(t, turn), GLOBAL_STOP))
        complete_handler(t, dispatch, NULL);
    return await_frame(t, turn, END_MARKER);
}

const Frame *(given_winner)(Case *t, const char *label, const Turn *turn, const char *winner)
{
    const char *seen = poll_winner(t, turn);
    finish_poll(t, turn);
    given_text(t, label, seen, winner);
    return poll_dispatch(t, turn);
}

const Frame *(expect_winner)(Case *t, const char *label, const Turn *turn, const char *winner)
{
    const char *seen = poll_winner(t, turn);
    expect_text(t, label, seen, winner);
    finish_poll(t, turn);
    given_value(t, "the turn is decided", seen, J({"@not": "missing"}));
    return poll_dispatch(t, turn);
}

const char *given_rivals(Case *t, const PollProtocol *protocol)
{
    const char *session = protocol->enlist(t, "$skill_a $skill_b $skill_c");
    given_winner(t, "the best candidate wins when all claim",
                 run_poll(t, protocol, session, "+$skill_a +$skill_b +$skill_c"),
                 text(t, "$skill_a:%s", protocol->intent));
    return session;
}

void(expect_decided_by)(Case *t, const char *label, const Turn *turn, double deadline)
{
    const Frame *decision;
    do {
        double glance = now();
        let_time_pass(t, GLANCE_SECONDS);
        guard_timing(t, glance, LAG_SECONDS);
        decision = first_frame(t, turn, DECISIONS);
    } while (decision->missing && now() < deadline);
    expect_text(t, label, decision->missing || decision->at > deadline ? "later" : "in time", "in time");
}

void(expect_rounds_apart)(Case *t, const PollProtocol *protocol, const char *session)
{
    Poll *one = open_poll(t, protocol, session);
    back_to_back(t, true);
    Poll *other = open_poll(t, protocol, merged(t, session, J({"session_id": "$session_other"})));
    back_to_back(t, false);
    send_pong(t, other, "$skill_a", "true", NULL, NULL);
    send_pong(t, other, "$skill_b", "false", NULL, NULL);
    cast_votes(t, one, "/ -$skill_a +$skill_b");
    expect_winner(t, "the earlier round has its own winner", one->turn,
                  text(t, "$skill_b:%s", protocol->intent));
    expect_winner(t, "so has the later one", other->turn, text(t, "$skill_a:%s", protocol->intent));
}

void(expect_default_window)(Case *t, const PollProtocol *protocol)
{
    Poll *poll = open_poll(t, protocol, protocol->enlist(t, "$skill"));
    expect_decided_by(t, "a silent round is over within 0.75 s", poll->turn, poll->ping->at + 0.75);
    given_winner(t, "nobody wins", poll->turn, NO_MATCH);
    double lasted = given_unmatched(t, poll->turn)->at - opened_at(poll->turn);
    expect_text(t, "it lasts at least 0.45 s", lasted < 0.45 ? "sooner" : "no sooner", "no sooner");
}

void(expect_early_close)(Case *t, const PollProtocol *protocol, const ForcedRound *round)
{
    Turn *turn = run_poll(t, protocol, protocol->enlist(t, "$skill_a $skill_b $skill_c"), round->votes);
    guard_timing(t, opened_at(turn), 0.25);
    expect_decided_by(t, "it is decided before the default ceiling", turn, opened_at(turn) + 0.45);
    given_winner(t, "the claimant wins", turn, round->winner);
}

void(expect_window_fits_the_match)(Case *t, const PollProtocol *protocol)
{
    Turn *turn = run_poll(t, protocol, protocol->enlist(t, "$skill_silent $skill"), "+$skill");
    expect_winner(t, "a claim still wins once a silent skill has used up the window", turn,
                  text(t, "$skill:%s", protocol->intent));
}
