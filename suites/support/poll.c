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
    .enlist = engaged,
};

/* These are upstream's topics, which have superseded the addressed pair of CONVERSE-1 §4.2. */
const PollProtocol converse_poll = {
    .stage = CONVERSE_PLUGIN,
    .intent = "converse",
    .payload = J({"utterances": ["$word", "$word2"], "lang": "en-GB"}),
    .spec = {"ovos.converse.ping", "ovos.converse.pong", "result"},
    .legacy = {"*.converse.ping", "skill.converse.pong", "can_handle"},
    .enlist = engaged,
};

Turn *say_to(Case *t, const PollProtocol *protocol, const char *session)
{
    const char *staged = merged(t, text(t, "{\"pipeline\": [\"%s\"]}", protocol->stage), session);
    return say_with(
        t, protocol->payload,
        text(t, "{\"source\": \"$peer\", \"destination\": \"$peer_core\", \"session\": %s}", staged));
}

static const char *find_round_lang(Case *t)
{
    Turn *turn = say_to(t, &converse_poll, J({"pipeline": ["first"]}));
    const char *lang = json_text_at(await_frame(t, turn, "call first.match")->data, "lang");
    await_frame(t, turn, END_MARKER);
    return lang ?: "en-GB";
}

void name_round_lang(Case *t)
{
    let(t, "round_lang", once(t, "which language a poll is in", find_round_lang));
}

const char *any_ping(Case *t, const PollProtocol *protocol)
{
    return text(t, "%s|%s", protocol->spec.ping, protocol->legacy.ping);
}

Poll *await_poll(Case *t, const PollProtocol *protocol, Turn *turn)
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
    const char *identity = text(t, "{\"skill_id\": \"%s\"}", skill);
    json_t *payload = parse(t, merged(t, identity, data));
    if (matches(t, payload, J({"skill_id": {"@exact": "@absent"}})))
        json_object_del(payload, "skill_id");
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
    const Frame *ping = first_frame(t, turn, "*.ping");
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
    const char *owner = dump(t, json_at(dispatch->data, "skill_id"));
    if (g_str_equal(dispatch->type, "converse:skill"))
        reply_to(t, await_frame(t, turn, "*.converse.request"), "skill.converse.response",
                 text(t, "{\"skill_id\": %s, \"result\": true}", owner), NULL);
    else if (!dispatch->missing && !g_str_equal(poll_winner(t, turn), GLOBAL_STOP))
        complete_handler(t, dispatch, NULL);
    return await_frame(t, turn, END_MARKER);
}

const Frame *(given_winner)(Case *t, const char *label, const Turn *turn, const char *winner)
{
    const char *seen = poll_winner(t, turn);
    finish_poll(t, turn);
    given_that(t, label, g_str_equal(seen, expand(t, winner)), seen);
    return poll_dispatch(t, turn);
}

const Frame *(expect_winner)(Case *t, const char *label, const Turn *turn, const char *winner)
{
    const char *seen = poll_winner(t, turn);
    expect_that(t, label, g_str_equal(seen, expand(t, winner)), seen);
    finish_poll(t, turn);
    given_that(t, "the turn is decided", !g_str_equal(seen, "missing"), seen);
    return poll_dispatch(t, turn);
}

bool decided_by(Case *t, const Turn *turn, double deadline)
{
    while (first_frame(t, turn, DECISIONS)->missing && now() < deadline) {
        double glance = now();
        let_time_pass(t, GLANCE_SECONDS);
        guard_timing(t, glance, LAG_SECONDS);
    }
    const Frame *decision = first_frame(t, turn, DECISIONS);
    return !decision->missing && decision->at <= deadline;
}
