#include "PIPELINE-1/rounds.h"
#include "support/registrations.h"

SUITE("PIPELINE-1/6.1/composed-after-metadata", .profile = &unusual_deployment)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *metadata = given_call(t, "metadata-a.transform");
    answer(t, metadata, PY({
        "session": dict(context["session"], pipeline=["third", "second"], blacklisted_pipelines=["third"])}));
    given_unmatched(t, turn);
    expect_sequence(t, "the rewritten session routes this turn", turn, "call *.match", "second.match");
}

static const struct rerouting {
    CaseInfo info;
    const char *edit;
} reroutings[] = {
    {CASE("another-intent"), PY(result = replace(intent, match_type="$skill:other"))},
    {CASE("another-skill"), PY(result = replace(intent, match_type="$skill2:go", skill_id=$skill2))},
    {CASE("intent-in-place"), PY(intent.match_type = "$skill:other"; result = intent)},
    {CASE("skill-in-place"),
     PY(intent.match_type = "$skill2:go"; intent.skill_id = $skill2; result = intent)},
};

SUITE("PIPELINE-1/6.1/intent-chain-keeps-the-route", .profile = &unusual_deployment, CASES(reroutings))
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    Call *transform = given_call(t, "intent-a.transform");
    const struct rerouting *row = case_row(t);
    run_python(t, transform, PY(from dataclasses import replace));
    run_python(t, transform, row->edit);
    answer(t, transform, PY(result));
    expect_sequence(t, "the plugin's choice is dispatched", turn, "*:*", "$skill:go");
}

SUITE("PIPELINE-1/6.2/chains-run-first", .profile = &unusual_deployment)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    answer(t, expect_call(t, "the utterance chain runs", "utterance-a.transform"), PY(([$word2], {})));
    given_unmatched(t, turn);
    expect_sequence(t, "both chains run before any plugin", turn,
                    "call utterance-*|metadata-*|intent-*|*.match",
                    "utterance-a.transform metadata-a.transform first.match");
    expect_match(t, "the plugin gets the chain's output", first_frame(t, turn, "call first.match"),
                 J({"data": {"utterances": ["$word2"]}}));
}

static const struct emptying {
    CaseInfo info;
    const char *output, *terminal;
} emptyings[] = {
    {CASE("emptied"), PY(([], {})), UNMATCHED},
    {CASE("emptied-and-cancelled"), PY(([], {"canceled": True, "cancel_reason": "stop_word"})), CANCELLED},
};

SUITE("PIPELINE-1/6.2/empty-list-skips-plugins", .profile = &unusual_deployment, CASES(emptyings))
{
    const struct emptying *row = case_row(t);
    given(t, "a plugin is called otherwise", say(t, "$word", J({"pipeline": ["first"]})), "call first.match");
    Turn *turn = say(t, "$word2", J({"pipeline": ["first"]}));
    answer(t, given_call(t, "utterance-a.transform" J({"data": {"utterances": ["$word2"]}})), row->output);
    expect_none(t, "no plugin is called", turn, "call first.match");
    expect_sequence(t, "the turn ends at once", turn, UNMATCHED "|" CANCELLED "|" END_MARKER,
                    text(t, "%s " END_MARKER, row->terminal));
}

SUITE("PIPELINE-1/6.2/first-match-wins", .needs = CORE, .smoke = true)
{
    always_answer(t, "third.match", match_of(t, "$skill3:go", NULL));
    Turn *turn = say(t, "$word", J({"pipeline": ["first", "second", "third"]}));
    Call *first = given_call(t, "first.match");
    let_stack_react(t); /* time for a core that asks them all at once */
    expect_none_yet(t, "a plugin waits for the one before it", turn, "call second.match");
    dismiss(t, first);
    claim(t, given_call(t, "second.match"), "$skill2:go");
    expect_sequence(t, "the first claim is dispatched", turn, "*:*", "$skill2:go");
    finish_turn(t, turn);
    expect_none(t, "no later plugin is asked", turn, "call third.match");
}

static const struct fruitless {
    CaseInfo info;
    const char *answer;
} fruitless[] = {
    {CASE("all-decline"), NULL},
    {CASE("all-filtered"), "$skill:go"},
};

SUITE("PIPELINE-1/6.2/unmatched-when-none-survives", .needs = CORE, CASES(fruitless))
{
    Turn *control;
    dispatch_to(t, &control, "$skill2:go", NULL);
    finish_turn(t, control);
    expect_none(t, "a claimed turn is not unmatched", control, in_any_dialect(t, UNMATCHED));

    const char *claimed = ((const struct fruitless *)case_row(t))->answer;
    const char *match = claimed ? match_of(t, claimed, NULL) : PY(None);
    always_answer(t, "*.match", match);
    Turn *turn = say_to_two(t, J({"blacklisted_skills": ["$skill"]}));
    Call *last = await_call(t, "second.match");
    expect_none_yet(t, "only after the last plugin", turn, UNMATCHED);
    answer(t, last, match);
    expect_one(t, "the turn is unmatched", turn, UNMATCHED);
    expect_none(t, "nothing is dispatched", turn, "*:*|" MATCHED "|" HANDLER_TRIO);
}

SUITE("PIPELINE-1/6.2/exception-is-a-decline", .needs = CORE)
{
    Turn *turn = say_to_two(t, NULL);
    answer_by_raising(t, given_call(t, "first.match"), "$id");
    expect_next_plugin_wins(t, turn);

    turn = say(t, "$word", J({"pipeline": ["tiered-high", "tiered-low"]}));
    answer_by_raising(t, given_call(t, "tiered.match_high"), "$id");
    answer_by_raising(t, expect_call(t, "so is the plugin's own next tier", "tiered.match_low"), "$id");
    expect_one(t, "when the last one raises, the turn is unmatched", turn, as_spoken(t, turn, UNMATCHED));
}

SUITE("PIPELINE-1/6.2/exception-logged", .needs = CORE)
{
    Turn *turn = say_to_two(t, NULL);
    answer_by_raising(t, given_call(t, "first.match"), "$id");
    given_unmatched(t, turn);
    expect(t, "the exception is logged", turn, "log core" J({"data": {"line": {"@contains": "$id"}}}));
}

SUITE("PIPELINE-1/6.2/circuit-breaker", .profile = &unusual_deployment, .seconds = 2)
{
    /* The threshold is the deployer's; this is beyond any that would protect a user. */
    const int most_exceptions = 20;
    bool dropped = false;
    for (int i = 0; i <= most_exceptions && !dropped; i++) {
        Turn *turn = say(t, "$word", J({"pipeline": ["faulty", "second"]}));
        Call *call = given_call(t, "faulty.match|second.match");
        dropped = g_str_equal(call->frame->type, "second.match");
        if (i == 0)
            given_match(t, "the plugin is called at first", call->frame, J({"type": "faulty.match"}));
        answer_by_raising(t, call, "$id");
        given_unmatched(t, turn);
    }
    expect_text(t, "a plugin that keeps raising is dropped",
                dropped ? "dropped" : "still called after 20 exceptions", "dropped");
}

static const struct shortfall {
    CaseInfo info;
    const char *slots, *scope; /* the session of the registration; NULL is all of them */
} shortfalls[] = {
    {CASE("none"), J({}), "$session"},
    {CASE("only-the-first"), J({"what": "a"}), "$session"},
    {CASE("only-the-last"), J({"where": "b", "when": "c"}), "$session"},
    {CASE("registered-for-all-sessions"), J({"what": "a", "when": "c"}), NULL},
};

SUITE("PIPELINE-1/6.2/required-slots-backstop", .needs = CORE, CASES(shortfalls))
{
    const struct shortfall *row = case_row(t);
    const char *definition = J({
        "samples": ["$word2 {what} $word3 {where} $word4 {when}"], "required_slots": ["what", "where"]});
    announce(t, REGISTER_TEMPLATE, "$skill:go", definition, row->scope);
    given_value(t, "the registration is listed", await_manifest(t, "go"), J({"@has": {"intent_name": "go"}}));

    Turn *whole = say_to_two(t, NULL);
    claim_with(t, given_call(t, "first.match"), "$skill:go", J({"match_data": {"what": "0", "where": "b"}}));
    expect_one(t, "a match with every required slot is dispatched", whole, "$skill:go");

    Turn *turn = say_to_two(t, NULL);
    claim_with(t, given_call(t, "first.match"), "$skill:go", nested(t, "match_data", row->slots));
    expect_next_plugin_wins(t, turn);
}

SUITE("PIPELINE-1/6.2/unregistered-match-passes", .needs = CORE)
{
    const char *definition = J({"samples": ["$word2 {what}"], "required_slots": ["what"]});
    announce(t, REGISTER_TEMPLATE, "$skill:elsewhere", definition, "$session2");
    announce(t, REGISTER_TEMPLATE, "$skill:go", definition, "$session");
    given_value(t, "the registration is listed", await_manifest(t, "go"), J({"@has": {"intent_name": "go"}}));
    static const char *const claims[][2] = {
        {"a plugin's own intent", "first:go"},
        {"a reserved name of that skill", "$skill:stop"},
        {"an intent that the skill never registered", "$skill:go_on"},
        {"one that it registered for another session", "$skill:elsewhere"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
        Turn *turn = say_to_two(t, NULL);
        claim(t, given_call(t, "first.match"), claims[i][1]);
        expect_one(t, claims[i][0], turn, claims[i][1]);
        finish_turn(t, turn);
    }
}

static const struct tampering {
    CaseInfo info;
    const char *expression, *answer;
} tamperings[] = {
    {CASE("after-a-filtered-claim"), NULL, "$skill:go"},
    {CASE("after-an-edit-in-place"), PY(utterances.append($word2)), NULL},
};

SUITE("PIPELINE-1/6.3/plugins-see-the-same", .needs = CORE, CASES(tamperings))
{
    const struct tampering *row = case_row(t);
    say_to_two(t, J({"blacklisted_skills": ["$skill"]}));
    Call *first = given_call(t, "first.match");
    if (row->expression)
        run_python(t, first, row->expression);
    answer(t, first,
           row->answer ? match_of(t, row->answer, J({"match_data": {"what": "$word3"}})) : PY(None));
    expect_value(t, "the next plugin gets what the first got", given_call(t, "second.match")->args,
                 fill(t, J({"@exact": $1}), first->args));
}

SUITE("PIPELINE-1/6.5/blocked-handler-not-timed-out", .needs = CORE, .seconds = 2)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    given_unmatched(t, say(t, "$word2", J({"pipeline": ["second"]})));
    let_time_pass(t, 2);
    expect_none_yet(t, "the turn stays open while its handler blocks", turn,
                    HANDLER_COMPLETE "|" HANDLER_ERROR "|" END_MARKER);
    complete_handler(t, dispatch, NULL);
    expect_sequence(t, "it then ends as completed", turn, HANDLER_COMPLETE "|" HANDLER_ERROR "|" END_MARKER,
                    HANDLER_COMPLETE " " END_MARKER);
}

static const struct nesting {
    CaseInfo info;
    const char *session, *inner;
} nestings[] = {
    {CASE("same-session"), NULL, "$skill:response"},
    {CASE("same-intent"), NULL, "$skill:go"},
    {CASE("another-session"), J({"session_id": "$session2"}), "$skill2:go"},
};

SUITE("PIPELINE-1/6.5/entries-accepted-during-a-handler", .needs = CORE, CASES(nestings))
{
    const struct nesting *row = case_row(t);
    Turn *outer;
    const Frame *outer_dispatch = dispatch_to(t, &outer, "$skill:go", NULL);
    Turn *inner = say(t, "$word2", merged(t, J({"pipeline": ["second"]}), row->session));
    claim(t, expect_call(t, "the inner entry is matched", "second.match"), row->inner);
    complete_handler(t, expect_one(t, "the inner claim is dispatched", inner, row->inner), NULL);
    expect_one(t, "the inner turn has its own end marker", inner, END_MARKER);

    let_stack_react(t); /* core may go on to end the outer turn too */
    expect_none_yet(t, "the outer turn is still open", outer, END_MARKER);
    complete_handler(t, outer_dispatch, NULL);
    expect_one(t, "the outer turn has its own end marker", outer, END_MARKER);
}

SUITE("PIPELINE-1/6.5/bus-served-during-match", .needs = CORE, .turns = 2)
{
    Scope *all = watch(t);
    say(t, "$word", J({"pipeline": ["first"]}));
    Call *match = given_call(t, "first.match");
    /* As a polling plugin does: subscribe, ask, and stay inside `match` until the answer is delivered. */
    run_python(t, match, PY(self.bus.once("$id.pong", handler("first.pong"));
                            self.bus.emit(message.forward("$id.ping"))));
    reply_to(t, expect(t, "the plugin's question goes out", all, "$id.ping"), "$id.pong", NULL, NULL);
    dismiss(t, expect_call(t, "its answer is delivered during the call", "first.pong"));

    Turn *other = say(t, "$word2", J({"session_id": "$session2", "pipeline": ["second"]}));
    expect(t, "another turn runs to its end meanwhile", other, END_MARKER);
}
