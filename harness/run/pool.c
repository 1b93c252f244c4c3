#include "run/pool.h"

#include "base/files.h"
#include "base/idleness.h"
#include "base/lines.h"
#include "base/process.h"
#include "judge/judge.h"
#include "run/job.h"
#include "run/run_folder.h"
#include "run/worker.h"
#include "stack/preloader.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#define LONGEST_REPORT ((size_t)64 << 20)
#define STACKS_PER_BUSY_CORE 2
#define ROOM_FOR_A_STACK 0.3 /* in idle cores */

typedef struct {
    const RunRequest *request;
    RecordHandler *on_record;
    void *data;
    RunOutcome *outcome;
    const char *scratch, *homes;
    GPtrArray *workers;
    pid_t holder;
    int keyboard;               /* 0, or a copy of the standard input */
    const Preloader *preloader; /* or NULL */
    char *hopeless;             /* why the run ends early, or NULL */
    guint cores, started;
    Idleness idleness;
} Pool;

typedef struct {
    Pool *pool;
    const Batch *batch;
    Process *process;
    int reports;
    GString *pending;
    bool booted;
} Worker;

static json_t *job_of(const Pool *pool, const Batch *batch, const char *scratch)
{
    const RunRequest *request = pool->request;
    json_auto_t *cases = json_array();
    EACH_OF (const PlannedCase, planned, batch->cases)
        json_array_append_new(cases, json_pack("[s, i, b, i]", planned->suite->clause, (int)planned->index,
                                               planned->suite->subject_only, planned->repeat));
    return job_to_json(
        &(Job){.name = batch->name,
               .out = request->out,
               .scratch = scratch,
               .python = request->environment->python,
               .uv = request->environment->uv,
               .cases = cases,
               .skills_python = request->skill_environment ? request->skill_environment->python : NULL,
               .fault = request->fault,
               .subject = batch->subject,
               .config = request->config,
               .commands = request->commands,
               .races = request->races,
               .readable = request->readable,
               .command_readable = request->command_readable,
               .means = request->means,
               .holder = pool->holder,
               .bridge = batch->bridge,
               .debug = request->debug,
               .services = (int)batch->services,
               .preloaded = pool->preloader && !batch->fresh,
               .alone = request->alone,
               .audit = request->audit,
               .time_scale = request->time_scale});
}

static void worker_free(void *data)
{
    Worker *worker = data;
    process_free(worker->process);
    close(worker->reports);
    g_string_free(worker->pending, true);
    g_free(worker);
}

static bool start_worker(Pool *pool, const Batch *batch, GError **error)
{
    /* Numbered, since the path of a socket in it has only 107 bytes. */
    g_autofree char *scratch = g_strdup_printf("%s/%u", pool->homes, ++pool->started);
    json_auto_t *job = job_of(pool, batch, scratch);
    g_autofree char *path = g_strdup_printf("%s/%s.json", pool->scratch, batch->name);
    int ends[2];
    if (!folder_make(scratch, error) || !json_write_file(path, job, error))
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_trouble(error, "cannot start a worker: %s", g_strerror(errno));
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.pool = pool, .batch = batch, .reports = ends[0], .pending = g_string_new(NULL)};
    g_ptr_array_add(pool->workers, worker);
    worker->process = process_start(
        &(ProcessSpec){.argv = (const char *[]){PROCESS_SELF, WORKER_COMMAND, path, NULL},
                       .in = pool->preloader ? preloader_socket(pool->preloader) : pool->keyboard,
                       .out = ends[1],
                       .err = STDERR_FILENO},
        error);
    close(ends[1]);
    return worker->process != NULL;
}

static void keep_stack(const Worker *worker, json_t *stack)
{
    RunOutcome *outcome = worker->pool->outcome;
    if (worker->batch->fresh) {
        json_object_set(outcome->fresh_boots, worker->batch->fresh,
                        json_object_get(stack, "failure") ?: json_null());
        return;
    }
    json_object_update(outcome->shapes, json_object_get(stack, "shapes"));
    g_autoptr(GString) ids = g_string_new(NULL);
    EACH_MEMBER (id, shape, json_object_get(stack, "shapes"))
        g_string_append_printf(ids, "%s%s", ids->len ? " " : "", id);
    json_object_set_new(stack, "shapes", json_string(ids->str));
    json_array_append(outcome->stacks, stack);
}

static void on_report(const char *line, size_t length, void *data)
{
    Worker *worker = data;
    json_auto_t *report = json_loadb(line, length, 0, NULL);
    Pool *pool = worker->pool;
    size_t number = (size_t)json_integer_value(json_object_get(report, "case"));
    PlannedCase *planned = number < worker->batch->cases->len ? worker->batch->cases->pdata[number] : NULL;
    Record *record = planned && !planned->done ? record_from_json(json_object_get(report, "record")) : NULL;
    if (record)
        pool->on_record(planned, record, pool->data);
    if (json_object_get(report, "stack"))
        keep_stack(worker, json_object_get(report, "stack"));
    if (json_object_get(report, "booted")) {
        worker->booted = true;
        pool->outcome->boots++;
    }
    if (json_text_at(report, "hopeless") && !pool->hopeless)
        pool->hopeless = g_strconcat("the run was ended, since ", json_text_at(report, "hopeless"), NULL);
}

/* False if every case had its record already. */
static bool give_up_cases(const Pool *pool, const Batch *batch, const char *reason)
{
    bool any = false;
    EACH_OF (PlannedCase, planned, batch->cases) {
        any |= !planned->done;
        if (!planned->done)
            pool->on_record(planned,
                            record_end(record_for_case(planned->suite, planned->index), STATUS_ERROR, reason),
                            pool->data);
    }
    return any;
}

/* A worker that ends badly after its last report, as under a sanitizer, fails the run all the same. */
static bool finish_worker(Worker *worker, GError **error)
{
    int code = 0;
    process_wait(worker->process, -1, &code);
    g_autofree char *reason =
        g_strdup_printf("the worker of stack %s ended with exit code %d", worker->batch->name, code);
    return give_up_cases(worker->pool, worker->batch, reason) || code == 0 ||
           fail_trouble(error, "%s", reason);
}

static bool read_reports(Pool *pool, GError **error)
{
    guint count = pool->workers->len;
    g_autofree struct pollfd *watched = g_new(struct pollfd, count);
    for (guint i = 0; i < count; i++)
        watched[i] = (struct pollfd){((Worker *)pool->workers->pdata[i])->reports, POLLIN, 0};
    poll(watched, count, (int)(IDLENESS_SECONDS * 1000));
    for (guint i = count; i-- > 0;) {
        Worker *worker = pool->workers->pdata[i];
        if (!watched[i].revents ||
            lines_read(worker->reports, worker->pending, LONGEST_REPORT, on_report, worker))
            continue;
        if (!finish_worker(worker, error))
            return false;
        g_ptr_array_remove_index(pool->workers, i);
    }
    return true;
}

/* Most of a stack's life is waiting. But once the cores are busy, more stacks or boots at once would only
 * slow the longest batches, which come first, and the run lasts until those end. */
static bool has_room(Pool *pool, int jobs)
{
    guint booting = 0, cores = pool->cores;
    for (guint i = 0; i < pool->workers->len; i++)
        booting += !((const Worker *)pool->workers->pdata[i])->booted;
    bool idle = idle_cores(&pool->idleness) >= ROOM_FOR_A_STACK;
    if ((int)pool->workers->len >= jobs)
        return false;
    if (!pool->outcome->boots)
        return booting < cores;
    if (idle)
        return booting < 2 * cores;
    return booting < cores && (pool->request->jobs || pool->workers->len < STACKS_PER_BUSY_CORE * cores);
}

static Preloader *start_preloader(const Pool *pool, GError **error)
{
    const RunRequest *request = pool->request;
    g_autofree char *folder = g_build_filename(pool->scratch, "preloader", NULL);
    json_auto_t *read = json_deep_copy(request->readable), *write = json_array();
    paths_add(read, folder);
    /* With views, each of its forks finds its home in its stack's. */
    if (!request->means.view)
        paths_add(write, pool->homes);
    Confined confined = {
        request->means, {read, write, NULL}, CONFINE_PRELOADER, request->means.view, pool->holder};
    return preloader_start(request->environment->python, folder, &confined, error);
}

bool pool_run(GPtrArray *batches, const RunRequest *request, int jobs, RecordHandler *on_record, void *data,
              RunOutcome *outcome, GError **error)
{
    /* Every child inherits this. A thread that is woken then lets the running one finish its step, which
     * saves a tenth of the CPU time in switches. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    if (!request->means.network)
        request->on_note("User namespaces are forbidden here, so the stacks use free loopback ports",
                         request->data);
    g_autoptr(RunFolder) scratch = run_folder_new(request->means.network, error);
    g_autofree char *homes = scratch ? g_build_filename(scratch->path, "h", NULL) : NULL;
    g_autoptr(Process) holder = NULL;
    if (!homes || !folder_make(homes, error) || (request->means.view && !(holder = holder_start(error))))
        return false;
    Pool pool = {request,
                 on_record,
                 data,
                 outcome,
                 scratch->path,
                 homes,
                 .holder = holder ? process_pid(holder) : 0,
                 .cores = g_get_num_processors()};
    g_auto(Descriptor) keyboard = pool.keyboard =
        request->debug ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : 0;
    g_autoptr(Preloader) preloader = NULL;
    if (request->preload && batches->len && !(pool.preloader = preloader = start_preloader(&pool, error)))
        return false;
    g_autoptr(GPtrArray) workers = pool.workers = g_ptr_array_new_with_free_func(worker_free);
    for (guint next = 0; !pool.hopeless && (next < batches->len || workers->len);) {
        bool start = next < batches->len && has_room(&pool, jobs);
        if (!(start ? start_worker(&pool, batches->pdata[next++], error) : read_reports(&pool, error)))
            return false;
    }
    g_autofree char *hopeless = pool.hopeless;
    EACH_OF (const Batch, batch, batches)
        give_up_cases(&pool, batch, hopeless);
    if (preloader && preloader_gave_up(preloader))
        request->on_note("The services' libraries could not be preloaded, so each service started afresh",
                         request->data);
    return true;
}
