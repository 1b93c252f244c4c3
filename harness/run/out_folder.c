#include "run/out_folder.h"

#include "base/each.h"
#include "base/files.h"
#include "pins/store.h"
#include "pins/untracked.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define HEAD_BYTES 1024
#define ASIDE ".earlier"
#define TRANSCRIPTS "transcripts/[0-9][0-9]*-*.jsonl"
#define TRANSCRIPT_START "^(\\{\"seq\": |$)"

/* Each with how it begins. */
static const char *const reports[][2] = {
    {"results.json", "^\\{\\s*\"format\": \\d+,\\s*\"harness\": "},
    {"comparison.json", "^\\{\\s*\"format\": \\d+,\\s*\"worse\": "},
    {"audit.json", "^\\{\\s*\"format\": \\d+,\\s*\"cases\": \\d+,\\s*\"attempts\": "},
    {"junit.xml", "<testsuites name=\"ovos-conform\""},
    {"summary.md", "^## ovos-conform: "},
    {"report.html", "<title>ovos-conform"},
};

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static bool begins(const char *folder, const char *name, const char *pattern)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *head = file_head(path, HEAD_BYTES);
    return head && g_regex_match_simple(pattern, head, G_REGEX_RAW, 0);
}

static void remove_from(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    tree_remove(path);
}

/* Full paths. */
static GPtrArray *matching(const char *folder, const char *pattern)
{
    g_autoptr(GRegex) special = g_regex_new("[][*?\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace(special, folder, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *wanted = g_build_filename(plain, pattern, NULL);
    glob_t found = {0};
    glob(wanted, 0, NULL, &found);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

int out_folder_claim(const char *folder, void (*say)(const char *line, void *data), void *data,
                     GError **error)
{
    if (!folder_make(folder, error))
        return -1;
    int claim = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (claim < 0) {
        fail_trouble(error, "%s: %s", folder, g_strerror(errno));
    } else if (flock(claim, LOCK_EX | LOCK_NB) != 0) {
        g_autofree char *note = g_strdup_printf("Waiting for another run that writes to %s", folder);
        say(note, data);
        flock(claim, LOCK_EX);
    }
    return claim;
}

static bool fail_foreign(const char *folder, const char *name, GError **error)
{
    return fail_input(error, "%s holds a %s that no run wrote; choose another --out", folder, name);
}

bool out_folder_check_reports(const char *folder, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autofree char *aside = g_strconcat(reports[i][0], ASIDE, NULL);
        for (const char *const *name = (const char *const[]){reports[i][0], aside, NULL}; *name; name++)
            if (holds(folder, *name) && !begins(folder, *name, reports[i][1]))
                return fail_foreign(folder, *name, error);
    }
    return true;
}

/* The first release left no mark, but a folder of transcripts, and a report or a stack's log beside it. */
static bool is_unmarked_run(const char *folder)
{
    g_autoptr(GPtrArray) logs = matching(folder, "logs/[0-9][0-9]*-*/bus.log");
    g_autoptr(GPtrArray) transcripts = matching(folder, "transcripts/*");
    g_autoptr(GPtrArray) own = matching(folder, TRANSCRIPTS);
    bool shown = logs->len > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autofree char *aside = g_strconcat(reports[i][0], ASIDE, NULL);
        shown |= own->len == transcripts->len && (holds(folder, reports[i][0]) || holds(folder, aside));
    }
    bool empty = !transcripts->len && !holds(folder, LOCK_FILE) && !holds(folder, "logs");
    return holds(folder, "transcripts") && (shown || empty);
}

static char *checksum_of_lock(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL),
                    *bytes = file_head(path, REQUIREMENTS_MAX_BYTES);
    return bytes ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, bytes, -1) : NULL;
}

/* The mark holds the checksum of the lock that was saved. Any other is the user's work. A run that was killed
 * while it saved its lock has left only the digest of the pins. */
static bool lock_is_ours(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL), *checksum = checksum_of_lock(folder);
    if (!checksum || begins(folder, OUTPUT_MARK, checksum))
        return checksum != NULL;
    g_autoptr(Lock) saved = lock_load(path, NULL);
    g_autofree char *digest = saved ? lock_digest(saved) : NULL;
    return digest && begins(folder, OUTPUT_MARK, digest);
}

bool out_folder_check(const char *folder, GError **error)
{
    if (!out_folder_check_reports(folder, error))
        return false;
    if (holds(folder, OUTPUT_MARK))
        return !holds(folder, LOCK_FILE) || lock_is_ours(folder) || fail_foreign(folder, LOCK_FILE, error);
    for (const char *const *name =
             (const char *const[]){LOCK_FILE, "logs", "transcripts", STORE_SNAPSHOTS, NULL};
         *name; name++)
        if (holds(folder, *name) && !is_unmarked_run(folder))
            return fail_foreign(folder, *name, error);
    return true;
}

void out_folder_set_reports_aside(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autofree char *path = g_build_filename(folder, reports[i][0], NULL),
                        *aside = g_strconcat(path, ASIDE, NULL);
        rename(path, aside);
    }
}

void out_folder_drop_earlier_reports(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autofree char *aside = g_strconcat(reports[i][0], ASIDE, NULL);
        remove_from(folder, reports[i][0]);
        remove_from(folder, aside);
    }
}

/* What the user has put among them stays. */
static void remove_logs_and_transcripts(const char *folder)
{
    g_autoptr(GPtrArray) logs = matching(folder, "logs/[0-9][0-9]*-*/*.log");
    g_autoptr(GPtrArray) stacks = matching(folder, "logs/[0-9][0-9]*-*");
    g_autoptr(GPtrArray) transcripts = matching(folder, TRANSCRIPTS);
    EACH_OF (const char, log, logs)
        unlink(log);
    EACH_OF (const char, stack, stacks)
        rmdir(stack);
    EACH_OF (const char, transcript, transcripts)
        if (begins(transcript, NULL, TRANSCRIPT_START))
            unlink(transcript);
}

/* `coming` is the lock that is about to be saved, or NULL. */
static bool mark(const char *folder, const Lock *coming, GError **error)
{
    g_autofree char *path = g_build_filename(folder, OUTPUT_MARK, NULL), *checksum = checksum_of_lock(folder);
    g_autofree char *digest = coming ? lock_digest(coming) : NULL;
    g_autofree char *text = g_strconcat("Written by ovos-conform, which replaces its own files here.\n",
                                        checksum ?: "", "\n", digest, NULL);
    return file_write_text(path, text, error);
}

bool out_folder_begin(const char *folder, const Lock *lock, GError **error)
{
    /* The lock may name snapshots that are about to go. */
    g_autoptr(Lock) detached = lock_detached(lock, error);
    if (!detached || !mark(folder, lock, error))
        return false;
    out_folder_drop_earlier_reports(folder);
    remove_logs_and_transcripts(folder);
    remove_from(folder, STORE_SNAPSHOTS);
    g_autofree char *logs = g_build_filename(folder, "logs", NULL),
                    *path = g_build_filename(folder, LOCK_FILE, NULL);
    g_autofree char *transcripts = g_build_filename(folder, "transcripts", NULL);
    return folder_make(logs, error) && folder_make(transcripts, error) && lock_save(detached, path, error) &&
           mark(folder, NULL, error);
}
