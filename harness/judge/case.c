/* The life of a case: its memory, its body, its verdict and its teardown. */
#include "judge/case.h"

#include "base/intern.h"

#include <string.h>

typedef struct {
    void *memory;
    GDestroyNotify destroy;
} Owned;

typedef struct {
    void (*run)(Case *t, void *data);
    void *data;
} Step;

void *case_own(Case *t, void *memory, GDestroyNotify destroy)
{
    Owned owned = {memory, destroy};
    if (memory)
        g_array_append_val(t->arena, owned);
    return memory;
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *case_own_json(Case *t, json_t *value)
{
    return case_own(t, value, release_json);
}

void *allocate(Case *t, size_t size)
{
    return case_own(t, g_malloc0(size), g_free);
}

GPtrArray *case_list_new(Case *t)
{
    return case_own(t, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

json_t *case_record_new(const Suite *suite, size_t index, const char *status, const char *reason)
{
    return json_pack("{s:s, s:s, s:s, s:i, s:s, s:o*, s:f, s:[], s:[], s:[]}", "clause", suite->clause,
                     "case", suite_case_name(suite, index), "file", suite->file, "line", suite->line,
                     "status", status, "reason", reason ? json_text(reason) : NULL, "seconds", 0.0, "held",
                     "controls", "findings");
}

static Case *case_new(Court *court, const Suite *suite, size_t index)
{
    Case *t = g_new(Case, 1);
    *t = (Case){.court = court,
                .stack = court->stack,
                .transcript = stack_transcript(court->stack),
                .suite = suite,
                .row = suite_case_row(suite, index),
                .info = suite_case_info(suite, index),
                .nonce = NONCE_PREFIX,
                .started = clock_now(),
                .patience = PATIENCE_SECONDS,
                .file = suite->file,
                .line = suite->line,
                .arena = g_array_new(false, false, sizeof(Owned))};
    for (size_t i = strlen(t->nonce); i < sizeof t->nonce - 1; i++)
        t->nonce[i] = NONCE_LETTERS[g_random_int_range(0, sizeof NONCE_LETTERS - 1)];
    t->token = t->info.alone ? "" : t->nonce;
    t->first_seq = transcript_length(t->transcript);
    t->record = case_own_json(t, case_record_new(suite, index, "judged", NULL));
    t->names = case_own_json(t, json_pack("{s:s}", "nonce", t->nonce));
    t->labels = case_own(t, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    t->frames = case_own(t, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    GPtrArray **lists[] = {&t->scopes,        &t->sent,  &t->deferred_checks, &t->undos,
                           &t->turns_in_core, &t->calls, &t->call_rules};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = case_list_new(t);
    calls_attend(stack_calls(t->stack), t->token);
    return t;
}

static void case_free(Case *t)
{
    calls_dismiss_all(t);
    calls_leave(stack_calls(t->stack), t->token);
    turns_give_up(t);
    for (guint i = t->arena->len; i-- > 0;)
        g_array_index(t->arena, Owned, i).destroy(g_array_index(t->arena, Owned, i).memory);
    g_array_unref(t->arena);
    g_free(t);
}

/* False if the step ended the case. */
static bool try_step(Case *t, Step step)
{
    jmp_buf exit;
    t->exit = &exit;
    if (setjmp(exit) != 0)
        return false;
    step.run(t, step.data);
    return true;
}

void case_leave(Case *t, const char *status, const char *reason)
{
    json_object_set_new(t->record, "status", json_string(status));
    if (reason)
        json_object_set_new(t->record, "reason", json_text(reason));
    longjmp(*t->exit, 1);
}

void cannot_judge(Case *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = case_own(t, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    case_leave(t, "error", text(t, "%s (near %s:%d)", reason, t->file, t->line));
}

void case_fail_with(Case *t, GError *error)
{
    case_own(t, error, (GDestroyNotify)g_error_free);
    cannot_judge(t, "%s", error->message);
}

void absent(Case *t, const char *reason)
{
    if (!t->has_control)
        cannot_judge(t, "a feature was called absent with no control");
    case_leave(t, "absent", reason);
}

static void run_body(Case *t, G_GNUC_UNUSED void *data)
{
    await_dropped_links(t);
    if (t->info.profile && t->info.profile->warm_up)
        once(t, "is the stack warm", t->info.profile->warm_up);
    t->suite->body(t);
    if (t->deferred_checks->len) {
        turns_await_leaving(t);
        /* Under faults, a grace time would show nothing that the clean attempt has not. */
        (trial_has_faults(t) ? await_probe : settle)(t);
        judge_deferred_checks(t);
    } else {
        await_probe(t); /* a case that kills a service must still be in flight when it dies */
    }
    if (!g_hash_table_size(t->labels))
        cannot_judge(t, "the case has no expectation");
    if (!t->has_presence && !t->has_control)
        cannot_judge(t, "the case has only absences, and no control");
}

static void let_turns_leave(Case *t, G_GNUC_UNUSED void *data)
{
    turns_await_leaving(t);
}

/* False if something may have been left behind. */
static bool tear_down(Case *t)
{
    g_ptr_array_set_size(t->call_rules, 0);
    t->awaited_call = NULL;
    t->stack_rested = false;
    Call *desk = t->desk;
    g_ptr_array_remove(t->calls, desk);
    calls_dismiss_all(t);
    if (desk)
        g_ptr_array_add(t->calls, desk);

    if (t->stack_hangs)
        return false;
    bool clean = try_step(t, (Step){let_turns_leave, NULL});
    while (t->undos->len)
        clean &= try_step(t, *(Step *)g_ptr_array_steal_index(t->undos, t->undos->len - 1));
    return clean;
}

Attempt court_hear(Court *court, const Suite *suite, size_t index, Audit *audit)
{
    int ended_before = g_atomic_int_get(&court->ended);
    g_atomic_int_inc(&court->begun);
    Case *t = case_new(court, suite, index);
    trial_begin(t, audit);
    try_step(t, (Step){run_body, NULL});
    const Trial *trial = trial_lift(t);
    try_step(t, (Step){refuse_hung_stack, NULL});
    bool was_sound = t->end == ATTEMPT_DONE;
    try_step(t, (Step){refuse_lost_frames, NULL});
    try_step(t, (Step){refuse_dropped_frames, NULL});
    bool had_company = g_atomic_int_get(&court->begun) - ended_before > 1;
    if (had_company) {
        try_step(t, (Step){refuse_broken_walks, NULL});
        try_step(t, (Step){refuse_dropped_links, NULL});
    }
    t->met_a_race = was_sound && t->end == ATTEMPT_VOID;
    try_step(t, (Step){refuse_broken_answers, NULL});
    trial_end(t, trial);
    attach_evidence(t);
    json_object_set_new(t->record, "seconds", json_real((int)((clock_now() - t->started) * 1000) / 1000.0));

    Attempt attempt = {.end = t->end, .record = json_deep_copy(t->record)};
    /* What made a service leave may be stored in it, and it is away for longer than a boot takes. */
    attempt.spoiled = !tear_down(t) || t->info.spoils || (!had_company && service_left_the_bus(t));
    g_atomic_int_inc(&court->ended);
    case_free(t);
    return attempt;
}

void defer(Case *t, void (*undo)(Case *t, void *data), void *data)
{
    Step *step = allocate(t, sizeof *step);
    *step = (Step){undo, data};
    g_ptr_array_add(t->undos, step);
}

typedef struct {
    const char *question, *answer;
    const char *(*find_out)(Case *t);
} Inquiry;

static void inquire(Case *t, void *data)
{
    Inquiry *inquiry = data;
    const char *answer = inquiry->find_out(t);
    refuse_dropped_links(t, NULL);
    inquiry->answer = intern(answer);
}

/* True once the answer is known, or once finding it has fallen to this case. */
static bool answer_or_duty(Case *t, void *data)
{
    Inquiry *inquiry = data;
    Court *court = t->court;
    pthread_mutex_lock(&court->lock);
    bool duty =
        !g_hash_table_lookup_extended(court->answers, inquiry->question, NULL, (void **)&inquiry->answer);
    if (duty)
        g_hash_table_insert(court->answers, (void *)inquiry->question, NULL);
    pthread_mutex_unlock(&court->lock);
    return duty || inquiry->answer;
}

const char *once(Case *t, const char *question, const char *(*find_out)(Case *t))
{
    Inquiry inquiry = {intern(question), NULL, find_out};
    if (!wait_until(t, &(Wait){answer_or_duty, &inquiry, .keep_calls = true}, now() + case_scaled(t, 300)))
        cannot_judge(t, "no answer to: %s", question);
    if (inquiry.answer)
        return inquiry.answer;

    Suite suite = {.clause = question, .file = t->file, .line = t->line, .needs = t->info.needs};
    Case *inquirer = case_new(t->court, &suite, 0);
    try_step(inquirer, (Step){inquire, &inquiry});
    const char *failure = text(t, "%s", json_text_at(inquirer->record, "reason") ?: "a control failed");
    t->end = inquirer->end;
    tear_down(inquirer);
    case_free(inquirer);

    pthread_mutex_lock(&t->court->lock);
    if (inquiry.answer)
        g_hash_table_insert(t->court->answers, (void *)inquiry.question, (void *)inquiry.answer);
    else
        g_hash_table_remove(t->court->answers, inquiry.question);
    pthread_mutex_unlock(&t->court->lock);
    transcript_wake(t->transcript);
    if (!inquiry.answer)
        cannot_judge(t, "no answer to: %s: %s", question, failure);
    return inquiry.answer;
}

Court *court_new(Stack *stack)
{
    Court *court = g_new(Court, 1);
    *court = (Court){.stack = stack,
                     .boot_length = transcript_length(stack_transcript(stack)),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .turns_free = TURN_BUDGET,
                     .answers = g_hash_table_new(NULL, NULL)};
    return court;
}

void court_free(Court *court)
{
    g_queue_clear(&court->turn_queue);
    g_hash_table_unref(court->answers);
    g_free(court);
}

const void *case_row(Case *t)
{
    return t->row;
}

Case *case_at(Case *t, const char *file, int line)
{
    if (!g_str_has_prefix(file, "suites/support/")) {
        t->file = file;
        t->line = line;
    }
    return t;
}

void via_legacy(Case *t)
{
    json_object_set_new(t->record, "via", json_string("legacy"));
}

double case_scaled(const Case *t, double seconds)
{
    return seconds * stack_spec(t->stack)->time_scale;
}
