/* One attempt at a case: its body, the review of what went on around it, and its teardown. */
#include "judge/reader.h"

static void refuse_vacuous_pass(Case *t)
{
    if (!t->record->held->len && !t->record->findings->len && !t->record->parts->len &&
        t->record->status != STATUS_ABSENT)
        cannot_judge(t, "the case has no expectation");
    if (!t->has_presence && !t->record->controls->len)
        cannot_judge(t, "the case has only absences, and no control");
    /* After a finding, a suite may have had nothing to answer. */
    if (record_passes(t->record) && name_sought_but_never_sent(t))
        cannot_judge(t, "$%s was never sent, so no frame could hold it; is it mistyped?",
                     name_sought_but_never_sent(t));
}

static void run_body(Case *t, G_GNUC_UNUSED void *data)
{
    if (t->plan.warm_up)
        once(t, "is the stack warm", t->plan.warm_up);
    t->plan.suite->body(t);
    if (deferred_checks_are_open(t)) {
        turns_await_leaving(t);
        let_stack_finish(t);
    }
    judge_deferred_checks(t, false);
    refuse_vacuous_pass(t);
}

static void judge_violations(Case *t, G_GNUC_UNUSED void *data)
{
    let_stack_finish(t);
    judge_deferred_checks(t, true);
}

static void diagnose(Case *t, G_GNUC_UNUSED void *data)
{
    t->stack_rested = false;
    t->diagnose(t);
}

/* A case that breaks the stack, in its teardown too, must still be in flight when that shows. */
static void see_stack_answer(Case *t, G_GNUC_UNUSED void *data)
{
    await_probe(t, false);
}

Attempt judge_attempt(Judge *judge, const CasePlan *plan, Reader *reader)
{
    Case *t = case_new(judge, plan);
    t->ended_before = judge->ended;
    judge->begun++;
    t->reader = reader;
    case_try(t, (Step){run_body, NULL});
    if ((t->record->status == STATUS_BLOCKED || t->record->status == STATUS_ABSENT) &&
        t->deferred_checks->len)
        case_try(t, (Step){judge_violations, NULL});
    if (reader)
        reader->ended(reader, t);
    t->reader = NULL;
    if (t->diagnose && t->end != ATTEMPT_VOID && !case_try(t, (Step){diagnose, NULL}))
        t->spoiled = true;
    case_try(t, (Step){review_attempt, NULL});
    attach_evidence(t);
    t->record->seconds = (int)((clock_now() - t->started) * 1000) / 1000.0;

    /* Teardown's own checks are no part of the verdict. */
    Attempt attempt = {.end = t->end,
                       .record = t->record,
                       .first_seq = t->first_seq,
                       .end_seq = transcript_length(t->transcript)};
    g_strlcpy(attempt.nonce, t->nonce, sizeof attempt.nonce);
    t->record = record_for_case(plan->suite, plan->index);
    attempt.spoiled = !case_tear_down(t) || t->spoiled || plan->info.spoils;
    case_try(t, (Step){see_stack_answer, NULL});
    if (t->end == ATTEMPT_INTERRUPTED) {
        attempt.end = ATTEMPT_INTERRUPTED;
        record_end(attempt.record, STATUS_ERROR, t->record->reason);
    }
    judge->ended++;
    case_free(t);
    return attempt;
}

Judge *judge_new(const Target *target)
{
    Judge *judge = g_new(Judge, 1);
    *judge = (Judge){.target = *target,
                     .boot_length = transcript_length(target->transcript),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .turns_free = target->most_turns,
                     .answers = g_hash_table_new(NULL, NULL)};
    return judge;
}

void judge_free(Judge *judge)
{
    g_queue_clear(&judge->turn_queue);
    g_hash_table_unref(judge->answers);
    g_free(judge);
}
