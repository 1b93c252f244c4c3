/* What makes the judge discard an attempt, and what does not. */
#include "tests/support/written.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void passes(Case *t)
{
    Scope *asked = ask(t);
    core_says(t, J({"type": "answer", "context": {"conform_tag": "$tag"}}));
    expect(t, "it is answered", asked, "answer");
}

static void strike(Case *t)
{
    transcript_note(t->transcript, ENTRY_RACE, "core", "the-race", NULL, NULL);
}

static void passes_beside_a_race(Case *t)
{
    strike(t);
    passes(t);
}

static void fails_beside_a_race(Case *t)
{
    strike(t);
    expect(t, "it is answered", ask(t), "answer");
}

static void fails_beside_a_lookalike(Case *t)
{
    written(t, ENTRY_LOG, "core",
            J({"type": "core", "data": {"line": "in is_mirror: changed size during iteration"}}));
    expect(t, "it is answered", ask(t), "answer");
}

static void a_known_race_voids_a_pass_as_it_does_a_failure(void **state)
{
    Attempt attempt = attempt_body(*state, passes_beside_a_race);
    g_autoptr(Record) record = attempt.record;
    assert_true(attempt.end == ATTEMPT_VOID && record->status == STATUS_ERROR && record->voided->len == 1);
    const Voided *cause = record->voided->pdata[0];
    assert_string_equal(cause->gap, "the-race");
    assert_string_equal(cause->sender, "core");
    assert_string_equal(cause->showed, "judged; all 1 held");
    assert_attempt(*state, fails_beside_a_race, ATTEMPT_VOID, STATUS_ERROR, "a known race struck in core");
    assert_attempt(*state, passes, ATTEMPT_DONE, STATUS_JUDGED, "all 1 held");
    assert_attempt(*state, fails_beside_a_lookalike, ATTEMPT_DONE, STATUS_JUDGED, "saw missing");
}

static void a_step_in_time(Case *t)
{
    guard_timing(t, now(), 1000);
    passes(t);
}

static void a_step_that_took_long(Case *t)
{
    guard_timing(t, now() - 1000, 400);
    passes(t);
}

static void a_long_step_in_company(Case *t)
{
    record_free(attempt_body(t->target->stack, passes).record);
    a_step_that_took_long(t);
}

static void only_the_machines_own_lateness_voids_a_late_step(void **state)
{
    Stack *stack = *state;
    assert_attempt(stack, a_step_that_took_long, ATTEMPT_DONE, STATUS_BLOCKED, "the stack keeps up");
    stack->machine_lateness = 0.5;
    assert_attempt(stack, a_step_that_took_long, ATTEMPT_DONE, STATUS_BLOCKED, "the stack keeps up");
    assert_attempt(stack, a_long_step_in_company, ATTEMPT_CROWDED, STATUS_JUDGED, "all 1 held");
    stack->machine_lateness = 0.7;
    assert_attempt(stack, a_step_that_took_long, ATTEMPT_VOID, STATUS_ERROR, "the machine was late");
    assert_attempt(stack, a_step_in_time, ATTEMPT_DONE, STATUS_JUDGED, "all 1 held");
}

static void hang(Case *t, G_GNUC_UNUSED void *data)
{
    t->target->stack->hangs = true;
}

static void an_absence_on_a_hung_stack(Case *t)
{
    passes(t);
    hang(t, NULL);
    expect_none(t, "no refusal", ask(t), "refusal");
}

static void hangs_in_teardown(Case *t)
{
    defer(t, hang, NULL);
    passes(t);
}

static const char *find_by_hanging(Case *t)
{
    hang(t, NULL);
    let_stack_react(t);
    return "an answer";
}

static void hangs_in_an_inquiry(Case *t)
{
    once(t, "a question", find_by_hanging);
    passes(t);
}

static void a_hang_interrupts_the_case_wherever_it_comes(void **state)
{
    Stack *stack = *state;
    void (*const bodies[])(Case *) = {an_absence_on_a_hung_stack, hangs_in_teardown, hangs_in_an_inquiry};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        stack->hangs = false;
        stack->trouble = NULL;
        assert_attempt(stack, bodies[i], ATTEMPT_INTERRUPTED, STATUS_ERROR, "core stopped answering");
    }
}

static void passes_without_its_link(Case *t)
{
    transcript_note(t->transcript, ENTRY_LINK, HARNESS_SENDER, "closed", NULL, NULL);
    passes(t);
}

static void a_lost_link_is_trouble(void **state)
{
    assert_attempt(*state, passes_without_its_link, ATTEMPT_INTERRUPTED, STATUS_ERROR, "the link was lost");
}

static void passes_after_a_broken_answer(Case *t)
{
    const char *call = expand(t, J({"type": "first.match", "data": {"who": "$session"}})),
               *report = J({"type": "broken", "data": {"text": "no such class"}});
    transcript_append(t->transcript, ENTRY_VALUE, "core", report, strlen(report),
                      transcript_append(t->transcript, ENTRY_CALL, "core", call, strlen(call), NULL));
    passes(t);
}

static void a_broken_answer_is_an_error(void **state)
{
    assert_attempt(*state, passes_after_a_broken_answer, ATTEMPT_DONE, STATUS_ERROR,
                   "first.match could not build its answer: no such class");
}

static int inquiries;

static const char *find_at_the_third_time(Case *t)
{
    if (++inquiries == 1)
        strike(t);
    given_text(t, "the stack tells", inquiries != 2 ? "yes" : "no", "yes");
    return inquiries == 3 ? "right" : "wrong";
}

static void asks(Case *t)
{
    const char *answer = once(t, "another question", find_at_the_third_time);
    passes(t);
    expect_text(t, "the answer", answer, "right");
}

static void an_inquiry_shares_its_fate_and_keeps_only_a_sound_answer(void **state)
{
    assert_attempt(*state, asks, ATTEMPT_VOID, STATUS_ERROR, "a known race struck");
    assert_attempt(*state, asks, ATTEMPT_DONE, STATUS_BLOCKED, "the stack tells");
    assert_attempt(*state, asks, ATTEMPT_DONE, STATUS_JUDGED, "all 2 held");
    assert_attempt(*state, asks, ATTEMPT_DONE, STATUS_JUDGED, "all 2 held");
}

#define LONG_ORDER ((size_t)4 << 20)

/* The puppet reads nothing until the order has been given, on this same thread. */
static void orders_a_puppet_that_lags(Case *t)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/puppets.sock", t->target->home);
    int puppet = socket(AF_UNIX, SOCK_STREAM, 0);
    const char *report = text(t, "{\"type\": \"slow.read\", \"data\": \"%s\"}\n", t->nonce);
    assert_int_equal(connect(puppet, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(puppet, report, strlen(report)), strlen(report));
    allow_seconds(t, 6000);
    Call *call = expect_call(t, "it calls", "slow.read");
    json_auto_t *long_text = json_string(memset(allocate(t, LONG_ORDER + 1), 'x', LONG_ORDER));
    let(t, "long", long_text);
    start_python(t, call, "$long");
    FILE *orders = fdopen(puppet, "r");
    json_auto_t *order = json_loadf(orders, JSON_DISABLE_EOF_CHECK, NULL);
    fclose(orders);
    assert_int_equal(json_string_length(json_array_get(json_at(order, "values"), 0)), LONG_ORDER);
}

static void a_long_order_neither_blocks_nor_is_cut(void **state)
{
    assert_attempt(*state, orders_a_puppet_that_lags, ATTEMPT_DONE, STATUS_JUDGED, "all 1 held");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_WRITTEN_STACK(a_known_race_voids_a_pass_as_it_does_a_failure),
        ON_A_WRITTEN_STACK(only_the_machines_own_lateness_voids_a_late_step),
        ON_A_WRITTEN_STACK(a_hang_interrupts_the_case_wherever_it_comes),
        ON_A_WRITTEN_STACK(a_lost_link_is_trouble),
        ON_A_WRITTEN_STACK(a_broken_answer_is_an_error),
        ON_A_WRITTEN_STACK(an_inquiry_shares_its_fate_and_keeps_only_a_sound_answer),
        ON_A_WRITTEN_STACK(a_long_order_neither_blocks_nor_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
