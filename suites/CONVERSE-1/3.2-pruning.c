#include "CONVERSE-1/converse.h"

/* Two, since pruning a list while walking it skips the second. */
#define WITH_STALE_TAIL "$skill $skill_old" ANCIENT " $skill_stale" ANCIENT

SUITE("CONVERSE-1/3.2/entries-age-out", .needs = CORE)
{
    given_winner(
        t, "a young entry can claim",
        run_poll(t, &converse_poll, recent_skills(t, "$skill $skill_stale"), "+$skill_stale -$skill"),
        "$skill_stale:converse");
    expect_winner(t, "an entry a week old cannot",
                  run_poll(t, &converse_poll, recent_skills(t, WITH_STALE_TAIL), "+$skill_stale / -$skill"),
                  NO_MATCH);
    expect_winner(
        t, "nor can a lone one",
        run_or_skip_poll(t, &converse_poll, recent_skills(t, "$skill_stale" ANCIENT), "+$skill_stale"),
        NO_MATCH);
}

static const struct ageing {
    CaseInfo info;
    const char *owners;
} ageings[] = {
    {CASE("main"), WITH_STALE_TAIL},
    {CASE("either-side-of-a-set-limit", .profile = &with_tuned_polls), "$skill=80 $skill_stale=101"},
};

SUITE("CONVERSE-1/3.2/pruned-at-both-boundaries", .needs = CORE, CASES(ageings))
{
    const struct ageing *ageing = case_row(t);
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, ageing->owners));
    cast_votes(t, poll, "-$skill_stale +$skill");
    const Frame *dispatch = given_winner(t, "the young entry claims", poll->turn, "$skill:converse");
    expect_listed(t, "after the poll only the young entry is left", dispatch, "converse_handlers", "$skill");
    /* A skill reads this list to learn whether it is being asked. */
    expect_listed(t, "the ping already has the pruned list", poll->ping, "converse_handlers", "$skill");

    expect_text(t, "the active list has only the young entry",
                listed_as_active(t, recent_skills(t, ageing->owners)), "$skill");
}

SUITE("CONVERSE-1/3.2/other-boundaries-change-nothing", .needs = CORE)
{
    Turn *turn;
    dispatch_to(t, &turn, "$skill_new:go", recent_skills(t, WITH_STALE_TAIL));
    const char *session = session_of(t, finish_turn(t, turn));
    turn = run_poll(t, &converse_poll, with_stages(t, session, CONVERSE_PLUGIN), "-$skill_new +$skill");
    expect_winner(t, "a young entry outlives a turn with no poll", turn, "$skill:converse");
}

SUITE("CONVERSE-1/3.2/holder-is-not-pruned", .needs = CORE)
{
    const char *session = awaiting_response(t, "$skill $skill_holder" ANCIENT " $skill_stale" ANCIENT);
    expect_winner(t, "an old holder gets the utterance", say_to(t, &converse_poll, session),
                  "$skill_holder:response");

    expect_text(t, "the active list keeps it", listed_as_active(t, session), "$skill $skill_holder");
    expect_text(t, "but not once its wait has expired",
                listed_as_active(t, with_response_mode(t, session, "$skill_holder", -60)), "$skill");
}
