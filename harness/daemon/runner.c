#include "daemon/runner.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "daemon/secrets.h"
#include "daemon/targets.h"
#include "matrix/fields.h"
#include "report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    /* The clock is read again so often, since a machine may sleep, and its clock may be set. */
    LOOK_SECONDS = 30,
    JOB_HOURS = 2,
    NIGHT_HOURS = 20
};

/* STATE/schedule.json holds the last night that was queued, so any number of missed ones make one job. */
static void queue_night_if_due(const Runner *runner)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    gint64 night = targets_last_night(runner->at, now);
    g_autofree char *path = g_build_filename(runner->settings->state, "schedule.json", NULL);
    json_auto_t *schedule = json_read_file(path, 4096, NULL);
    if (!night || (schedule && json_integer_value(json_object_get(schedule, "night")) >= night))
        return;
    g_autoptr(GError) error = NULL;
    json_auto_t *record = json_pack("{s:i, s:I}", "format", 1, "night", (json_int_t)night);
    json_auto_t *request = json_pack("{s:s, s:[], s:[]}", "kind", "nightly", "selectors", "pins");
    /* A new daemon has missed nothing. */
    if (schedule && !queue_waiting(runner->queue, "nightly"))
        json_decref(queue_submit(runner->queue, request, &error));
    if (error || !json_write_file(path, record, &error))
        error_report(error);
}

static Process *start(const Runner *runner, const json_t *job, GError **error)
{
    g_autofree char *out = ledger_path(runner->settings->state, job_id(job), "out");
    g_autofree char *log_path = g_build_filename(out, "log.txt", NULL);
    if (!folder_make(out, error))
        return NULL;
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        fail_trouble(error, "cannot write the job's log: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, PROCESS_SELF, "job", field(job, "id"), NULL);
    g_strv_builder_addv(words, (const char **)runner->arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words), env = g_get_environ();
    if (runner->webhook && field_is(job, "kind", "nightly"))
        env = g_environ_setenv(env, WEBHOOK_VARIABLE, runner->webhook, true);
    Process *process = process_start(
        &(ProcessSpec){(const char *const *)argv, (const char *const *)env, .out = log, .err = log}, error);
    close(log);
    return process;
}

/* Gives the job's last state. For "done", it sets either the exit code or an error. */
static const char *supervise(const Runner *runner, const json_t *job, int *code, GError **error)
{
    g_autoptr(Process) process = start(runner, job, error);
    int hours = field_is(job, "kind", "nightly") ? NIGHT_HOURS : JOB_HOURS;
    double deadline = clock_now() + 3600.0 * hours;
    while (process && !process_wait(process, 0, code)) {
        const char *stopped = queue_stop_reason(runner->queue);
        if (stopped)
            return stopped;
        if (clock_now() > deadline) {
            fail_trouble(error, "the job did not finish within %d hours", hours);
            return "done";
        }
        queue_night_if_due(runner);
        queue_await(runner->queue, process_fd(process), LOOK_SECONDS);
    }
    if (process && *code > EXIT_TROUBLE)
        fail_trouble(error, "the job's process died with status %d", *code);
    return "done";
}

static void run_job(const Runner *runner, const json_t *job)
{
    g_autoptr(GError) error = NULL;
    int code = EXIT_TROUBLE;
    const char *state = supervise(runner, job, &code, &error);
    json_t *more = json_object();
    if (error)
        json_object_set_new(more, "error", json_text(error->message));
    if (strcmp(state, "done") == 0)
        json_object_set_new(more, "exit", json_integer(error ? EXIT_TROUBLE : code));

    g_autofree char *progress = ledger_path(runner->settings->state, job_id(job), "out/progress.jsonl");
    tree_remove(progress);
    queue_finish(runner->queue, job_id(job), state, more);
    g_autofree char *line = g_strdup_printf("Job %s (%s): %s", field(job, "id"), field(job, "kind"), state);
    print_plain(line);
    ledger_retain(runner->settings);
}

void *runner_main(void *data)
{
    const Runner *runner = data;
    ledger_retain(runner->settings);
    while (!queue_stop_reason(runner->queue)) {
        queue_night_if_due(runner);
        json_auto_t *job = queue_take(runner->queue);
        if (job)
            run_job(runner, job);
        else
            queue_await(runner->queue, -1, LOOK_SECONDS);
    }
    return NULL;
}
