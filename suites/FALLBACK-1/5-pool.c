#include "FALLBACK-1/stages.h"

#include <string.h>

#define HIGH_STAGE J({"pipeline": ["ovos-fallback-pipeline-plugin-high"]})
#define LOW_STAGE J({"pipeline": ["ovos-fallback-pipeline-plugin-low"]})

/* The winner is neither first nor last by id, by registration or by answer. */
SUITE("FALLBACK-1/5/priority-order", .needs = CORE, .smoke = true)
{
    register_fallback(t, "$skill_a", MEDIUM_PRIORITY + 20, NULL, NULL);
    register_fallback(t, "$skill_b", MEDIUM_PRIORITY, NULL, NULL);
    register_fallback(t, "$skill_c", MEDIUM_PRIORITY + 10, NULL, NULL);
    expect_winner(t, "the lowest number wins",
                  run_poll(t, &fallback_poll, NULL, "+$skill_a / +$skill_b +$skill_c"), "$skill_b:fallback");

    /* As text, 100 comes first. */
    register_fallback(t, "$skill_d", 100, NULL, NULL);
    register_fallback(t, "$skill_e", 95, NULL, NULL);
    expect_winner(t, "priorities are compared as numbers",
                  run_poll(t, &fallback_poll, LOW_STAGE, "+$skill_d / +$skill_e"), "$skill_e:fallback");
}

/* Registers two skills at one priority, in this order, and removes them once both have claimed. */
static const char *winner_of_tie(Case *t, const char *earlier, const char *later)
{
    register_fallback(t, earlier, MEDIUM_PRIORITY, NULL, NULL);
    register_fallback(t, later, MEDIUM_PRIORITY, NULL, NULL);
    Turn *turn = run_poll(t, &fallback_poll, NULL, text(t, "+%s / +%s", earlier, later));
    const char *winner = poll_winner(t, turn);
    given_value(t, "one of them wins", winner, J({"@regex": ":fallback$$"}));
    finish_poll(t, turn);
    deregister_fallback(t, earlier, NULL, NULL);
    deregister_fallback(t, later, NULL, NULL);
    return winner;
}

SUITE("FALLBACK-1/5/ties-are-deterministic", .needs = CORE)
{
    const char *one = winner_of_tie(t, "$skill_a", "$skill_b"),
               *other = winner_of_tie(t, "$skill_b", "$skill_a");
    expect_text(t, "the same skill wins in either order", text(t, "%s, then %s", one, other),
                text(t, "%s, then %s", one, one));
}

SUITE("FALLBACK-1/5/ties-by-id", .needs = CORE)
{
    expect_text(t, "the lesser id wins when it came last", winner_of_tie(t, "$skill_b", "$skill_a"),
                "$skill_a:fallback");
    expect_text(t, "the lesser id wins when it came first", winner_of_tie(t, "$skill_a", "$skill_b"),
                "$skill_a:fallback");
}

/* 3, 60 and 95 are high, medium and low both by the spec's guidance and in the stock plugin. */
SUITE("FALLBACK-1/5/stage-range", .needs = CORE)
{
    register_fallback(t, "$skill_high", 3, NULL, NULL);
    register_fallback(t, "$skill_medium", 60, NULL, NULL);
    register_fallback(t, "$skill_low", 95, NULL, NULL);
    given_winner(t, "the high stage takes its own skill",
                 run_poll(t, &fallback_poll, HIGH_STAGE, "+$skill_high"), "$skill_high:fallback");
    const char *session = J({"fallback_handlers": ["$skill_high", "$skill_low"]});
    expect_winner(t, "preferred skills of other stages lose",
                  run_poll(t, &fallback_poll, session, "+$skill_high +$skill_low / +$skill_medium"),
                  "$skill_medium:fallback");
    expect_winner(t, "they do not win when nobody else claims",
                  run_poll(t, &fallback_poll, session, "+$skill_high +$skill_low / -$skill_medium"),
                  NO_MATCH);
    expect_winner(t, "the high stage takes no skill from below",
                  run_poll(t, &fallback_poll, HIGH_STAGE, "+$skill_medium +$skill_low / -$skill_high"),
                  NO_MATCH);
    expect_winner(t, "the low stage takes none from above",
                  run_poll(t, &fallback_poll, LOW_STAGE, "+$skill_high +$skill_medium / +$skill_low"),
                  "$skill_low:fallback");
}

/* The bounds that the spec suggests, and those of the stock plugin. */
static const struct bounds {
    CaseInfo info;
    int priorities[4];
} bounds[] = {
    {CASE("0-to-6"), {0, 1, 5, 6}},
    {CASE("49-to-75"), {49, 50, 74, 75}},
    {CASE("89-to-100"), {89, 90, 91, 100}},
};

SUITE("FALLBACK-1/5/ranges-partition", .needs = CORE, CASES(bounds), .seconds = 1.5)
{
    const struct bounds *row = case_row(t);
    given_medium_is_asked(t);
    for (size_t i = 0; i < G_N_ELEMENTS(row->priorities); i++) {
        const char *stages = stages_asking(t, row->priorities[i]);
        expect_text(t, text(t, "one stage asks priority %d", row->priorities[i]), stages,
                    stages && !strchr(stages, ' ') ? stages : "one stage");
    }
}

SUITE("FALLBACK-1/5/unreachable-skill-logged", .needs = CORE)
{
    given_medium_is_asked(t);
    Scope *all = watch(t);
    if (stages_asking(t, -1000) && stages_asking(t, 1000000))
        absent(t, "the stages' ranges leave no priority out");
    expect(t, "a warning names the skill", all,
           "log core" J({"data": {"level": "WARNING", "line": {"@contains": "$skill"}}}));
}

SUITE("FALLBACK-1/5/only-registered-skills", .needs = CORE)
{
    fallback_poll.enlist(t, "$skill");
    const char *session = J({"fallback_handlers": ["$skill_stranger"]});
    expect_winner(t, "it loses to a registered skill",
                  run_poll(t, &fallback_poll, session, "+$skill_stranger / +$skill"), "$skill:fallback");
    expect_winner(t, "it does not win alone",
                  run_poll(t, &fallback_poll, session, "+$skill_stranger / -$skill"), NO_MATCH);
    expect_winner(t, "its decline does not stand in for a member's answer",
                  run_poll(t, &fallback_poll, session, "-$skill_stranger / +$skill"), "$skill:fallback");
}

/* The orchestrator's own filter would drop the whole match, so only the plugin can choose the next skill. */
SUITE("FALLBACK-1/5/denied-skill-removed", .needs = CORE)
{
    given_rivals(t, &fallback_poll);
    const char *session = J({"blacklisted_skills": ["$skill_a"], "fallback_handlers": ["$skill_a"]});
    expect_winner(t, "the next claimant wins",
                  run_poll(t, &fallback_poll, session, "+$skill_a / +$skill_b +$skill_c"),
                  "$skill_b:fallback");
}

/* Alone, since a plugin that keeps one registry for all sessions would find other cases' skills. */
SUITE("FALLBACK-1/5/empty-pool", .needs = CORE, .alone = true)
{
    given_medium_is_asked(t);
    Turn *denied = say_to(t, &fallback_poll, J({"blacklisted_skills": ["$skill"]}));
    expect_winner(t, "a pool emptied by policy gives no match", denied, NO_MATCH);
    expect_none(t, "a pool emptied by policy is not pinged", denied, any_ping(t, &fallback_poll));

    Turn *ranged = say_to(t, &fallback_poll, HIGH_STAGE);
    expect_winner(t, "a pool emptied by the range gives no match", ranged, NO_MATCH);
    expect_none(t, "a pool emptied by the range is not pinged", ranged, any_ping(t, &fallback_poll));

    deregister_fallback(t, "$skill", NULL, NULL);
    Turn *empty = say_to(t, &fallback_poll, NULL);
    expect_winner(t, "an empty registry gives no match", empty, NO_MATCH);
    expect_none(t, "an empty registry is not pinged", empty, any_ping(t, &fallback_poll));
}
