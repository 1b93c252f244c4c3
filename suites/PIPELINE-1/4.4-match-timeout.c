#include "PIPELINE-1/rounds.h"

#include <string.h>

/* Holds the call of `short-timeout` until core has moved on; `second` is then still to be answered. */
static Turn *hold_past_timeout(Case *t, Call **late)
{
    Turn *control = say(t, "$word", J({"session_id": "$session_control", "pipeline": ["short-timeout"]}));
    claim(t, given_call(t, "short-timeout.match"), "$skill:slow");
    guard_timing(t, opened_at(control), SHORT_MATCH_SECONDS);
    given(t, "a timely claim is dispatched", control, "$skill:slow");

    Turn *turn = say(t, "$word", J({"pipeline": ["short-timeout", "second"]}));
    *late = given_call(t, "short-timeout.match");
    return turn;
}

SUITE("PIPELINE-1/4.4/match-is-bounded", .profile = &unusual_deployment)
{
    Call *late;
    Turn *turn = hold_past_timeout(t, &late);
    Call *next = expect_call(t, "core gives up on the call", "second.match");
    if (!next->frame->missing)
        expect_text(t, "it waits out the bound first",
                    sooner_or_later(next->frame->at - opened_at(turn), SHORT_MATCH_SECONDS), "later");
}

/* PIPELINE-1 cannot end until ten seconds after this stack is up, so it loads as little as it can. */
static const Profile with_stock_timeout = {
    .name = "stock-timeout",
    .needs = CORE,
    .denies =
        "first tiered ovos-adapt-pipeline-plugin ovos-padacioso-pipeline-plugin ovos-stop-pipeline-plugin "
        "ovos-common-query-pipeline-plugin ovos-converse-pipeline-plugin ovos-fallback-pipeline-plugin",
    .setup.config = J({"intents": {"stock-timeout": {"puppet": "stock-timeout"}}}),
    .setup.puppets = J({"opm.pipeline": {"stock-timeout": "conform_pipeline:Pipeline"}}),
};

SUITE("PIPELINE-1/4.4/ten-second-default", .profile = &with_stock_timeout, .seconds = 10)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["stock-timeout", "second"]}));
    Call *held = given_call(t, "stock-timeout.match");
    allow_seconds(t, 11);
    const Frame *next = expect_call(t, "core gives up on the call", "second.match")->frame;
    if (next->missing)
        return;
    expect_text(t, "not before 10 s", sooner_or_later(next->at - opened_at(turn), 10), "later");
    expect_text(t, "soon after 10 s", sooner_or_later(next->at - held->frame->at, 12), "sooner");
}

SUITE("PIPELINE-1/4.4/timeout-is-a-decline", .profile = &unusual_deployment, .alone = true)
{
    Scope *everything = watch_stack(t);
    Call *late;
    Turn *turn = hold_past_timeout(t, &late);
    expect_next_plugin_wins(t, turn);
    expect(t, "the timeout is logged", everything, core_warns(t, "short-timeout"));
}

SUITE("PIPELINE-1/4.4/timed-out-mutation-discarded", .profile = &unusual_deployment)
{
    Call *late;
    Turn *turn = hold_past_timeout(t, &late);
    Call *next = given_call(t, "second.match");
    /* Made while the round is still open, so that no race decides whether it could arrive in time. */
    run_python(t, late, PY(session.persona_id = $id));
    claim(t, next, "$skill2:next");
    expect_match(t, "the dispatch has the inbound session",
                 given(t, "the next claim is dispatched", turn, "$skill2:next"),
                 J({"context": {"session": {"persona_id": {"@not": "$id"}}}}));
}

static const struct lateness {
    CaseInfo info;
    bool before_the_next_answer, next_declines;
} latenesses[] = {
    {CASE("while-the-next-plugin-thinks"), true, false},
    {CASE("after-the-next-dispatch"), false, false},
    {CASE("after-the-turn-went-unmatched"), false, true},
};

SUITE("PIPELINE-1/4.4/late-match-ignored", .profile = &unusual_deployment, CASES(latenesses))
{
    const struct lateness *row = case_row(t);
    bool early = row->before_the_next_answer;
    Call *late;
    Turn *turn = hold_past_timeout(t, &late);
    Call *next = given_call(t, "second.match");
    if (row->next_declines) {
        dismiss(t, next);
        given_unmatched(t, turn);
    } else if (!early) {
        claim(t, next, "$skill2:next");
        given(t, "the next claim is dispatched", turn, "$skill2:next");
    }
    claim_with(t, late, "$skill:slow", edited_session(t, late, J({"persona_id": "$id"})));
    let_stack_react(t); /* the late claim gets its chance before the next one */
    if (early)
        claim(t, next, "$skill2:next");
    finish_turn(t, turn);

    if (row->next_declines)
        expect_none(t, "nothing is dispatched", turn, "*:*|" MATCHED);
    else
        expect_sequence(t, "only the next plugin's claim is dispatched", turn, "*:*", "$skill2:next");
    expect_none(t, "its session is not committed", turn,
                "*" J({"context": {"session": {"persona_id": "$id"}}}));
    expect_count(t, "the round is not entered again", turn, "call *.match", 2);
    expect_one(t, "one end marker", turn, END_MARKER);
}

static bool names_duration(const char *line, double least, double most)
{
    const char *message = g_strrstr(line, " - ") ?: line;
    for (const char *at = message; (at = strpbrk(at, G_CSET_DIGITS));) {
        double number = g_ascii_strtod(at, (char **)&at);
        if ((number >= least && number <= most) || (number >= least * 1000 && number <= most * 1000))
            return true;
    }
    return false;
}

SUITE("PIPELINE-1/4.4/duration-surfaced", .profile = &unusual_deployment, .alone = true)
{
    /* No format is given, so any line or frame will do that speaks of a duration and has this one in it. */
    const double held = 0.7;
    Scope *everything = watch_stack(t);
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *match = given_call(t, "first.match");
    let_time_pass(t, held);
    dismiss(t, match);
    given_unmatched(t, turn);
    let_stack_finish(t);

    bool surfaced = false;
    const char *selectors[] = {"log core", "*metric* from core"};
    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++) {
        EACH_FRAME (frame, all_frames(t, everything, selectors[i])) {
            const char *said = dump(t, frame->data);
            surfaced |= g_regex_match_simple("took|duration|elapsed|latency", said, G_REGEX_CASELESS, 0) &&
                        names_duration(said, held, frame->at - opened_at(turn));
        }
    }
    expect_text(t, "the time spent matching is reported", surfaced ? "reported" : "missing", "reported");
}
