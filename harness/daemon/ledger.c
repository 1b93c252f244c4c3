#include "daemon/ledger.h"

#include "base/files.h"
#include "matrix/fields.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_RECORD ((size_t)1 << 20)
#define ABANDONED_AFTER_SECONDS (2L * 24 * 60 * 60)

bool ledger_open(const char *state, GError **error)
{
    g_autofree char *jobs = g_build_filename(state, "jobs", NULL);
    return g_mkdir_with_parents(jobs, 0700) == 0 ||
           fail_input(error, "cannot make the folder %s: %s", jobs, g_strerror(errno));
}

int ledger_claim(const char *state, const char *name, bool wait)
{
    g_autofree char *path = g_build_filename(state, name, NULL);
    int claim = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (claim < 0 || flock(claim, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0)
        return claim;
    close(claim);
    return -1;
}

JobId ledger_parse_id(const char *text)
{
    guint64 id = 0;
    return *text != '0' && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &id, NULL) ? (JobId)id : 0;
}

char *ledger_path(const char *state, JobId id, const char *name)
{
    g_autofree char *folder = g_strdup_printf("%u", id);
    return g_build_filename(state, "jobs", folder, name, NULL);
}

int ledger_compare_ids(const void *a, const void *b)
{
    return (int)*(const JobId *)a - (int)*(const JobId *)b;
}

GArray *ledger_list(const char *state)
{
    GArray *ids = g_array_new(false, false, sizeof(JobId));
    g_autofree char *folder = g_build_filename(state, "jobs", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        JobId id = ledger_parse_id(name);
        if (id)
            g_array_append_val(ids, id);
    }
    g_array_sort(ids, ledger_compare_ids);
    return ids;
}

json_t *ledger_start(const char *state, const json_t *request, GError **error)
{
    g_autoptr(GArray) ids = ledger_list(state);
    for (JobId id = ids->len ? g_array_index(ids, JobId, ids->len - 1) + 1 : 1;; id++) {
        g_autofree char *folder = ledger_path(state, id, NULL);
        if (mkdir(folder, 0777) == 0) {
            json_t *job = json_pack("{s:i, s:o}", "format", 1, "id", json_sprintf("%u", id));
            fields_copy(job, request, NAMES("kind", "selectors", "pins"));
            job_move(job, "queued");
            return job;
        }
        if (errno != EEXIST) {
            fail_trouble(error, "cannot store the job: %s", g_strerror(errno));
            return NULL;
        }
    }
}

JobId job_id(const json_t *job)
{
    return ledger_parse_id(field(job, "id"));
}

bool job_is_over(const json_t *job)
{
    return !field_is(job, "state", "queued") && !field_is(job, "state", "running");
}

void job_move(json_t *job, const char *state)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    json_object_set_new(job, "state", json_string(state));
    const char *moment = job_is_over(job)                   ? "finished"
                         : field_is(job, "state", "queued") ? "created"
                                                            : "started";
    json_object_set_new(job, moment, json_string(time));
}

bool ledger_save(const char *state, const json_t *job, GError **error)
{
    g_autofree char *path = ledger_path(state, job_id(job), "job.json");
    return json_write_file(path, job, error);
}

static const Shape job_shape = {
    "a job's record", JSON_OBJECT,
    .members = (const Shape[]){
        {"id", .type = JSON_STRING},
        {"kind", .type = JSON_STRING},
        {"state", JSON_STRING, .choices = NAMES("queued", "running", "done", "cancelled", "interrupted")},
        {0}}};

json_t *ledger_load(const char *state, JobId id, GError **error)
{
    g_autofree char *path = ledger_path(state, id, "job.json");
    g_autofree char *text = file_read_text(path, LARGEST_RECORD, error);
    json_t *job = text ? shape_read(text, path, &job_shape, error) : NULL;
    /* The folder decides, in case it was moved. */
    json_object_set_new(job, "id", json_sprintf("%u", id));
    return job;
}

void ledger_check(const char *state)
{
    g_autoptr(GArray) ids = ledger_list(state);
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(GError) error = NULL;
        json_auto_t *job = ledger_load(state, g_array_index(ids, JobId, i), &error);
        if (!job)
            fprintf(stderr, "Leaving out a job: %s\n", error->message);
    }
}

/* A folder with no record belongs to a `nightly` that is still running, or that was killed. */
static bool is_abandoned(const char *folder)
{
    g_autofree char *record = g_build_filename(folder, "job.json", NULL);
    struct stat status;
    return !g_file_test(record, G_FILE_TEST_EXISTS) && stat(folder, &status) == 0 &&
           status.st_mtime < time(NULL) - ABANDONED_AFTER_SECONDS;
}

void ledger_retain(const Settings *settings)
{
    g_autoptr(GArray) ids = ledger_list(settings->state);
    bool night_seen = false;
    int kept = 0;
    for (guint i = ids->len; i-- > 0;) {
        JobId id = g_array_index(ids, JobId, i);
        g_autofree char *folder = ledger_path(settings->state, id, NULL),
                        *out = ledger_path(settings->state, id, "out");
        json_auto_t *job = ledger_load(settings->state, id, NULL);
        if (!job && is_abandoned(folder))
            tree_remove(folder);
        if (!job || !job_is_over(job))
            continue;
        bool last_night = !night_seen && field_is(job, "kind", "nightly") && field_is(job, "state", "done");
        night_seen |= last_night;
        if (++kept > MIN(settings->keep_files, settings->keep) && !last_night)
            tree_remove(kept > settings->keep ? folder : out);
    }
}
