#include "CONVERSE-1/converse.h"
#include "support/carrier.h"

/* Two, since pruning a list while walking it skips the second. */
#define WITH_STALE_TAIL "$skill $skill_old" ANCIENT " $skill_stale" ANCIENT

/* The ids that the stack lists for this session, in either dialect, parted by spaces. */
static const char *listed_as_active(Case *t, const char *session)
{
    Scope *asked = emit(t, ACTIVE_LIST, NULL, nested(t, "session", session));
    Scope *legacy = emit(t, "intent.service.active_skills.get", NULL, nested(t, "session", session));
    if (first_frame(t, asked, ACTIVE_LIST ".response")->missing) {
        const Frame *reply = await_frame(t, legacy, "intent.service.active_skills.reply");
        if (!reply->missing && first_frame(t, asked, ACTIVE_LIST ".response")->missing) {
            via_legacy(t);
            return handler_ids(t, json_at(reply->data, "skills"));
        }
    }
    const Frame *list = given(t, "the active list is answered", asked, ACTIVE_LIST ".response");
    return handler_ids(t, json_at(list->data, "converse_handlers"));
}

SUITE("CONVERSE-1/3.2/entries-age-out", .needs = CORE)
{
    given_winner(
        t, "a young entry can claim",
        run_poll(t, &converse_poll, recent_skills(t, "$skill $skill_stale"), "+$skill_stale -$skill"),
        "$skill_stale:converse");
    expect_winner(t, "an entry a week old cannot",
                  run_poll(t, &converse_poll, recent_skills(t, WITH_STALE_TAIL), "+$skill_stale / -$skill"),
                  NO_MATCH);
    expect_winner(t, "nor can a lone one that is past the recommended ten minutes",
                  run_or_skip_poll(t, &converse_poll, recent_skills(t, "$skill_stale=630"), "+$skill_stale"),
                  NO_MATCH);
}

SUITE("CONVERSE-1/3.2/pruned-at-both-boundaries", .needs = CORE)
{
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, WITH_STALE_TAIL));
    cast_votes(t, poll, "-$skill_stale +$skill");
    const Frame *dispatch = given_winner(t, "the young entry claims", poll->turn, "$skill:converse");
    expect_listed(t, "after the poll only the young entry is left", dispatch, "converse_handlers", "$skill");
    /* A skill reads this list to learn whether it is being asked. */
    expect_listed(t, "the ping already has the pruned list", poll->ping, "converse_handlers", "$skill");

    expect_text(t, "the active list has only the young entry",
                listed_as_active(t, recent_skills(t, WITH_STALE_TAIL)), "$skill");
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

/* The default session is the only one whose list the orchestrator holds. */
SUITE("CONVERSE-1/3.2/deregistration-removes", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    const char *on_device = J({"session_id": "default"});
    Turn *turn;
    dispatch_to(t, &turn, "$skill_gone:go", on_device);
    finish_turn(t, turn);
    dispatch_to(t, &turn, "$skill:go", on_device);
    given_match(t, "the default session keeps both skills", finish_turn(t, turn),
                J({"context": {"session": {"converse_handlers": [{"skill_id": "$skill"},
                                                                 {"skill_id": "$skill_gone"}]}}}));

    emit(t, "ovos.skill.deregister", J({"skill_id": "$skill_gone"}),
         J({"skill_id": "$skill_gone", "session": "@absent"}));
    emit(t, "ovos.skill.deregister", J({"skill_id": "$skill"}), J({"skill_id": "$skill"}));
    expect_listed(t, "only the one deregistered in this session is gone",
                  given_unmatched(t, say(t, "$word", on_device)), "converse_handlers", "$skill");
}
