#include "run/attempts.h"

#include "audit/audit.h"
#include "base/intern.h"
#include "ovos/traffic.h"
#include "run/watching.h"

#include <errno.h>
#include <pthread.h>

#define MOST_LONE_TRIES 5
#define MOST_TROUBLES 12
#define MOST_DEPARTURES 3

typedef struct {
    size_t number;
    const CasePlan *plan;
    Audit *audit;     /* NULL in a plain run */
    Record *attempts; /* holds only those that were discarded */
    Record *crowded;  /* of an attempt that a lone one must bear out */
    Record *rerun;    /* of a suspect */
    bool was_void;    /* in its last attempt among others */
    bool finished;    /* its last attempt was */
    GQueue *queue;    /* where it starts */
} Task;

typedef struct {
    const AttemptsSpec *batch;
    const char *stack_name;
    Stack *stack;
    Judge *judge;
    Traffic *traffic;
    Watching *watching;
    int attempts; /* on this stack */
    int boots, troubles, departures;
    const char *failure; /* once set, no stack is tried again */
    bool hopeless;
    _Atomic bool spoiled, interrupted;
    pthread_mutex_t lock;
    GQueue shared, lone, suspects; /* of Task; suspects were in flight when the stack met trouble */
} Runner;

static void enqueue(Runner *runner, GQueue *queue, Task *task)
{
    pthread_mutex_lock(&runner->lock);
    g_queue_push_tail(queue, task);
    pthread_mutex_unlock(&runner->lock);
}

static Task *dequeue(Runner *runner, GQueue *queue)
{
    pthread_mutex_lock(&runner->lock);
    Task *task = g_queue_pop_head(queue);
    pthread_mutex_unlock(&runner->lock);
    return task;
}

/* Takes the record. An audited case goes to the back of its queue until its audit is done. */
static void finish(Runner *runner, Task *task, Record *record)
{
    if (task->audit && !(record = audit_advance(task->audit, record, task->finished))) {
        enqueue(runner, task->queue, task);
        return;
    }
    EACH_OF (const Voided, voided, task->attempts->voided)
        record_add_voided(record, *voided);
    runner->batch->on_record(task->number, record);
    record_free(record);
}

/* Takes `facts`. */
static void report_stack(const Runner *runner, json_t *facts)
{
    const AttemptsSpec *batch = runner->batch;
    json_t *stack = json_pack("{s:s, s:s, s:s, s:b, s:i}", "name", runner->stack_name, "kind",
                              strchr(batch->name, '-') + 1, "bridge", batch->spec.bridge ? "on" : "off",
                              "preloaded", batch->spec.preloader >= 0, "cases", runner->attempts);
    json_object_update_new(stack, facts);
    batch->on_stack(stack);
}

static double lateness_of(void *stack, double from, double to)
{
    return stack_target(stack).lateness(stack, from, to);
}

static void read_entry_of_stack(const Entry *entry, const json_t *frame, json_t *line, void *data)
{
    Runner *runner = data;
    traffic_read(entry, frame, runner->traffic);
    watching_read(entry, frame, line, runner->watching);
}

static void stop_stack(Runner *runner)
{
    if (!runner->stack)
        return;
    stack_await_quiet(runner->stack);
    json_t *facts = stack_usage(runner->stack);
    g_autofree char *path = g_strdup_printf("%s/%s.jsonl", runner->batch->transcripts, runner->stack_name);
    FILE *file = fopen(path, "we");
    if (file)
        transcript_write(stack_target(runner->stack).transcript, file, read_entry_of_stack, runner);
    if (!file || fclose(file) != 0)
        fprintf(stderr, "ovos-conform: cannot write the transcript of %s: %s\n", runner->stack_name,
                g_strerror(errno));
    json_object_update_new(facts, traffic_finish(runner->traffic));
    json_object_set_new(facts, "monitored", watching_finish(runner->watching));
    report_stack(runner, facts);
    g_clear_pointer(&runner->judge, judge_free);
    g_clear_pointer(&runner->stack, stack_free);
}

/* Keeps a sound stack, and replaces any other. False if none can be had. */
static bool ensure_stack(Runner *runner)
{
    if (runner->spoiled || runner->interrupted)
        stop_stack(runner);
    runner->spoiled = runner->interrupted = false;
    if (runner->stack || runner->failure)
        return !runner->failure;

    g_autofree char *numbered = g_strdup_printf("%s.%d", runner->batch->name, ++runner->boots);
    runner->stack_name = intern(runner->boots > 1 ? numbered : runner->batch->name);
    g_autofree char *logs = g_build_filename(runner->batch->logs, runner->stack_name, NULL);
    StackSpec spec = runner->batch->spec;
    spec.log_folder = intern(logs);
    g_autoptr(GError) error = NULL;
    runner->stack = stack_boot(&spec, &error);
    runner->batch->on_boot();
    runner->attempts = 0;
    if (!runner->stack) {
        report_stack(runner, json_pack("{s:o}", "failure", json_text(error->message)));
        runner->failure = intern(error->message);
        return false;
    }
    Target target = stack_target(runner->stack);
    runner->judge = judge_new(&target);
    runner->traffic = traffic_new(lateness_of, runner->stack);
    runner->watching = watching_new(runner->stack_name);
    return true;
}

/* Once for each stack that has met trouble. A copy outlives that stack. */
static Trouble count_trouble(Runner *runner)
{
    Trouble trouble = *stack_trouble(runner->stack);
    g_autofree char *last =
        g_strdup_printf("the stack failed %d times; last, %s", ++runner->troubles, trouble.story);
    runner->hopeless |= trouble.kind == TROUBLE_GONE && ++runner->departures == MOST_DEPARTURES;
    if (trouble.kind == TROUBLE_EXHAUSTION)
        runner->failure = trouble.story;
    else if (runner->troubles == MOST_TROUBLES || runner->hopeless)
        runner->failure = intern(last);
    return trouble;
}

static void discard(Runner *runner, Task *task, Voided cause)
{
    cause.stack = runner->stack_name;
    record_add_voided(task->attempts, cause);
}

static void note_attempt(Runner *runner, const Task *task, const Attempt *attempt)
{
    g_autofree char *name = g_strjoin(" ", attempt->record->clause, attempt->record->name, NULL);
    pthread_mutex_lock(&runner->lock);
    runner->attempts++;
    watching_add_attempt(runner->watching, attempt, task->queue == &runner->lone, task->plan->info.provokes);
    if (attempt->end == ATTEMPT_DONE)
        traffic_add_attempt(runner->traffic, intern(name), attempt->nonce, task->queue == &runner->lone,
                            attempt->first_seq, attempt->end_seq);
    pthread_mutex_unlock(&runner->lock);
}

/* A void attempt's cause moves to the task, and leaves its record an error. */
static Attempt attempt_case(Runner *runner, Task *task)
{
    Attempt attempt =
        judge_attempt(runner->judge, task->plan, task->audit ? audit_begin_attempt(task->audit) : NULL);
    note_attempt(runner, task, &attempt);
    Record *record = attempt.record;
    record->stack = record_keep(record, runner->stack_name);
    record->foreign = stack_foreign_services(runner->stack);
    if (attempt.end == ATTEMPT_VOID)
        discard(runner, task, *(Voided *)record->voided->pdata[0]);
    g_ptr_array_set_size(record->voided, 0);
    if (attempt.spoiled)
        runner->spoiled = true;
    if (attempt.end == ATTEMPT_INTERRUPTED)
        runner->interrupted = true;
    task->finished = attempt.end == ATTEMPT_DONE;
    return attempt;
}

/* The crowded attempt is not discarded: it counts, and must agree. */
static void compare_with_crowded(Task *task, Record *record)
{
    g_autoptr(Record) crowded = g_steal_pointer(&task->crowded);
    if (!crowded || record_trouble(record))
        return;
    g_autofree char *first = record_outcome(crowded), *second = record_outcome(record);
    g_autofree char *both = g_strdup_printf(
        "the stack was slow for a timed step among other cases, where it gave: %s\nalone it gave: %s", first,
        second);
    if (g_str_equal(first, second))
        record_end(
            record, record->status,
            record->reason
                ?: "the stack was slow for a timed step among other cases, so it was judged alone too");
    else if (record_passes(record) || record->status == STATUS_ABSENT ||
             crowded->findings->len > record->findings->len)
        record_end(record, STATUS_UNSTABLE, both);
}

static Attempt attempt_alone(Runner *runner, Task *task)
{
    for (int tries = 1;; tries++) {
        task->finished = false;
        if (!ensure_stack(runner))
            return (Attempt){.record = record_end(record_for_case(task->plan->suite, task->plan->index),
                                                  STATUS_ERROR, runner->failure)};
        Attempt attempt = attempt_case(runner, task);
        if (stack_end_provocation(runner->stack))
            runner->spoiled = true;
        if (attempt.end == ATTEMPT_DONE)
            compare_with_crowded(task, attempt.record);
        if (attempt.end != ATTEMPT_VOID)
            return attempt;
        if (tries == MOST_LONE_TRIES) {
            g_autofree char *reason =
                g_strdup_printf("every attempt was void; last, %s", attempt.record->reason);
            record_end(attempt.record, STATUS_ERROR, reason);
            return attempt;
        }
        record_free(attempt.record);
    }
}

static void blame(Record *record, const Trouble *trouble)
{
    record_add_finding(record, (Finding){trouble->label, trouble->seen, trouble->expected, record->file,
                                         record->line, json_array(), json_array(), NO_FRAME,
                                         trouble->service->name, trouble->service->package, .fatal = true});
    record->traceback = record_keep(record, trouble->story);
    record_end(record, record->blocked_by ? STATUS_BLOCKED : STATUS_JUDGED, NULL);
}

/* Each is run again alone. One that breaks the stack again fails; if none does, all are unstable. */
static void try_suspects(Runner *runner)
{
    if (!runner->suspects.length)
        return;
    Trouble first = count_trouble(runner);
    for (GList *link = runner->suspects.head; link; link = link->next)
        discard(runner, link->data,
                (Voided){first.seen, first.service ? first.service->name : NULL, .seq = 0});
    bool recurred = false;
    for (GList *link = runner->suspects.head; link; link = link->next) {
        Task *task = link->data;
        Attempt attempt = attempt_alone(runner, task);
        task->rerun = attempt.record;
        if (attempt.end != ATTEMPT_INTERRUPTED)
            continue;
        Trouble again = count_trouble(runner);
        recurred |= again.service == first.service;
        if (again.label)
            blame(task->rerun, &again);
    }
    g_autofree char *reason = g_strdup_printf("no case does it alone, but the first time %s", first.story);
    for (Task *task; (task = g_queue_pop_head(&runner->suspects));) {
        if (!recurred && task->finished && !record_trouble(task->rerun)) {
            record_end(task->rerun, STATUS_UNSTABLE, reason);
            task->finished = false;
        }
        finish(runner, task, task->rerun);
    }
    /* With no case to leave out, every further stack would be lost in the same way. */
    if (first.kind == TROUBLE_GONE && !recurred) {
        runner->hopeless = true;
        runner->failure = first.story;
    }
}

static void *run_some_shared_cases(void *data)
{
    Runner *runner = data;
    for (Task *task; !runner->interrupted && (task = dequeue(runner, &runner->shared));) {
        Attempt attempt = attempt_case(runner, task);
        /* One race voids every attempt in flight, and alone they could meet no other. */
        bool among_others_again = attempt.end == ATTEMPT_VOID && !task->was_void && !attempt.spoiled;
        task->was_void = attempt.end == ATTEMPT_VOID;
        if (attempt.end == ATTEMPT_DONE) {
            finish(runner, task, attempt.record);
            continue;
        }
        if (attempt.end == ATTEMPT_CROWDED)
            task->crowded = attempt.record;
        else
            record_free(attempt.record);
        enqueue(runner,
                attempt.end == ATTEMPT_INTERRUPTED ? &runner->suspects
                : among_others_again               ? &runner->shared
                                                   : &runner->lone,
                task);
    }
    return NULL;
}

/* With fewer threads than it asks for, it only takes longer. */
static void run_shared_cases(Runner *runner)
{
    while (runner->shared.length && ensure_stack(runner)) {
        pthread_t threads[MOST_CASES_AT_ONCE - 1];
        size_t wanted = MIN(runner->shared.length - 1, G_N_ELEMENTS(threads)), started = 0;
        while (started < wanted &&
               pthread_create(&threads[started], NULL, run_some_shared_cases, runner) == 0)
            started++;
        run_some_shared_cases(runner);
        while (started)
            pthread_join(threads[--started], NULL);
        try_suspects(runner);
    }
}

/* With no stack to run on, the shared cases that are left get their errors here. */
static void run_lone_cases(Runner *runner)
{
    for (Task *task; (task = g_queue_pop_head(&runner->lone)
                                 ?: (runner->failure ? g_queue_pop_head(&runner->shared) : NULL));) {
        Attempt attempt = attempt_alone(runner, task);
        if (attempt.end != ATTEMPT_INTERRUPTED) {
            finish(runner, task, attempt.record);
            continue;
        }
        record_free(attempt.record);
        g_queue_push_tail(&runner->suspects, task);
        try_suspects(runner);
    }
}

void attempts_run(const AttemptsSpec *batch)
{
    Runner runner = {.batch = batch, .lock = PTHREAD_MUTEX_INITIALIZER};
    g_autofree Task *tasks = g_new(Task, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        const CasePlan *plan = &batch->plans[i];
        tasks[i] =
            (Task){i, plan, batch->audit ? audit_new() : NULL, record_for_case(plan->suite, plan->index),
                   .queue = plan->info.alone || batch->one_at_a_time ? &runner.lone : &runner.shared};
        g_queue_push_tail(tasks[i].queue, &tasks[i]);
    }
    if (!batch->count)
        ensure_stack(&runner);
    while (runner.shared.length || runner.lone.length) {
        run_shared_cases(&runner);
        run_lone_cases(&runner);
    }
    stop_stack(&runner);
    if (runner.hopeless)
        batch->on_hopeless(runner.failure);
    for (Task *task = tasks; task < tasks + batch->count; task++) {
        g_clear_pointer(&task->audit, audit_free);
        g_clear_pointer(&task->crowded, record_free);
        record_free(task->attempts);
    }
}
