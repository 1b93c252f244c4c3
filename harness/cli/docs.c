#include "base/files.h"
#include "base/version.h"
#include "cli/commands.h"
#include "matrix/catalogue.h"
#include "matrix/packages.h"
#include "matrix/results.h"
#include "pins/lock.h"
#include "report/pages.h"
#include "report/text.h"

#include <stdio.h>
#include <string.h>

#define LARGEST_PAGE ((size_t)32 << 20)

static bool check_whole(const json_t *results, const char *path, GError **error)
{
    json_auto_t *catalogue = catalogue_load(error);
    rows_drop_those_for_subjects(catalogue);
    json_auto_t *rows = results_by_id(json_object_get(results, "clauses"));
    if (json_text_at(results, "tier") || json_text_at(results, "shard"))
        return fail_input(error, "%s holds only part of a run; the pages need a full one", path);
    EACH_ITEM (clause, catalogue) {
        const json_t *row = json_object_get(rows, field(clause, "id"));
        if (!row)
            return fail_input(error, "%s lacks %s; the pages need a full run", path, field(clause, "id"));
        if (verdict_of(row) == VERDICT_ERROR)
            return fail_trouble(error, "in %s, %s could not be judged; the pages need a full run", path,
                                field(clause, "id"));
    }
    return catalogue != NULL;
}

static bool is_locked(const Lock *lock, const char *name, const json_t *pin)
{
    EACH_OF (const Requirement, entry, lock->entries)
        if (g_str_equal(entry->name, name) &&
            (entry->url ? field_is(pin, "commit", entry->revision)
                        : !json_text_at(pin, "commit") &&
                              version_compare(field(pin, "version"), entry->version) == 0))
            return true;
    return false;
}

/* The pages say that they show the stack of the lock. */
static bool check_stack(const json_t *results, const char *path, GError **error)
{
    g_autoptr(Lock) lock = lock_load(NULL, error);
    if (!lock)
        return false;
    json_t *pins = json_object_get(results, "pins");
    const char *other = NULL;
    EACH_MEMBER (name, pin, pins)
        other = other ?: is_locked(lock, name, pin) ? NULL : name;
    EACH_OF (const Requirement, entry, lock->entries)
        other = other ?: entry->marker || json_object_get(pins, entry->name) ? NULL : entry->name;
    if (other)
        return fail_input(error, "%s is not a run of %s: they differ in %s", path, lock->path, other);
    EACH_ITEM (option, json_object_get(results, "rerun_options"))
        if (g_strv_contains(NAMES("--fault", "--service", "--skill-pins", "--config"), field(option, "")))
            return fail_input(error, "%s is of a run with %s; the pages need a plain one", path,
                              field(option, ""));
    return true;
}

static bool check_generated(const char *path, const char *wanted, GError **error)
{
    g_autofree char *head = file_head(path, strcspn(wanted, "\n"));
    return !head || g_str_has_prefix(wanted, head) ||
           fail_input(error, "%s was not written by `ovos-conform docs`; move it away first", path);
}

/* Says where the page first differs from what it should be. */
static bool is_current(const char *path, const char *wanted)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = file_read_text(path, LARGEST_PAGE, &error);
    if (!text) {
        print_plain(error->message);
        return false;
    }
    g_auto(GStrv) lines = g_regex_split_simple("\r?\n", text, 0, 0);
    g_auto(GStrv) wanted_lines = g_strsplit(wanted, "\n", -1);
    size_t same = 0;
    while (lines[same] && g_strcmp0(lines[same], wanted_lines[same]) == 0)
        same++;
    if (!lines[same] && !wanted_lines[same])
        return true;
    g_autofree char *message = g_strdup_printf("%s:%zu: out of date\n- %s\n+ %s", path, same + 1,
                                               lines[same] ?: "", wanted_lines[same] ?: "");
    print_plain(message);
    return false;
}

static ExitCode update_pages(const json_t *results, const Gaps *gaps, bool check)
{
    g_autofree char *coverage = coverage_page(results), *known_gaps = known_gaps_page(gaps);
    const char *pages[][2] = {{"docs/coverage.md", coverage}, {"docs/known-gaps.md", known_gaps}};
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; !check && i < G_N_ELEMENTS(pages); i++)
        if (!check_generated(pages[i][0], pages[i][1], &error))
            return error_report(error);
    bool current = true;
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        if (check)
            current &= is_current(pages[i][0], pages[i][1]);
        else if (file_write_text(pages[i][0], pages[i][1], &error))
            printf("Wrote %s\n", pages[i][0]);
        else
            return error_report(error);
    }
    if (check)
        puts(current ? "The pages are current." : "`ovos-conform docs` writes the pages anew.");
    return current ? EXIT_CLEAN : EXIT_FINDINGS;
}

ExitCode command_docs(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = NULL;
    g_autofree char *results_path = NULL, *gaps_folder = NULL;
    gboolean check = false;
    const GOptionEntry options[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Write nothing, and exit 1 if a page is out of date",
         NULL},
        {"results", 0, 0, G_OPTION_ARG_FILENAME, &results_path, "A full run (default: " DEFAULT_RESULTS ")",
         "FILE"},
        {"gaps", 0, 0, G_OPTION_ARG_FILENAME, &gaps_folder, "Read the known gaps from this folder", "DIR"},
        G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, NULL, (const GOptionEntry *[]){options, NULL}, &arguments, &error) ||
        (*arguments && !fail_input(&error, "docs takes no argument; name the results with --results")))
        return error_report(error);
    const char *path = results_path ?: DEFAULT_RESULTS;
    json_auto_t *results = results_load(path, &error);
    g_autoptr(Gaps) gaps = results && check_whole(results, path, &error) && check_stack(results, path, &error)
                               ? gaps_load(gaps_folder, &error)
                               : NULL;
    if (gaps) /* results of an earlier release lack them */
        packages_tally(results, gaps);
    return gaps ? update_pages(results, gaps, check) : error_report(error);
}
