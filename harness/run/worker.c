#include "run/worker.h"

#include "matrix/fields.h"
#include "run/attempts.h"
#include "run/job.h"
#include "sandbox/namespaces.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mount.h>
#include <unistd.h>

#define LONGEST_JOB ((size_t)64 << 20)

/* Takes the message. */
static void report(json_t *message)
{
    g_autofree char *line = json_compact(message);
    json_decref(message);
    flockfile(stdout);
    puts(line);
    fflush(stdout);
    funlockfile(stdout);
}

static void report_boot(void)
{
    report(json_pack("{s:b}", "booted", true));
}

static void report_record(size_t number, const Record *record)
{
    report(json_pack("{s:I, s:o}", "case", (json_int_t)number, "record", record_to_json(record)));
}

static void report_stack(json_t *stack)
{
    report(json_pack("{s:o}", "stack", stack));
}

static void report_hopeless(const char *reason)
{
    report(json_pack("{s:o}", "hopeless", json_text(reason)));
}

static CasePlan plan_of(const json_t *entry)
{
    const Suite *suite =
        (json_is_true(json_at(entry, "2")) ? suite_find_for_subjects : suite_find)(field(entry, "0"));
    size_t index = (size_t)field_int(entry, "1");
    CaseInfo info = case_needs(suite, index);
    return (CasePlan){suite, index, info, field_int(entry, "3"), info.profile ? info.profile->warm_up : NULL};
}

static bool enter_namespaces(const Job *job, GError **error)
{
    return namespaces_enter(job->holder, CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS, error) &&
           (mount("tmpfs", job->scratch, "tmpfs", MS_NOSUID | MS_NODEV, "mode=0700") == 0 ||
            fail_trouble(error, "cannot mount %s: %s", job->scratch, g_strerror(errno)));
}

static char *hold_output(const Job *job, const char *name, GError **error)
{
    g_autofree char *folder = g_build_filename(job->out, name, NULL);
    return grant_hold_folder(job->means, folder, error);
}

/* The worker is confined too, since it reads and writes in a home where a service can plant links. */
static bool confine(const Job *job, char **logs, char **transcripts, GError **error)
{
    if ((job->means.network && !enter_namespaces(job, error)) || !(*logs = hold_output(job, "logs", error)) ||
        !(*transcripts = hold_output(job, "transcripts", error)))
        return false;
    json_auto_t *write = json_pack("[s, s, s]", job->scratch, *logs, *transcripts);
    return grant_enter(job->means, &(Grant){job->command_readable, write, NULL}, CONFINE_STACK, error);
}

static void run_job(const Job *job, const char *logs, const char *transcripts)
{
    g_autofree CasePlan *plans = g_new(CasePlan, json_array_size(job->cases));
    EACH_ITEM (entry, job->cases)
        plans[entry_index] = plan_of(entry);
    g_autofree char *home = g_build_filename(job->scratch, job->name, NULL);
    g_autoptr(Fault) fault = job->fault ? fault_parse(job->fault, NULL) : NULL;
    attempts_run(
        &(AttemptsSpec){.name = job->name,
                        .logs = logs,
                        .transcripts = transcripts,
                        .spec = {.home = home,
                                 .python = job->python,
                                 .skills_python = job->skills_python,
                                 .uv = job->uv,
                                 .services = plans ? plans->info.needs : (ServiceSet)job->services,
                                 .profile = plans ? plans->info.profile : NULL,
                                 .debug = job->debug,
                                 .fault = fault,
                                 .subject = job->subject,
                                 .config = job->config,
                                 .commands = job->commands,
                                 .races = job->races,
                                 .preloader = job->preloaded ? STDIN_FILENO : -1,
                                 .means = job->means,
                                 .readable = job->readable,
                                 .command_readable = job->command_readable,
                                 .bridge = job->bridge,
                                 .time_scale = job->time_scale},
                        .plans = plans,
                        .count = json_array_size(job->cases),
                        /* A subject may match loosely enough to take one case's words for another's. */
                        .one_at_a_time = job->alone || job->subject,
                        .audit = job->audit,
                        .on_boot = report_boot,
                        .on_stack = report_stack,
                        .on_record = report_record,
                        .on_hopeless = report_hopeless});
}

ExitCode worker_main(char **argv)
{
    pthread_setname_np(pthread_self(), "conform-worker");
    g_autoptr(GError) error = NULL;
    json_auto_t *json = json_read_file(argv[1] ?: "", LONGEST_JOB, &error);
    Job job;
    g_autofree char *logs = NULL, *transcripts = NULL;
    if (!json || !job_from_json(json, &job, &error) || !confine(&job, &logs, &transcripts, &error))
        return error_report(error);
    signal(SIGPIPE, SIG_IGN);
    /* A heap for each thread would grow and shrink a page at a time. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 4 << 20);
    run_job(&job, logs, transcripts);
    return EXIT_CLEAN;
}
