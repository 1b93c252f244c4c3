#include "run/out_folder.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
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

/* A folder with no transcripts/ is not an earlier run's, and what it holds is the user's. */
bool out_folder_empty(const char *folder, GError **error)
{
    static const char *const outputs[] = {"results.json",    "junit.xml",  "summary.md", "report.html",
                                          "comparison.json", "audit.json", "logs",       "transcripts"};
    if (!holds(folder, "transcripts") && (holds(folder, "pins.lock") || holds(folder, "logs")))
        return fail_input(error, "%s holds a pins.lock or logs that no run wrote; choose another --out",
                          folder);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *path = g_build_filename(folder, outputs[i], NULL);
        tree_remove(path);
    }
    g_autofree char *transcripts = g_build_filename(folder, "transcripts", NULL);
    return folder_make(transcripts, error);
}
