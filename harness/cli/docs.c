#include "base/files.h"
#include "cli/commands.h"
#include "matrix/catalogue.h"
#include "matrix/results.h"
#include "report/pages.h"
#include "report/text.h"

#include <stdio.h>

#define LARGEST_PAGE ((size_t)32 << 20)

static bool check_whole(const json_t *results, const char *path, GError **error)
{
    json_auto_t *catalogue = catalogue_load(error);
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
    bool current = true;
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(GError) error = NULL;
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
    g_autoptr(Gaps) gaps =
        results && check_whole(results, path, &error) ? gaps_load(gaps_folder, &error) : NULL;
    return gaps ? update_pages(results, gaps, check) : error_report(error);
}
