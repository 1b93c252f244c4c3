/* The five ways in which a turn ends, and what §6.4, §8 and §9 demand on each. */
#include "PIPELINE-1/rounds.h"
#include "support/polled_skill.h"

typedef enum {
    HANDLER_COMPLETES,
    HANDLER_RAISES,
    HANDLER_TIMES_OUT,
    NOTHING_MATCHES,
    TRANSFORMER_CANCELS,
} EndingKind;

typedef struct {
    CaseInfo info;
    EndingKind kind;
    const char *terminal; /* the event that tells of it */
} Ending;

/* The first three have a dispatch. */
static const Ending endings[] = {
    {CASE("handler-completes"), HANDLER_COMPLETES, HANDLER_COMPLETE},
    {CASE("handler-raises"), HANDLER_RAISES, HANDLER_ERROR},
    {CASE("handler-times-out", .profile = &unusual_deployment), HANDLER_TIMES_OUT, HANDLER_ERROR},
    {CASE("no-match"), NOTHING_MATCHES, UNMATCHED},
    {CASE("cancelled", .profile = &unusual_deployment), TRANSFORMER_CANCELS, CANCELLED},
};
#define HANDLER_ENDINGS .table = endings, .table_rows = HANDLER_TIMES_OUT + 1, .row_size = sizeof(Ending)

static Turn *turn_with_ending(Case *t)
{
    const Ending *ending = case_row(t);
    Turn *turn =
        say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                 J({"source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"]}}));
    if (ending->kind == TRANSFORMER_CANCELS) {
        answer(t, given_call(t, "utterance-a.transform"),
               PY(([$word], {"canceled": True, "cancel_reason": "stop_word"})));
        return turn;
    }
    Call *match = given_call(t, "first.match");
    if (ending->kind == NOTHING_MATCHES) {
        dismiss(t, match);
        return turn;
    }
    claim(t, match, "$skill:go");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    if (ending->kind == HANDLER_COMPLETES)
        complete_handler(t, dispatch, NULL);
    else if (ending->kind == HANDLER_RAISES)
        fail_handler(t, dispatch, "ValueError: $word2");
    else
        allow_seconds(t, SHORT_HANDLER_SECONDS + 2);
    return turn;
}

SUITE("PIPELINE-1/6.4/terminal-sequences", .needs = CORE, CASES(endings))
{
    const Ending *ending = case_row(t);
    Turn *turn = turn_with_ending(t);
    /* The order of the dispatch and `start` is §8.1's to judge. */
    const char *opening = ending->kind <= HANDLER_TIMES_OUT ? MATCHED " $skill:go " : "";
    expect_sequence(t, "the events come in the order of this ending", turn,
                    MATCHED "|*:*|" HANDLER_COMPLETE "|" HANDLER_ERROR "|" UNMATCHED "|" CANCELLED
                            "|" END_MARKER,
                    text(t, "%s%s " END_MARKER, opening, ending->terminal));
    if (ending->kind <= HANDLER_TIMES_OUT)
        expect_sequence(t, "start lies between the notification and the handler's end", turn,
                        MATCHED "|" HANDLER_TRIO, text(t, MATCHED " " HANDLER_START " %s", ending->terminal));
    else
        expect_none(t, "no handler starts", turn, HANDLER_START);
    /* The text has them both broadcast and routed. Under neither reading do they go away from the emitter. */
    expect_each(
        t, "the last two are in the session, and can reach the emitter", turn,
        text(t, "%s|" END_MARKER, ending->terminal),
        J({"context": {"destination": {"@either": ["@empty", "$peer"]}, "session": {"session_id": "$session"}}}));
}

/* The handler's own signal has other routing, so an event that is derived from it shows. */
static void expect_signal_is_not_forwarded(Case *t)
{
    const Ending *ending = case_row(t);
    Turn *turn =
        say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                 J({"source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill2:go");
    forward_from(t, given(t, "another claim is dispatched", turn, "$skill2:go"),
                 ending->kind == HANDLER_RAISES ? SIGNAL_ERROR : SIGNAL_COMPLETE, NULL,
                 J({"source": "$peer3", "destination": "$peer4"}));
    expect_match(t, "the routing is the dispatch's, not the handler's",
                 await_frame(t, turn, ending->terminal),
                 J({"context": {"source": "$source", "destination": "$destination"}}));
}

SUITE("PIPELINE-1/8/trio-forwards-the-dispatch", .needs = CORE, HANDLER_ENDINGS)
{
    Turn *turn = turn_with_ending(t);
    const Frame *dispatch = first_frame(t, turn, "$skill:go");
    given(t, "the handler's end is told", turn, ((const Ending *)case_row(t))->terminal);
    expect_match(t, "start has the dispatch's context", await_frame(t, turn, HANDLER_START),
                 fill(t, J({"context": {"@exact": $1}}), dispatch->context));
    let(t, "source", json_at(dispatch->context, "source"));
    let(t, "destination", json_at(dispatch->context, "destination"));
    expect_each(t, "each keeps its routing and its session", turn, HANDLER_TRIO, J({
        "context": {"source": "$source", "destination": "$destination", "session": {"session_id": "$session"}}}));
    json_t *rest = copy(t, dispatch->context);
    json_object_del(rest, "session");
    expect_each(t, "each keeps the rest of the context", turn, HANDLER_TRIO,
                fill(t, J({"context": $1}), rest));
    if (((const Ending *)case_row(t))->kind != HANDLER_TIMES_OUT)
        expect_signal_is_not_forwarded(t);
}

SUITE("PIPELINE-1/8.2/trio-payload", .needs = CORE, HANDLER_ENDINGS)
{
    const Ending *ending = case_row(t);
    Turn *turn = turn_with_ending(t);
    const Frame *terminal = given(t, "the handler's end is told", turn, ending->terminal);
    expect_each(t, "each names the skill and the intent", turn, HANDLER_TRIO,
                J({"data": {"skill_id": "$skill", "intent_name": "go"}}));
    if (ending->kind == HANDLER_RAISES)
        expect_match(t, "the error describes the exception", terminal,
                     J({"data": {"exception": {"@contains": "$word2"}}}));
    if (ending->kind == HANDLER_TIMES_OUT)
        expect_match(t, "a timeout has an exception too", terminal, J({"data": {"exception": "@text"}}));
    if (ending->kind != HANDLER_COMPLETES)
        return;
    complete_handler(t, dispatch_to(t, &turn, "$skill.Example:Go.On_2", NULL), NULL);
    await_frame(t, turn, HANDLER_COMPLETE);
    expect_each(t, "names with dots and capitals are kept whole", turn, HANDLER_TRIO,
                J({"data": {"skill_id": "$skill.Example", "intent_name": "Go.On_2"}}));
}

SUITE("PIPELINE-1/8.3/no-second-dispatch", .needs = CORE, HANDLER_ENDINGS)
{
    Turn *turn = turn_with_ending(t);
    given(t, "the handler's end is told", turn, ((const Ending *)case_row(t))->terminal);
    expect_one(t, "the dispatch is sent once", turn, "$skill:go");
}

SUITE("PIPELINE-1/9.1.1/one-id-per-lifecycle", .needs = CORE, CASES(endings))
{
    Turn *turn = turn_with_ending(t);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_match(t, "an id is stamped", end, J({"context": {"utterance_id": "@text"}}));
    let(t, "stamp", json_at(end->context, "utterance_id"));
    expect_each(t, "every frame has it", turn, "* from core", J({"context": {"utterance_id": "$stamp"}}));
    expect_each(t, "transformers and plugins see it", turn, "call *.match|utterance-a.*|metadata-a.*",
                J({"context": {"utterance_id": "$stamp"}}));
    if (((const Ending *)case_row(t))->kind != HANDLER_COMPLETES)
        return;
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, "$skill2"));
    let(t, "stamp", json_at(finish_poll(t, cast_votes(t, poll, "-$skill2"))->context, "utterance_id"));
    expect_match(t, "a poll has its turn's", poll->ping,
                 J({"context": {"utterance_id": {"@all": ["@text", "$stamp"]}}}));
}

static Turn *completing_skill(Case *t)
{
    return real_skill_turn(t, false);
}

static Turn *raising_skill(Case *t)
{
    return real_skill_turn(t, true);
}

static Turn *raising_plugin(Case *t)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    answer_by_raising(t, given_call(t, "first.match"), "$id");
    return turn;
}

static Turn *no_candidates(Case *t)
{
    given_unmatched(t, say(t, "$word", NULL));
    return say_with(t, J({"utterances": [], "lang": "en-US"}), NULL);
}

/* Older listeners and clients still send this. */
static Turn *legacy_entry(Case *t)
{
    given_unmatched(t, say(t, "$word", NULL));
    Turn *turn = emit_turn(t, legacy_topic(t, ENTRY), J({"utterances": ["$word2"], "lang": "en-US"}),
                           J({"session": {"pipeline": ["first"]}}), END_MARKER, END_MARKER);
    if (await_frame(t, turn, "call first.match")->missing)
        absent(t, "this core takes no utterance on the legacy topic");
    expect_one(t, "it is matched once", turn, "call first.match");
    return turn;
}

/* The two frames are equal to the byte, as a filter of duplicates would see them. */
static Turn *repeated_entry(Case *t)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    const Frame *end = given(t, "a turn ends", turn, END_MARKER);
    const char *again = J({"utterances": ["$word2"], "lang": "en-US"});
    forward_from(t, end, entry_topic(t), again, NULL);
    const Frame *second = given(t, "so does the next", after(t, turn, end), END_MARKER);
    forward_from(t, end, entry_topic(t), again, NULL);
    return after(t, turn, second);
}

static Turn *falling_back_skill(Case *t)
{
    Turn *turn;
    make_fallback_skill(t);
    answer(t, let_real_skill_win(t, &fallback_poll, &turn), "true");
    return turn;
}

static Turn *conversing_skill(Case *t)
{
    Turn *turn;
    make_conversing_skill(t);
    answer(t, let_real_skill_win(t, &converse_poll, &turn), "true");
    return turn;
}

static Turn *stopping_skill(Case *t)
{
    Turn *turn;
    make_stoppable_skill(t);
    answer(t, let_real_skill_win(t, &stop_poll, &turn), "true");
    return turn;
}

/* Two turns are open: the one in which the skill asks, and the answer's. */
static Turn *asking_skill(Case *t)
{
    return real_response_turn(t, "one end marker for the asking turn");
}

/* A row with no driver of its own is one of the five endings. */
static const struct path {
    Ending ending;
    Turn *(*drive)(Case *t);
} paths[] = {
    {.ending = {.info = CASE("handler-completes"), .kind = HANDLER_COMPLETES}},
    {.ending = {.info = CASE("handler-raises"), .kind = HANDLER_RAISES}},
    {.ending = {.info = CASE("handler-times-out", .profile = &unusual_deployment),
                .kind = HANDLER_TIMES_OUT}},
    {.ending = {.info = CASE("no-match"), .kind = NOTHING_MATCHES}},
    {.ending = {.info = CASE("cancelled", .profile = &unusual_deployment), .kind = TRANSFORMER_CANCELS}},
    {.ending.info = CASE("plugin-raises"), .drive = raising_plugin},
    {.ending.info = CASE("no-candidates"), .drive = no_candidates},
    {.ending.info = CASE("legacy-entry"), .drive = legacy_entry},
    {.ending.info = CASE("repeated-entry"), .drive = repeated_entry},
    {.ending.info = CASE("real-skill-completes", .needs = SKILLS), .drive = completing_skill},
    {.ending.info = CASE("real-skill-raises", .needs = SKILLS), .drive = raising_skill},
    {.ending.info = CASE("real-skill-falls-back", .needs = SKILLS, .alone = true),
     .drive = falling_back_skill},
    {.ending.info = CASE("real-skill-converses", .needs = SKILLS), .drive = conversing_skill},
    {.ending.info = CASE("real-skill-stops", .needs = SKILLS), .drive = stopping_skill},
    {.ending.info = CASE("real-skill-asks", .needs = SKILLS), .drive = asking_skill},
};

SUITE("PIPELINE-1/9.5/one-end-marker", .needs = CORE, CASES(paths))
{
    const struct path *path = case_row(t);
    Turn *turn = path->drive ? path->drive(t) : turn_with_ending(t);
    expect_one(t, "one end marker", turn, END_MARKER);
}

static const struct path real_handlers[] = {
    {.ending.info = CASE("real-skill"), .drive = completing_skill},
    {.ending.info = CASE("real-skill-raises"), .drive = raising_skill},
    {.ending.info = CASE("real-skill-falls-back", .alone = true), .drive = falling_back_skill},
    {.ending.info = CASE("real-skill-converses"), .drive = conversing_skill},
    {.ending.info = CASE("real-skill-stops"), .drive = stopping_skill},
};

SUITE("PIPELINE-1/9.1.1/stamp-kept-downstream", .needs = CORE | SKILLS, CASES(real_handlers))
{
    Turn *turn = ((const struct path *)case_row(t))->drive(t);
    const Frame *first =
        given(t, "the turn has an id", turn, "* from core" J({"context": {"utterance_id": "@text"}}));
    const char *stamped =
        fill(t, J({"context": {"utterance_id": $1}}), json_at(first->context, "utterance_id"));
    await_frame(t, turn, END_MARKER);
    expect_each(t, "the skill's frames keep it", turn,
                "* from skills" J({"context": {"conform_tag": "@text"}}), stamped);
    expect_each(t, "so do those of core and its plugins", turn,
                "* from core" J({"context": {"conform_tag": "@text"}}), stamped);
}
