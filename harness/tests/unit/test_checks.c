/* The judge's checks, and its guards against a suite that proves nothing. */
#include "tests/support/written.h"

#define ANSWER J({"type": "answer", "data": {"n": 1, "who": "$session"}, "context": {"conform_tag": "$tag"}})

static Scope *ask_and_be_answered(Case *t)
{
    Scope *asked = ask(t);
    core_says(t, ANSWER);
    given(t, "it is answered", asked, "answer");
    return asked;
}

static void all_hold(Case *t)
{
    Scope *asked = ask_and_be_answered(t);
    core_says(t, J({"type": "refusal", "context": {"conform_tag": "another-case"}}));
    const Frame *done = core_says(t, J({"type": "done", "context": {"conform_tag": "$tag"}}));
    const Frame *answer = expect_one(t, "one", asked, "answer from core");
    expect_match(t, "fields", answer, J({"data": {"n": 1.0, "who": "$session"}}));
    expect_order(t, "order", answer, done);
    expect_none_before(t, "not before", asked, "done", answer);
    expect_sequence(t, "sequence", asked, "*", "answer done");
    expect_none(t, "neither another case's frame nor an echo", asked, "refusal|ask");
}

static void all_fail(Case *t)
{
    Scope *asked = ask_and_be_answered(t);
    const Frame *second = core_says(t, ANSWER), *first = expect_one(t, "a", asked, "answer");
    expect_match(t, "b", first, J({"data": {"who": "nobody"}}));
    expect_order(t, "c", second, first);
    expect_none_yet(t, "d", asked, "answer");
    expect_match(t, "e", expect(t, "f", asked, "done"), J({"data": "@absent"}));
}

static void checks_hold_and_fail_on_what_is_written(void **state)
{
    assert_attempt(*state, all_hold, ATTEMPT_DONE, STATUS_JUDGED, "all 6 held");
    assert_attempt(
        *state, all_fail, ATTEMPT_DONE, STATUS_JUDGED,
        "\"a\" saw 2; \"b\" saw data.who is \"$session\"; \"c\" saw reversed; \"d\" saw too early; "
        "\"e\" saw missing; \"f\" saw missing");
}

static void no_expectation(Case *t)
{
    ask_and_be_answered(t);
}

static void only_absences(Case *t)
{
    expect_none(t, "no refusal", ask(t), "refusal");
    expect_text(t, "nor anything computed", NULL, NULL);
}

static void repeated_label(Case *t)
{
    Scope *asked = ask_and_be_answered(t);
    expect(t, "twice", asked, "done");
    expect_one(t, "twice", asked, "answer");
}

static void absent_with_no_control(Case *t)
{
    absent(t, "nobody asked");
}

static void mistyped_name(Case *t)
{
    expect_none(t, "no answer for the session", ask_and_be_answered(t),
                "answer" J({"data": {"who": "$session_id"}}));
}

static void mistyped_name_in_a_count(Case *t)
{
    expect_value(t, "no answer", FILLING(t, count_frames(t, ask_and_be_answered(t), "$skill.answer")).value,
                 "0");
}

static void another_cases_log(Case *t)
{
    Scope *everything = watch_stack(t);
    written(t, ENTRY_LOG, "core", J({"type": "core", "data": {"line": "it took 0.7 s"}}));
    expect(t, "it is logged", everything, "log core" J({"data": {"line": {"@contains": "took"}}}));
}

static void order_of_a_call_and_a_frame(Case *t)
{
    ask(t);
    const Frame *call = written(t, ENTRY_CALL, "core", J({"type": "puppet.method"}));
    expect_order(t, "the call comes first", call, core_says(t, ANSWER));
}

static void order_of_two_senders(Case *t)
{
    ask(t);
    const Frame *other = written(t, ENTRY_BUS, "audio", ANSWER);
    expect_order(t, "audio comes first", other, core_says(t, ANSWER));
}

static void a_suite_that_proves_nothing_is_an_error(void **state)
{
    const struct {
        void (*body)(Case *t);
        const char *reason;
    } suites[] = {{no_expectation, "has no expectation"},
                  {only_absences, "only absences"},
                  {repeated_label, "two expectations have the label"},
                  {absent_with_no_control, "absent with no control"},
                  {mistyped_name, "$session_id was never sent"},
                  {mistyped_name_in_a_count, "$skill was never sent"},
                  {another_cases_log, "must run alone"},
                  {order_of_a_call_and_a_frame, "no sure order"},
                  {order_of_two_senders, "no sure order"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++)
        assert_attempt(*state, suites[i].body, ATTEMPT_DONE, STATUS_ERROR, suites[i].reason);
}

static void violate_and_keep(Case *t)
{
    Scope *asked = ask_and_be_answered(t);
    expect_none(t, "violated", asked, "answer");
    expect_one(t, "lacking", asked, "done");
    expect_none(t, "not known to hold", asked, "refusal");
}

static void violated_then_absent(Case *t)
{
    violate_and_keep(t);
    absent(t, "it has no such feature");
}

static void violated_then_blocked(Case *t)
{
    violate_and_keep(t);
    given_text(t, "the next step", "no", "yes");
}

static void a_violation_outlasts_an_early_end(void **state)
{
    assert_attempt(*state, violated_then_absent, ATTEMPT_DONE, STATUS_ABSENT,
                   "absent; \"lacking\" saw missing; \"violated\" saw 1:");
    g_autoptr(Record) record = attempt_body(*state, violated_then_blocked).record;
    assert_string_equal(record->blocked_by->label, "the next step");
    assert_int_equal(record->findings->len, 2);
    assert_int_equal(record->held->len, 0);
}

static void frames_that_jansson_refuses(Case *t)
{
    Scope *asked = ask_and_be_answered(t);
    const char *const oddities[] = {"NaN", "1e999", "\"\\udc80\""};
    for (size_t i = 0; i < G_N_ELEMENTS(oddities); i++)
        core_says(t, text(t, J({"type": "leak", "data": {"n": %s, "who": "$session"}}), oddities[i]));
    expect_none(t, "no leak", asked, "leak" J({"data": {"who": "$session"}}));
    expect_match(t, "its fields", first_frame(t, asked, "leak"), "{}");
}

static void an_odd_frame_passes_no_absence(void **state)
{
    assert_attempt(*state, frames_that_jansson_refuses, ATTEMPT_DONE, STATUS_JUDGED,
                   "\"its fields\" saw not JSON; \"no leak\" saw 3");
}

static void expect_waits(Case *t, const char *label, const char *count)
{
    expect_value(t, label, filling_of_integer(t, t->target->stack->probes).value, count);
    t->target->stack->probes = 0;
}

static void stimuli_in_turn(Case *t)
{
    ask_and_be_answered(t);
    ask(t);
    expect_waits(t, "none after an answer", "0");
    Scope *unanswered = ask(t);
    expect_waits(t, "one before the next stimulus", "1");
    count_frames(t, unanswered, "answer");
    first_frame(t, unanswered, "answer");
    expect_waits(t, "one before two looks", "1");
    back_to_back(t, true);
    back_to_back(t, true);
    back_to_back(t, false);
    ask(t);
    Scope *last = ask(t);
    expect_waits(t, "none in a burst", "0");
    back_to_back(t, false);
    close_scope(t, last);
    expect_waits(t, "one before a scope closes", "1");
}

static void a_stimulus_with_no_answer_is_given_time(void **state)
{
    assert_attempt(*state, stimuli_in_turn, ATTEMPT_DONE, STATUS_JUDGED, "all 5 held");
}

static void absence_of_no_topic(Case *t)
{
    Scope *scope = ask(t);
    given_text(t, "it runs", "yes", "yes");
    expect_none(t, "nothing is called", scope, "call  from core");
}

static void a_selector_with_no_topic_is_refused(void **state)
{
    assert_attempt(*state, absence_of_no_topic, ATTEMPT_DONE, STATUS_ERROR, "not a selector");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_WRITTEN_STACK(checks_hold_and_fail_on_what_is_written),
        ON_A_WRITTEN_STACK(a_suite_that_proves_nothing_is_an_error),
        ON_A_WRITTEN_STACK(a_violation_outlasts_an_early_end),
        ON_A_WRITTEN_STACK(a_stimulus_with_no_answer_is_given_time),
        ON_A_WRITTEN_STACK(a_selector_with_no_topic_is_refused),
        ON_A_WRITTEN_STACK(an_odd_frame_passes_no_absence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
