#include "PIPELINE-1/rounds.h"
#include "support/polled_skill.h"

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

static Turn *falling_back_skill(Case *t)
{
    return handled_turn(t, real_fallback_turn);
}

static Turn *conversing_skill(Case *t)
{
    return handled_turn(t, real_converse_turn);
}

static Turn *stopping_skill(Case *t)
{
    return handled_turn(t, real_stop_turn);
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

SUITE("PIPELINE-1/9.5/end-marker-at-intake", .needs = CORE, .alone = true, .seconds = 3)
{
    given_unmatched(t, say(t, "$word", J({"pipeline": ["first"]})));
    Scope *turn = emit_raw(t, fill(t, J({
        "type": $1, "data": {"utterances": ["$word"], "lang": "en-US"},
        "context": {"conform_tag": "$tag", "session": "$session"}}), entry_topic(t)));
    expect_one(t, "one end marker", turn, END_MARKER);
    expect_none(t, "no trio", turn, HANDLER_TRIO);
}
