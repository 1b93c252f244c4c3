#include "run/worker.h"

#include "judge/court.h"
#include "stack/isolation.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define LONGEST_JOB ((size_t)64 << 20)
#define LONE_TRIES_OF_A_VOID_CASE 3
#define MOST_DEATHS 12

typedef struct {
    size_t number, index;
    const Suite *suite;
    json_t *record; /* of a suspect's rerun */
    Audit *audit;   /* NULL in a plain run */
    bool was_void;  /* in its last attempt among others */
    GQueue *queue;  /* where it waits to be heard */
} Task;

typedef struct {
    const char *name, *out;
    StackSpec spec;
    char *stack_name, *log_folder;
    int boots, deaths;
    Stack *stack;
    Court *court;
    char *failure; /* once set, no stack is tried again */
    pthread_mutex_t lock;
    GQueue shared, lone, suspects; /* of Task; suspects were in flight when the stack met trouble */
    bool spoiled;
} Worker;

static void report(json_t *message)
{
    g_autofree char *line = json_compact(message);
    json_decref(message);
    flockfile(stdout);
    puts(line);
    fflush(stdout);
    funlockfile(stdout);
}

/* An audited case goes to the back of its queue until its audit is done. */
static void report_case(Worker *worker, Task *task, json_t *record)
{
    if (task->audit && !(record = audit_advance(task->audit, record))) {
        pthread_mutex_lock(&worker->lock);
        g_queue_push_tail(task->queue, task);
        pthread_mutex_unlock(&worker->lock);
        return;
    }
    g_clear_pointer(&task->audit, audit_free);
    report(json_pack("{s:I, s:o}", "case", (json_int_t)task->number, "record", record));
}

static void stop_stack(Worker *worker)
{
    if (!worker->stack)
        return;
    g_autofree char *path = g_strdup_printf("%s/transcripts/%s.jsonl", worker->out, worker->stack_name);
    FILE *file = fopen(path, "we");
    if (file)
        transcript_write(stack_transcript(worker->stack), file);
    if (!file || fclose(file) != 0)
        fprintf(stderr, "ovos-conform: cannot write %s: %s\n", path, g_strerror(errno));
    if (stack_trouble(worker->stack) && ++worker->deaths == MOST_DEATHS)
        worker->failure =
            g_strdup_printf("the stack failed %d times; last, %s", MOST_DEATHS, stack_trouble(worker->stack));
    g_clear_pointer(&worker->court, court_free);
    g_clear_pointer(&worker->stack, stack_free);
}

/* Keeps a sound stack, and replaces any other. False if none can be had. */
static bool ensure_stack(Worker *worker)
{
    if (worker->stack && (worker->spoiled || stack_trouble(worker->stack)))
        stop_stack(worker);
    if (worker->stack || worker->failure)
        return worker->stack != NULL;

    g_free(worker->stack_name);
    g_free(worker->log_folder);
    worker->boots++;
    worker->stack_name =
        worker->boots > 1 ? g_strdup_printf("%s.%d", worker->name, worker->boots) : g_strdup(worker->name);
    worker->spec.log_folder = worker->log_folder =
        g_build_filename(worker->out, "logs", worker->stack_name, NULL);
    worker->spoiled = false;
    g_autoptr(GError) error = NULL;
    worker->stack = stack_boot(&worker->spec, &error);
    report(json_pack("{s:b}", "booted", true));
    if (worker->stack)
        worker->court = court_new(worker->stack);
    else
        worker->failure = g_strdup(error->message);
    return worker->stack != NULL;
}

static Attempt attempt_case(Worker *worker, const Task *task)
{
    Attempt attempt = court_hear(worker->court, task->suite, task->index, task->audit);
    json_object_set_new(attempt.record, "stack", json_string(worker->stack_name));
    pthread_mutex_lock(&worker->lock);
    worker->spoiled |= attempt.spoiled;
    pthread_mutex_unlock(&worker->lock);
    return attempt;
}

static Attempt attempt_alone(Worker *worker, const Task *task)
{
    for (int tries = 1;; tries++) {
        if (!ensure_stack(worker))
            return (Attempt){.record = case_record_new(task->suite, task->index, "error", worker->failure)};
        Attempt attempt = attempt_case(worker, task);
        if (attempt.end != ATTEMPT_VOID || tries == LONE_TRIES_OF_A_VOID_CASE)
            return attempt;
        json_decref(attempt.record);
    }
}

static void blame_for_death(json_t *record, const Service *casualty)
{
    json_t *finding =
        json_pack("{s:s, s:o, s:s, s:O, s:O, s:[], s:[], s:s, s:s}", "label", "every service survives",
                  "seen", json_sprintf("%s died", casualty->name), "expected", "no service exits", "file",
                  json_object_get(record, "file"), "line", json_object_get(record, "line"), "sent", "near",
                  "sender", casualty->name, "package", casualty->package);
    json_array_append_new(json_object_get(record, "findings"), finding);
    json_object_set(record, "traceback", json_object_get(record, "reason"));
    json_object_del(record, "reason");
    json_object_set_new(record, "status", json_string("judged"));
}

/* Each is run again alone. One that kills a service again fails; if none meets trouble, all are unstable. */
static void try_suspects(Worker *worker)
{
    if (!worker->suspects.length)
        return;
    g_autofree char *reason =
        g_strdup_printf("it ran well alone, but the first time %s", stack_trouble(worker->stack));
    bool recurred = false;
    for (GList *link = worker->suspects.head; link; link = link->next) {
        Task *task = link->data;
        Attempt attempt = attempt_alone(worker, task);
        task->record = attempt.record;
        recurred |= attempt.end == ATTEMPT_INTERRUPTED;
        if (attempt.end == ATTEMPT_INTERRUPTED && stack_casualty(worker->stack))
            blame_for_death(task->record, stack_casualty(worker->stack));
    }
    for (Task *task; (task = g_queue_pop_head(&worker->suspects));) {
        if (!recurred && !g_str_equal(json_text_at(task->record, "status"), "error"))
            json_object_update_new(
                task->record, json_pack("{s:s, s:o}", "status", "unstable", "reason", json_text(reason)));
        report_case(worker, task, task->record);
    }
}

static void *hear_shared_cases(void *data)
{
    Worker *worker = data;
    while (!stack_trouble(worker->stack)) {
        pthread_mutex_lock(&worker->lock);
        Task *task = g_queue_pop_head(&worker->shared);
        pthread_mutex_unlock(&worker->lock);
        if (!task)
            break;
        Attempt attempt = attempt_case(worker, task);
        /* One race voids every attempt in flight, and to hear them all alone would take long. */
        bool once_more = attempt.end == ATTEMPT_VOID && !task->was_void && !attempt.spoiled;
        task->was_void = attempt.end == ATTEMPT_VOID;
        if (attempt.end == ATTEMPT_DONE) {
            report_case(worker, task, attempt.record);
            continue;
        }
        json_decref(attempt.record);
        pthread_mutex_lock(&worker->lock);
        if (once_more)
            g_queue_push_tail(&worker->shared, task);
        else
            g_queue_push_head(attempt.end == ATTEMPT_VOID ? &worker->lone : &worker->suspects, task);
        pthread_mutex_unlock(&worker->lock);
    }
    return NULL;
}

static void run_shared_cases(Worker *worker)
{
    while (worker->shared.length && ensure_stack(worker)) {
        pthread_t threads[COURT_MAX_CASES - 1];
        size_t wanted = MIN(worker->shared.length - 1, G_N_ELEMENTS(threads)), started = 0;
        while (started < wanted && pthread_create(&threads[started], NULL, hear_shared_cases, worker) == 0)
            started++;
        hear_shared_cases(worker);
        while (started)
            pthread_join(threads[--started], NULL);
        try_suspects(worker);
    }
}

/* With no stack to run on, the shared cases that are left get their errors here. */
static void run_lone_cases(Worker *worker)
{
    for (Task *task; (task = g_queue_pop_head(&worker->lone)
                                 ?: (worker->failure ? g_queue_pop_head(&worker->shared) : NULL));) {
        Attempt attempt = attempt_alone(worker, task);
        if (attempt.end != ATTEMPT_INTERRUPTED) {
            report_case(worker, task, attempt.record);
            continue;
        }
        json_decref(attempt.record);
        g_queue_push_tail(&worker->suspects, task);
        try_suspects(worker);
    }
}

/* A subject may match loosely enough to take one case's words for another's, so its cases take turns. */
static Task *queue_tasks(Worker *worker, const json_t *cases, bool audit)
{
    Task *tasks = g_new0(Task, json_array_size(cases));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        tasks[i] = (Task){.number = i,
                          .suite = (json_is_true(json_at(entry, "2")) ? suite_find_for_subjects
                                                                      : suite_find)(json_text_at(entry, "0")),
                          .index = (size_t)json_integer_value(json_at(entry, "1"))};
        CaseInfo info = suite_case_info(tasks[i].suite, tasks[i].index);
        worker->spec.services = info.needs;
        worker->spec.profile = info.profile;
        bool alone = json_is_true(json_at(entry, "3")) || worker->spec.subject;
        tasks[i].audit = audit ? audit_new() : NULL;
        tasks[i].queue = alone ? &worker->lone : &worker->shared;
        g_queue_push_tail(tasks[i].queue, &tasks[i]);
    }
    return tasks;
}

static void run_job(const json_t *job, const char *home)
{
    const char *planted = json_text_at(job, "fault");
    g_autoptr(Fault) fault = planted ? fault_parse(planted, NULL) : NULL;
    Worker worker = {.name = json_text_at(job, "name"),
                     .out = json_text_at(job, "out"),
                     .spec = {.home = home,
                              .fault = fault,
                              .subject = json_at(job, "subject"),
                              .python = json_text_at(job, "python"),
                              .skills_python = json_text_at(job, "skills_python"),
                              .uv = json_text_at(job, "uv"),
                              .config = json_at(job, "config"),
                              .commands = json_at(job, "commands"),
                              .preloader = json_is_true(json_at(job, "preloaded")) ? STDIN_FILENO : -1,
                              .isolated = json_is_true(json_at(job, "isolated")),
                              .bridge = json_is_true(json_at(job, "bridge")),
                              .time_scale = json_number_value(json_at(job, "time_scale"))},
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    Task *tasks = queue_tasks(&worker, json_at(job, "cases"), json_is_true(json_at(job, "audit")));
    while (worker.shared.length || worker.lone.length) {
        run_shared_cases(&worker);
        run_lone_cases(&worker);
    }
    stop_stack(&worker);
    g_free(tasks);
    g_free(worker.stack_name);
    g_free(worker.log_folder);
    g_free(worker.failure);
}

ExitCode worker_main(char **argv)
{
    pthread_setname_np(pthread_self(), "conform-worker");
    g_autoptr(GError) error = NULL;
    if (g_strcmp0(argv[1], WORKER_TRY_ISOLATION) == 0)
        _exit(isolation_enter("/tmp", NULL) ? EXIT_CLEAN : EXIT_TROUBLE);
    json_auto_t *job = json_read_file(argv[1] ?: "", LONGEST_JOB, &error);
    if (!job)
        return error_report(error);
    const char *scratch = json_text_at(job, "scratch");
    if (json_is_true(json_at(job, "isolated")) && !isolation_enter(scratch, &error))
        return error_report(error);
    signal(SIGPIPE, SIG_IGN);
    /* A heap for each thread would grow and shrink a page at a time. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 4 << 20);
    g_autofree char *home = g_build_filename(scratch, json_text_at(job, "name"), NULL);
    run_job(job, home);
    return EXIT_CLEAN;
}
