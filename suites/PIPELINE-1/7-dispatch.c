#include "PIPELINE-1/rounds.h"
#include "support/fallback.h"
#include "support/reserved.h"
#include "support/skill.h"

static const struct owner {
    CaseInfo info;
    const char *skill, *intent;
} owners[] = {
    {CASE("skill"), "$skill", "go"},
    {CASE("dotted-and-capital"), "$skill.Example", "Go.On_2"},
    {CASE("the-plugin-itself"), "second", "own"},
};

/* A claim by the second plugin of the list, so that a stamp taken from the list's head is wrong. */
static const Frame *dispatch_for_owner(Case *t, Turn **turn)
{
    const struct owner *owner = case_row(t);
    let(t, "owner", expand(t, owner->skill));
    let(t, "intent", owner->intent);
    *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), J({
        "skill_id": "$skill_stale", "pipeline_id": "stale", "session": {"pipeline": ["first", "second"]}}));
    claim(t, given_call(t, "second.match"), "$owner:$intent");
    return given(t, "the claim is dispatched", *turn, "*:*");
}

SUITE("PIPELINE-1/7/dispatch-topic", .needs = CORE, CASES(owners))
{
    Turn *turn;
    dispatch_for_owner(t, &turn);
    finish_turn(t, turn);
    expect_sequence(t, "one dispatch, on SKILL:INTENT", turn, "*:*", "$owner:$intent");
}

SUITE("PIPELINE-1/7.1/skill-id-stamped", .needs = CORE, CASES(owners))
{
    Turn *turn;
    expect_match(t, "the context names the handler's owner", dispatch_for_owner(t, &turn),
                 J({"context": {"skill_id": "$owner"}}));
}

SUITE("PIPELINE-1/7.1/pipeline-id-stamped", .needs = CORE, CASES(owners))
{
    Turn *turn;
    expect_match(t, "the context names the plugin", dispatch_for_owner(t, &turn),
                 J({"context": {"pipeline_id": "second"}}));

    Turn *tiered = say(t, "$word", J({"pipeline": ["tiered-high"]}));
    claim(t, given_call(t, "tiered.match_high"), "$skill:tiered");
    expect_match(t, "and not its tier", given(t, "a tier's claim is dispatched", tiered, "$skill:tiered"),
                 J({"context": {"pipeline_id": "tiered"}}));
    if (case_row(t) != &owners[0])
        return;
    /* A deployment need not know the older alias. */
    Turn *round = run_or_skip_poll(
        t, &stop_poll, with_stages(t, recent_skills(t, "$skill2"), "stop_high " STOP_PLUGIN "-high"),
        "+$skill2");
    expect_match(t, "nor an alias of a real plugin",
                 given_winner(t, "a stop is dispatched", round, "$skill2:stop"),
                 J({"context": {"pipeline_id": "ovos-stop-pipeline-plugin"}}));
}

SUITE("PIPELINE-1/7.1/dispatch-routing", .needs = CORE)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), J({
        "source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"], "site_id": "$id"}}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_match(t, "it goes back to the emitter", dispatch,
                 J({"context": {"source": "$peer2", "destination": "$peer"}}));
    expect_match(t, "it has the entry's session", dispatch,
                 J({"context": {"session": {"session_id": "$session", "site_id": "$id"}}}));

    turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                    J({"source": "$peer", "session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill:other");
    expect_match(t, "an entry that was broadcast is answered to its emitter too",
                 given(t, "that claim is dispatched", turn, "$skill:other"),
                 J({"context": {"destination": "$peer"}}));
}

SUITE("PIPELINE-1/7.1/dispatch-payload", .profile = &unusual_deployment)
{
    Turn *turn = say_with(t, J({"utterances": ["$word", "$word2"], "lang": "de-DE"}),
                          J({"session": {"pipeline": ["first"]}}));
    claim_with(t, given_call(t, "first.match"), "$skill:go",
               J({"utterance": "$word2", "match_data": {"what": "$word3"}}));
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_match(t, "it has the language and the winning candidate", dispatch,
                 J({"data": {"lang": "de-DE", "utterance": "$word2"}}));
    expect_match(t, "it has the slots", dispatch, J({"data": {"slots": {"@exact": {"what": "$word3"}}}}));
    expect_value(t, "it has them in some form", json_at(dispatch->data, "slots") ?: dispatch->data,
                 J({"what": "$word3"}));
    expect_match(t, "it does not repeat the topic", dispatch,
                 J({"data": {"skill_id": "@absent", "intent_name": "@absent"}}));
}

/* $skill2 and then $skill were activated some seconds ago. */
static const char *two_active_handlers(Case *t)
{
    let(t, "then", (long)unix_time() - 5);
    let(t, "earlier", (long)unix_time() - 9);
    return J({"active_handlers": [{"skill_id": "$skill2", "activated_at": "$then"},
                                  {"skill_id": "$skill", "activated_at": "$earlier"}]});
}

static void expect_active_handlers(Case *t, const Frame *dispatch, double since, const char *handlers)
{
    let(t, "fresh", parse(t, fill(t, J({"@between": [$1, $2]}), since - 1, unix_time() + 1)));
    expect_match(t, "the list of active handlers", dispatch,
                 nested(t, "context.session.active_handlers", handlers));
}

static const struct push {
    CaseInfo info;
    const char *topic, *update, *handlers; /* with no topic, the real fallback plugin picks $skill */
} pushes[] = {
    {CASE("newcomer"), "$skill3:go", NULL,
     J([{"skill_id": "$skill3", "activated_at": "$fresh"}, {"skill_id": "$skill2", "activated_at": "$then"},
        {"skill_id": "$skill", "activated_at": "$earlier"}])},
    {CASE("already-listed"), "$skill:go", NULL,
     J([{"skill_id": "$skill", "activated_at": "$fresh"}, {"skill_id": "$skill2", "activated_at": "$then"}])},
    {CASE("after-an-updated-session"), "$skill3:go", J({"active_handlers": [], "active_skills": []}),
     J([{"skill_id": "$skill3", "activated_at": "$fresh"}])},
    {CASE("fallback-plugin"), NULL, NULL,
     J([{"skill_id": "$skill", "activated_at": "$fresh"}, {"skill_id": "$skill2", "activated_at": "$then"}])},
};

static const Frame *pushing_dispatch(Case *t, const struct push *push)
{
    if (!push->topic) {
        fallback_poll.enlist(t, "$skill");
        Turn *round = run_poll(t, &fallback_poll, two_active_handlers(t), "+$skill");
        return given_winner(t, "the claim is dispatched", round, "$skill:fallback");
    }
    Turn *turn = say_to_two(t, two_active_handlers(t));
    Call *match = given_call(t, "first.match");
    claim_with(t, match, push->topic, push->update ? edited_session(t, match, push->update) : NULL);
    return given(t, "the claim is dispatched", turn, push->topic);
}

SUITE("PIPELINE-1/7.1/active-handler-pushed", .needs = CORE, CASES(pushes))
{
    const struct push *push = case_row(t);
    double since = unix_time();
    expect_active_handlers(t, pushing_dispatch(t, push), since, push->handlers);
}

static const struct name {
    CaseInfo info;
    bool pushes;
} names[] = {
    {CASE("converse"), false},  {CASE("response"), false},     {CASE("stop"), false},
    {CASE("fallback"), true},   {CASE("common_query"), false}, {CASE("global_stop"), true},
    {CASE("stop_music"), true},
};

/* The claim is a puppet's, so only the intent's name can decide. */
SUITE("PIPELINE-1/7.1/push-suppressed-by-name", .needs = CORE, CASES(names))
{
    const struct name *name = case_row(t);
    double since = unix_time();
    Turn *turn;
    const Frame *dispatch =
        dispatch_to(t, &turn, text(t, "$skill:%s", name->info.name), two_active_handlers(t));
    expect_active_handlers(t, dispatch, since,
                           name->pushes ? pushes[1].handlers
                                        : J([{"skill_id": "$skill2", "activated_at": "$then"},
                                             {"skill_id": "$skill", "activated_at": "$earlier"}]));

    dispatch = dispatch_to(t, &turn, text(t, "$skill3:%s", name->info.name), two_active_handlers(t));
    expect_listed(t, "the same goes for a skill that was not active", dispatch, "active_handlers",
                  name->pushes ? "$skill3 $skill2 $skill" : "$skill2 $skill");
}

static const struct recency {
    CaseInfo info;
    const char *active, *target, *loser;
} recencies[] = {
    {CASE("newest-at-the-tail"), "$skill=9 $skill2=3", "$skill2", "$skill"},
    {CASE("newest-at-the-head"), "$skill=3 $skill2=9", "$skill", "$skill2"},
    {CASE("tie"), "$skill=5 $skill2=5", "$skill", "$skill2"},
    {CASE("tie-the-other-way"), "$skill2=5 $skill=5", "$skill2", "$skill"},
    {CASE("a-millisecond-apart"), "$skill=5.001 $skill2=5", "$skill2", "$skill"},
};

/* The stop plugin is the consumer that the spec names. Both skills are willing, and the loser says so first.
 */
SUITE("PIPELINE-1/7.1/recency-order", .needs = CORE, CASES(recencies))
{
    const struct recency *row = case_row(t);
    Turn *turn = run_poll(t, &stop_poll, handler_list(t, "active_handlers", row->active),
                          text(t, "+%s +%s", row->loser, row->target));
    expect_winner(t, "the most recent skill is stopped", turn, text(t, "%s:stop", row->target));
    expect_none(t, "the other is not", turn, text(t, "%s:stop", row->loser));
}

SUITE("PIPELINE-1/7.2/foreign-dispatch-not-run", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    const char *payload = J({"lang": "en-US", "utterance": "$word2", "slots": {}});
    Turn *control;
    dispatch_to(t, &control, "$skill:go", NULL);
    dismiss(t, given_call(t, "$skill.go"));

    expect_none(t, "not for another skill's intent of that name",
                emit(t, "$skill2:go", payload, J({"skill_id": "$skill2"})), "call $skill.go");
    expect_none(t, "not for another intent of its own",
                emit(t, "$skill:go_on", payload, J({"skill_id": "$skill"})), "call $skill.go");
}

static const CaseInfo reserved_names[] = {
    CASE("converse"), CASE("response"), CASE("stop"), CASE("fallback"), CASE("common_query"),
};

SUITE("PIPELINE-1/7.3/reserved-name-not-indexed", .needs = CORE, CASES(reserved_names))
{
    const char *reserved = ((const CaseInfo *)case_row(t))->name;
    let(t, "reserved", reserved);
    const char *warning = core_warns(t, "$skill.*$reserved|$reserved.*$skill");
    Scope *as_template = watch(t);
    register_named(t, reserved, "template");
    register_named(t, "ordinary", "template");
    given_value(t, "an ordinary name is listed", await_manifest(t, "ordinary"),
                J({"@has": {"intent_name": "ordinary"}}));
    expect(t, "a warning names it", as_template, warning);
    let_stack_react(t); /* another listener's warning must not count for the next registration */

    Scope *as_keyword = watch(t);
    register_named(t, reserved, "keyword");
    expect(t, "a warning names it as a keyword intent too", as_keyword, warning);
    let_stack_finish(t);
    const json_t *listed = await_manifest(t, "ordinary");
    expect_value(t, "the reserved name is not", listed, J({"@not": {"@has": {"intent_name": "$reserved"}}}));
}

SUITE("PIPELINE-1/7.3/reserved-name-dispatched-as-usual", .needs = CORE, CASES(reserved_names))
{
    let(t, "reserved", ((const CaseInfo *)case_row(t))->name);
    Turn *turn =
        say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                 J({"source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill:$reserved");
    const Frame *dispatch = expect_one(t, "the claim is dispatched", turn, "$skill:$reserved");
    expect_match(t, "it is stamped", dispatch,
                 J({"context": {"skill_id": "$skill", "pipeline_id": "first"}}));
    complete_handler(t, dispatch, NULL);
    expect_sequence(t, "it has its trio", turn, HANDLER_TRIO, HANDLER_START " " HANDLER_COMPLETE);
    expect_each(t, "the trio names it", turn, HANDLER_TRIO,
                J({"data": {"skill_id": "$skill", "intent_name": "$reserved"}}));
    expect_match(t, "it is routed as a reply", dispatch,
                 J({"context": {"source": "$peer2", "destination": "$peer"}}));
    expect_one(t, "it is announced", turn, MATCHED);
    expect_one(t, "its turn ends", turn, END_MARKER);
}
