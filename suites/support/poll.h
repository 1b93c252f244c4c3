/* Polls: the rounds of ping and pong in which the stop, converse and fallback plugins choose a skill. The
 * suite poses the skills, in whichever dialect the ping came. */
#pragma once

#include "support/handlers.h"
#include "support/turn.h"

#define STOP_PLUGIN "ovos-stop-pipeline-plugin"
#define CONVERSE_PLUGIN "ovos-converse-pipeline-plugin"
#define FALLBACK_PLUGIN "ovos-fallback-pipeline-plugin"

#define GLOBAL_STOP STOP_PLUGIN ":global_stop"
#define NO_MATCH "no match"

/* What the plugins dispatch on, and what they did before the specs. */
#define POLL_DISPATCHES "*:stop|*:global_stop|*:converse|*:response|*:fallback"
#define LEGACY_POLL_DISPATCHES \
    "stop:skill|stop:global|converse:skill|*.converse.get_response|ovos.skills.fallback.*.request"

/* Patterns for a frame that was derived from the utterance of `say_to` by one reply, and by two. */
#define REPLIED \
    J({"context": {"source": "$peer_core", "destination": "$peer", "session": {"session_id": "$session"}}})
#define REPLIED_TWICE \
    J({"context": {"source": "$peer", "destination": "$peer_core", "session": {"session_id": "$session"}}})

typedef struct {
    const char *ping, *pong, *flag;
} PollDialect;

typedef struct {
    const char *stage, *intent;
    const char *payload; /* of an utterance that starts a round */
    PollDialect spec, legacy;
    /* Makes these skills the candidates, best first, and gives the session to send. */
    const char *(*enlist)(Case *t, const char *skills);
} PollProtocol;

/* The first says "stop". The second says $word and $word2 in en-GB, as does fallback_poll. */
extern const PollProtocol stop_poll, converse_poll;

/* Core logs at DEBUG, and keeps an entry of converse_handlers for 100 s. */
extern const Profile with_tuned_polls;

/* The language of those two rounds. The orchestrator may pass over en-GB, which the stack does not enable, so
 * it is what another plugin is given for that payload. Call it before the round. */
const char *poll_lang(Case *t);

typedef struct {
    Turn *turn;
    const Frame *ping;
    const PollDialect *dialect;
} Poll;

/* The protocol's utterance, from $peer to $peer_core. The pipeline is its stage, unless `session` has one. */
Turn *say_to(Case *t, const PollProtocol *protocol, const char *session);

/* Selects the protocol's pings in either dialect. */
const char *any_ping(Case *t, const PollProtocol *protocol);

/* Says the utterance; the ping is a control. */
Poll *open_poll(Case *t, const PollProtocol *protocol, const char *session);

/* One pong. `flag` is JSON, or NULL for none; `data` and `context` (may be NULL) are merged in, and a member
 * that is "@absent" is left out. `cast_votes` must follow, to guard the timing. */
void send_pong(Case *t, const Poll *poll, const char *skill, const char *flag, const char *data,
               const char *context);

/* A row of a table of pongs that must not count as claims. */
typedef struct {
    CaseInfo info;
    const char *flag, *data, *context;
} BadPong;

/* "+$skill_a / -$skill_b": the first claims, core gets time to read that, and the second declines. Only "/"
 * pauses. Core must have read them all inside its window (see `guard_timing`). A skill that stays silent
 * costs the whole window. */
Turn *cast_votes(Case *t, const Poll *poll, const char *votes);
Turn *run_poll(Case *t, const PollProtocol *protocol, const char *session, const char *votes);

/* For where the clause decides whether there is a round at all: these vote only if a ping comes. */
Turn *vote_if_asked(Case *t, const PollProtocol *protocol, Turn *turn, const char *votes);
Turn *run_or_skip_poll(Case *t, const PollProtocol *protocol, const char *session, const char *votes);

/* The guard of `cast_votes`, for pongs that real skills have sent. */
void guard_poll(Case *t, const Turn *turn);

/* Waits for the turn's dispatch by one of the three plugins, in either dialect. It is missing if none came.
 */
const Frame *poll_dispatch(Case *t, const Turn *turn);

/* What the plugin chose, named as the specs do: "SKILL:INTENT" or NO_MATCH. */
const char *poll_winner(Case *t, const Turn *turn);

/* Ends the posed handler, and gives the end marker, which may be missing. */
const Frame *finish_poll(Case *t, const Turn *turn);

/* These compare `poll_winner`, finish the poll, and give the dispatch. */
const Frame *given_winner(Case *t, const char *label, const Turn *turn, const char *winner);
const Frame *expect_winner(Case *t, const char *label, const Turn *turn, const char *winner);
#define given_winner(t, ...) given_winner(HERE(t), __VA_ARGS__)
#define expect_winner(t, ...) expect_winner(HERE(t), __VA_ARGS__)

/* Enlists $skill_a, $skill_b and $skill_c, shows that $skill_a wins when all claim, and gives the session. */
const char *given_rivals(Case *t, const PollProtocol *protocol);

/* The plugin has chosen by `deadline` (see `now`). Core must keep up meanwhile. */
void expect_decided_by(Case *t, const char *label, const Turn *turn, double deadline);
#define expect_decided_by(t, ...) expect_decided_by(HERE(t), __VA_ARGS__)

/* Opens a round in $session and one in $session_other, over $skill_a and $skill_b, and answers them
 * differently while both are open. A case that calls it needs `.turns = 2`. */
void expect_rounds_apart(Case *t, const PollProtocol *protocol, const char *session);
#define expect_rounds_apart(t, ...) expect_rounds_apart(HERE(t), __VA_ARGS__)

/* A round in which nobody answers lasts about half a second. */
void expect_default_window(Case *t, const PollProtocol *protocol);
#define expect_default_window(t, ...) expect_default_window(HERE(t), __VA_ARGS__)

/* A row of a table of rounds over $skill_a, $skill_b and $skill_c whose outcome is forced. */
typedef struct {
    CaseInfo info;
    const char *votes, *winner;
} ForcedRound;

void expect_early_close(Case *t, const PollProtocol *protocol, const ForcedRound *round);
#define expect_early_close(t, ...) expect_early_close(HERE(t), __VA_ARGS__)

/* The orchestrator lets a round run for its whole window, however the two are configured. */
void expect_window_fits_the_match(Case *t, const PollProtocol *protocol);
#define expect_window_fits_the_match(t, ...) expect_window_fits_the_match(HERE(t), __VA_ARGS__)
