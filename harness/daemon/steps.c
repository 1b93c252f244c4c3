/* The steps of a night are this program's own commands, so that one that hangs or crashes costs one target.
 */
#include "base/files.h"
#include "base/process.h"
#include "daemon/night.h"
#include "matrix/results.h"
#include "pins/lock.h"
#include "pins/text.h"
#include "report/failure.h"

#define STEP_SECONDS 7200

static void add_words(GStrvBuilder *words, const char *option, const json_t *texts)
{
    EACH_ITEM (text, texts) {
        if (option)
            add_option(words, option, json_string_value(text));
        else
            g_strv_builder_add(words, json_string_value(text));
    }
}

/* Adds what the command printed to OUT/FOLDER/log.txt. For an exit code over 1, `complaint` is set to its
 * last words. */
static bool run_step(const Night *night, GStrvBuilder *words, const char *folder, char **complaint,
                     GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(ProcessOutput) output = {0};
    if (!process_run(&(ProcessSpec){.argv = (const char *const *)argv}, STEP_SECONDS, &output, error))
        return false;
    g_autofree char *path = g_build_filename(night->out, folder, "log.txt", NULL), *earlier = NULL;
    g_file_get_contents(path, &earlier, NULL, NULL);
    g_autofree char *log = g_strconcat(earlier ?: "", output.err, output.out, NULL);
    if (output.code > EXIT_FINDINGS)
        *complaint = text_capture("(?ms).*^ovos-conform: (.*\\S)", output.err)
                         ?: g_strdup_printf("`%s` ended with status %d", argv[1], output.code);
    return file_write_text(path, log, error);
}

static bool write_lock(const Night *night, const json_t *target, const char *path, GError **error)
{
    g_autoptr(Lock) start = lock_load(json_text_at(target, "lock") ?: night->settings->pins, error);
    if (!start || !lock_save(start, path, error))
        return false;
    bool dev = json_is_true(json_at(target, "dev")), update = json_is_true(json_at(target, "update"));
    if (!dev && !update && !json_text_at(target, "channel") && !field_size(target, "pins") &&
        !field_size(target, "overrides"))
        return true;

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, PROCESS_SELF, "lock", NULL);
    add_option(words, "--pins", path);
    add_toolchain_options(words, night->settings);
    add_option(words, "--channel", json_text_at(target, "channel"));
    if (dev)
        g_strv_builder_add(words, "--dev");
    if (update)
        g_strv_builder_add(words, "--update");
    add_words(words, "--override", json_object_get(target, "overrides"));
    add_words(words, NULL, json_object_get(target, "pins"));
    g_autofree char *complaint = NULL;
    if (run_step(night, words, field(target, "name"), &complaint, error) &&
        (!complaint || fail_trouble(error, "%s", complaint)))
        return true;
    /* It still holds the lock that the target starts from. */
    tree_remove(path);
    return false;
}

static char *skills_lock_path(const Night *night, const json_t *target)
{
    return json_text_at(target, "skill-pins")
               ? g_strdup_printf("%s/%s.skills.lock", night->out, field(target, "name"))
               : NULL;
}

bool night_lock(const Night *night, const json_t *target, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.lock", night->out, field(target, "name"));
    g_autofree char *skills_path = skills_lock_path(night, target);
    const char *source = field(target, "skill-pins");
    json_auto_t *skills =
        json_pack("{s:s, s:s}", "name", field(target, "name"), *source == '/' ? "lock" : "channel", source);
    return (!skills_path || write_lock(night, skills, skills_path, error)) &&
           write_lock(night, target, path, error);
}

static bool check_judged(const json_t *results, GError **error)
{
    EACH_ITEM (row, json_object_get(results, "clauses"))
        if (row_was_judged(row) || verdict_of(row) == VERDICT_BLOCKED || verdict_of(row) == VERDICT_UNSTABLE)
            return true;
    json_auto_t *reasons = errors_by_reason(json_object_get(results, "clauses"));
    return fail_trouble(error, "%s",
                        json_object_iter_key(json_object_iter(reasons)) ?: "no clause was judged");
}

json_t *night_judge(const Night *night, const json_t *target, const char *lock, const char *with,
                    const json_t *selectors, const char *folder, GError **error)
{
    g_autofree char *out = g_build_filename(night->out, folder, NULL),
                    *pins = g_build_filename(night->out, lock, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, PROCESS_SELF, "run", NULL);
    add_run_options(words, night->settings, out, night->progress);
    add_option(words, "--pins", pins);
    g_autofree char *skills = skills_lock_path(night, target);
    add_option(words, "--skill-pins", skills);
    add_option(words, "--with", with);
    add_option(words, "--fleet", json_text_at(target, "fleet"));
    add_words(words, "--lang", json_object_get(target, "langs"));
    add_option(words, "--bridge", field(target, "bridge"));
    add_words(words, NULL, selectors);
    g_autofree char *complaint = NULL;
    if (!run_step(night, words, folder, &complaint, error))
        return NULL;
    json_auto_t *results = results_load(out, complaint ? NULL : error);
    if (!results && complaint)
        fail_trouble(error, "%s", complaint);
    return results && check_judged(results, error) ? json_incref(results) : NULL;
}
