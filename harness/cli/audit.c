#include "cli/commands.h"

#include "audit/summary.h"
#include "cli/judging.h"
#include "report/text.h"

#include <math.h>

#define DEFAULT_OUT "results/audit"

/* The rest would change what a pass means, or mean nothing here. */
static const char *const shared_options[] = {"pins",          "with",       "override",   "out",  "python",
                                             "config",        "tier",       "shard",      "jobs", "progress",
                                             "timeout-scale", "allow-read", "no-sandbox", NULL};

static GOptionEntry *audit_options(Judging *judging)
{
    GOptionEntry *options = judging_options(judging), *kept = options;
    for (GOptionEntry *option = options; option->long_name; option++) {
        if (g_str_equal(option->long_name, "out"))
            option->description = "Where audit.json goes (" DEFAULT_OUT ")";
        if (g_strv_contains(shared_options, option->long_name))
            *kept++ = *option;
    }
    *kept = (GOptionEntry)G_OPTION_ENTRY_NULL;
    return options;
}

static void put_item(GString *out, const json_t *item)
{
    const char *detail = json_text_at(item, "label") ?: json_text_at(item, "topic");
    g_string_append_printf(out, "  %s [%s]%s%s", field(item, "clause"), json_text_at(item, "case") ?: "*",
                           detail ? " " : "", detail ?: "");
    if (json_at(item, "file"))
        g_string_append_printf(out, "  %s:%d", field(item, "file"), field_int(item, "line"));
    if (json_at(item, "survived") || json_at(item, "reason"))
        g_string_append_printf(out, "\n      %s", json_text_at(item, "reason") ?: "no reason is stated");
    g_string_append_c(out, '\n');
}

static void put_list(GString *out, const json_t *summary, const char *name, const char *heading)
{
    if (!field_size(summary, name))
        return;
    g_string_append_printf(out, "%s:\n", heading);
    EACH_ITEM (item, json_at(summary, name))
        put_item(out, item);
    g_string_append_c(out, '\n');
}

static void print_summary(const json_t *summary, const char *path)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_list(out, summary, "survivors", "Never seen to fail");
    put_list(out, summary, "pass_muted", "Pass with their services muted");
    put_list(out, summary, "stale_reasons", "Stale reasons, which no survivor needs");
    put_list(out, summary, "unaudited", "Could not be audited");
    int total = field_int(summary, "expectations"), seen = field_int(summary, "seen_to_fail"), explained = 0;
    EACH_ITEM (survivor, json_at(summary, "survivors"))
        explained += json_at(survivor, "reason") != NULL;
    g_string_append_printf(out, "Passing cases: %d, in %d attempts; passing muted: %zu\n",
                           field_int(summary, "cases"), field_int(summary, "attempts"),
                           field_size(summary, "pass_muted"));
    g_string_append_printf(out, "Not challenged, since their suites compute them: %zu expectations\n",
                           field_size(summary, "not_challenged"));
    g_string_append_printf(out, "Forbidden topics that no case saw or asked for: %zu, listed in %s\n",
                           field_size(summary, "unseen_topics"), path);
    g_string_append_printf(
        out, "Seen to fail: %d of %d expectations (%.1f%%, target %d%%); survivors: %d, explained: %d", seen,
        total, floor(1000.0 * seen / MAX(total, 1)) / 10, AUDIT_LEAST_PERCENT, total - seen, explained);
    print_plain(out->str);
}

ExitCode command_audit(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Judging) judging = JUDGING_INIT;
    g_auto(GStrv) selectors = NULL;
    g_autofree char *reasons_file = NULL;
    g_autofree GOptionEntry *options = audit_options(&judging);
    const GOptionEntry own[] = {{"reasons", 0, 0, G_OPTION_ARG_FILENAME, &reasons_file,
                                 "Why some expectations cannot be seen to fail (the built-in reasons)",
                                 "FILE"},
                                G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "[SELECTOR...]", (const GOptionEntry *[]){own, options, NULL}, &selectors,
                       &error))
        return error_report(error);
    judging.out = judging.out ?: g_strdup(DEFAULT_OUT);
    judging.audit_reasons = reasons_load(reasons_file, &error);
    if (!judging.audit_reasons || !judging_open(&judging, (const char *const *)selectors, &error) ||
        !judging_claim(&judging, NULL, &error))
        return error_report(error);

    g_autoptr(Lock) lock = judging_lock(&judging, &error);
    json_auto_t *results = lock ? judging_run(&judging, lock, judging.out, NULL, &error) : NULL;
    g_clear_pointer(&judging.progress, progress_free);
    if (!results)
        return error_report(error);

    json_t *summary = judging.audit_summary;
    fields_copy(summary, results, NAMES("started", "seconds", "boots", "selectors", "pins"));
    g_autofree char *path = g_build_filename(judging.out, "audit.json", NULL);
    print_summary(summary, path);
    return json_write_file(path, summary, &error) ? audit_exit_code(summary) : error_report(error);
}
