/* What one case finds out about a stack for all of them. */
#include "judge/case.h"

#include "base/intern.h"

#define ANSWER_SECONDS 300.0

typedef struct {
    const char *question, *answer;
    const char *(*find_out)(Case *t, const void *data);
    const void *data;
} Inquiry;

static void inquire(Case *t, void *data)
{
    Inquiry *inquiry = data;
    const char *answer = inquiry->find_out(t, inquiry->data);
    review_attempt(t, NULL);
    inquiry->answer = intern(answer);
}

/* True once the answer is known, or once finding it has fallen to this case. */
static bool answer_or_duty(Case *t, void *data)
{
    Inquiry *inquiry = data;
    Judge *judge = t->judge;
    pthread_mutex_lock(&judge->lock);
    bool duty =
        !g_hash_table_lookup_extended(judge->answers, inquiry->question, NULL, (void **)&inquiry->answer);
    if (duty)
        g_hash_table_insert(judge->answers, (void *)inquiry->question, NULL);
    pthread_mutex_unlock(&judge->lock);
    return duty || inquiry->answer;
}

/* With no answer, the question falls to the next case that asks. */
static void publish(Case *t, const char *question, const char *answer)
{
    pthread_mutex_lock(&t->judge->lock);
    if (answer)
        g_hash_table_insert(t->judge->answers, (void *)question, (void *)answer);
    else
        g_hash_table_remove(t->judge->answers, question);
    pthread_mutex_unlock(&t->judge->lock);
    transcript_wake(t->transcript);
}

/* Whatever ended the inquiry ends the case that asked, in the same way. */
G_GNUC_NORETURN static void share_fate(Case *t, const Record *inquiry)
{
    EACH_OF (const Voided, cause, inquiry->voided)
        record_add_voided(t->record, *cause);
    if (inquiry->status != STATUS_BLOCKED)
        case_leave(t, inquiry->status == STATUS_ABSENT ? STATUS_ABSENT : STATUS_ERROR, inquiry->reason);
    json_incref(inquiry->blocked_by->sent);
    json_incref(inquiry->blocked_by->near);
    record_block(t->record, *inquiry->blocked_by);
    case_leave(t, STATUS_BLOCKED, NULL);
}

static const char *find_out_plainly(Case *t, const void *find_out)
{
    return (*(const char *(*const *)(Case *))find_out)(t);
}

const char *once(Case *t, const char *question, const char *(*find_out)(Case *t))
{
    return once_about(t, question, find_out_plainly, &find_out);
}

const char *once_about(Case *t, const char *question, const char *(*find_out)(Case *t, const void *data),
                       const void *data)
{
    Inquiry inquiry = {intern(question), NULL, find_out, data};
    if (!wait_until(t, &(Wait){answer_or_duty, &inquiry, .keep_calls = true},
                    now() + case_scaled(t, ANSWER_SECONDS)))
        cannot_judge(t, "no answer to: %s", question);
    if (inquiry.answer)
        return inquiry.answer;

    Suite suite = {.clause = question, .file = t->file, .line = t->line};
    CasePlan plan = {&suite, .info = {.needs = t->plan.info.needs, .turns = 1}, .repeat = t->plan.repeat};
    Case *inquirer = case_new(t->judge, &plan);
    /* It may do what a lone case may, but leaves the asker's calls alone. */
    inquirer->plan.info.alone = t->plan.info.alone;
    inquirer->ended_before = t->ended_before;
    case_try(inquirer, (Step){inquire, &inquiry});
    AttemptEnd end = inquirer->end;
    const Record *record = case_own(t, inquirer->record, (GDestroyNotify)record_free);
    inquirer->record = record_for_case(&suite, 0);
    t->spoiled |= !case_tear_down(inquirer);
    case_free(inquirer);

    publish(t, inquiry.question, end == ATTEMPT_DONE ? inquiry.answer : NULL);
    t->end = end == ATTEMPT_DONE ? t->end : end;
    if (!inquiry.answer)
        share_fate(t, record);
    return inquiry.answer;
}
