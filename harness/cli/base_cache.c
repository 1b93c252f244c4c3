#include "cli/base_cache.h"

#include "matrix/results.h"
#include "pins/cache.h"
#include "report/report.h"
#include "run/out_folder.h"

#include <stdio.h>

static void add_file(GChecksum *sum, const char *path)
{
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (file && g_mapped_file_get_length(file) > 0)
        g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
}

static void add_folder(GChecksum *sum, const char *folder)
{
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        add_file(sum, path);
    }
}

static char *slot_for(const Judging *judging, const Lock *lock)
{
    g_autofree char *digest = lock_digest(lock);
    g_autofree char *selectors = g_strjoinv(" ", judging->selectors);
    json_auto_t *options =
        json_pack("[s, o, O*, o, o, s, s?, s?, s?, i, O?, o]", digest, json_text(selectors),
                  judging->packages, judging_rerun_options(judging), json_text(judging->tools->python),
                  judging->tools->python_version, judging->tier, judging->shard, judging->shuffle,
                  judging->repeat, judging->config, means_to_json(judging->tools->means));
    g_autofree char *line = json_line(options);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)line, -1);
    add_file(sum, PROCESS_SELF);
    add_file(sum, judging->skill_pins);
    add_folder(sum, judging->gaps_folder ?: gaps_local_folder());
    return cache_slot("bases", g_checksum_get_string(sum));
}

/* The rest is written anew from the results and the lock. */
static bool copy_evidence(const char *from, const char *to)
{
    g_autofree char *results = g_build_filename(from, "results.json", NULL),
                    *logs = g_build_filename(from, "logs", NULL);
    g_autofree char *transcripts = g_build_filename(from, "transcripts", NULL);
    return toolchain_run("copy", (const char *[]){"cp", "-Rf", "--", results, logs, transcripts, to, NULL},
                         NULL, NULL);
}

/* Trouble may be gone next time, so it is not kept. */
static void keep(const json_t *results, const char *folder, const char *slot)
{
    if (!judging_was_steady(results))
        return;
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autofree char *shelf = g_path_get_dirname(slot);
    if (scratch && copy_evidence(folder, scratch) && folder_make(shelf, NULL))
        rename(scratch, slot);
}

/* The results were made in another folder, whose lock their rerun commands name. */
static bool adopt(json_t *results, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);
    json_t *options = json_object_get(results, "rerun_options");
    for (size_t i = 0; i + 1 < json_array_size(options); i++)
        if (g_strcmp0(json_string_value(json_array_get(options, i)), "--pins") == 0)
            json_array_set_new(options, i + 1, json_text(path));
    json_object_set_new(results, "cached", json_true());
    return report_write(folder, results, NULL, error);
}

json_t *base_cache_judge(Judging *judging, const Lock *lock, const char *folder, GError **error)
{
    /* The program behind --service may change unseen, as may a fleet's releases and golden files. */
    g_autofree char *slot =
        judging->services || judging->fleet || judging->golden ? NULL : slot_for(judging, lock);
    if (slot)
        cache_touch(slot);
    json_auto_t *results = slot ? results_load(slot, NULL) : NULL;
    if (results && out_folder_begin(folder, lock, NULL) && copy_evidence(slot, folder)) {
        judging_say("The base's results are cached", judging);
        return adopt(results, folder, error) ? json_incref(results) : NULL;
    }
    judging_say("Judging the base", judging);
    json_decref(results);
    results = judging_run(judging, lock, folder, NULL, error);
    if (!results || !report_write(folder, results, NULL, error))
        return NULL;
    if (slot)
        keep(results, folder, slot);
    return json_incref(results);
}
