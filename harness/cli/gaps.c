#include "base/files.h"
#include "cli/commands.h"
#include "cli/gap_export.h"
#include "cli/owners.h"
#include "matrix/catalogue.h"
#include "matrix/gap_edits.h"
#include "matrix/results.h"
#include "report/gap_text.h"
#include "report/text.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    char *results, *folder;
    Acceptance how;
} Options;

static bool edit(const Options *options, bool accepting, const json_t *results, const json_t *rows,
                 GError **error)
{
    const char *folder = options->folder ?: GAPS_FOLDER;
    bool exists = options->folder ? g_file_test(folder, G_FILE_TEST_EXISTS) : gaps_local_folder() != NULL;
    g_autoptr(GDir) other = exists ? NULL : g_dir_open(folder, 0, NULL);
    if (other && g_dir_read_name(other))
        return fail_input(error, "%s holds something other than known gaps; name a folder with --gaps",
                          folder);
    g_autoptr(Gaps) gaps =
        !exists && options->folder && accepting ? gaps_new() : gaps_load(options->folder, error);
    if (!gaps)
        return false;
    json_auto_t *before = json_deep_copy(gaps_files(gaps));
    g_autoptr(GString) log = g_string_new(NULL);
    if (!accepting)
        gaps_prune(gaps, results, rows, log);
    else if (!gaps_accept(gaps, results, rows, &options->how, log, error))
        return false;

    bool changed = !json_equal(before, gaps_files(gaps));
    /* A new folder hides the gaps that are compiled in, so it receives them all. */
    if (changed && !(folder_make(folder, error) && gaps_save(gaps, exists ? before : NULL, folder, error)))
        return false;
    g_string_append_printf(log, changed ? "Updated %s" : "Nothing to change in %s", folder);
    print_plain(log->str);
    return true;
}

/* Whether an option is given that only `accept` takes. */
static bool has_accept_options(const Acceptance *how)
{
    return how->gap || how->case_glob || how->label_glob || how->kind || how->noticed || how->summary ||
           how->cause || how->link || how->bridge || how->versions;
}

static bool check_usage(const char *action, const Acceptance *how, GError **error)
{
    bool describes = how->package || how->kind || how->summary || how->cause || how->link || how->versions ||
                     how->impact || how->noticed;
    if (strcmp(action, "prune") == 0 && (describes || has_accept_options(how)))
        return fail_input(error, "gaps prune takes only --results, --gaps and selectors");
    if (how->bridge && !g_strv_contains(NAMES("on", "off"), how->bridge))
        return fail_input(error, "--bridge is `on` or `off` here");
    return how->gap || !describes || fail_input(error, "name the gap that this describes with --gap");
}

static bool update_gaps(char **arguments, const Options *options, GError **error)
{
    if (!check_usage(arguments[0], &options->how, error))
        return false;
    json_auto_t *results = results_load(options->results ?: DEFAULT_RESULTS, error);
    json_auto_t *rows = results ? catalogue_select(json_object_get(results, "clauses"),
                                                   (const char *const *)arguments + 1, error)
                                : NULL;
    if (!rows)
        return false;
    if (json_at(results, "replaced"))
        return fail_input(
            error, "a run with --service says nothing of the packages' gaps; compare it with --baseline");
    /* Two edits at once would each write back what they read. */
    int lock = open(options->folder ?: GAPS_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool done = edit(options, strcmp(arguments[0], "accept") == 0, results, rows, error);
    close(lock);
    return done;
}

static bool list_gaps(char **arguments, const Options *options, GError **error)
{
    const Acceptance *how = &options->how;
    if (*arguments || options->results || has_accept_options(how))
        return fail_input(error, "gaps list takes only --package, --impact and --gaps");
    if (how->impact && !g_strv_contains(gap_impacts, how->impact))
        return fail_input(error, "--impact takes users, interop or letter, not \"%s\"", how->impact);
    json_auto_t *catalogue = catalogue_load(error);
    g_autoptr(Gaps) gaps = catalogue ? gaps_load(options->folder, error) : NULL;
    json_auto_t *owners = gaps ? owners_of_rows(catalogue, gaps) : NULL;
    g_autofree char *package = gaps && how->package ? owner_named(owners, how->package, error) : NULL;
    if (!gaps || (how->package && !package))
        return false;
    json_auto_t *listed = gaps_listed(gaps, package, how->impact);
    g_autoptr(GString) text = g_string_new(NULL);
    put_gap_lines(text, "", listed, true);
    print_plain(text->str);
    if (!json_array_size(listed))
        fputs("No known gap fits.\n", stderr);
    return true;
}

static bool export_gap(char **arguments, const Options *options, GError **error)
{
    const Acceptance *how = &options->how;
    if (g_strv_length(arguments) != 1 || how->package || how->impact || has_accept_options(how))
        return fail_input(error, "gaps export takes the id of one gap, and only --results and --gaps");
    g_autoptr(Gaps) gaps = gaps_load(options->folder, error);
    const json_t *gap = gaps ? gap_named(gaps, *arguments, error) : NULL;
    g_autofree char *issue = gap ? gap_export(gap, options->results ?: DEFAULT_RESULTS, error) : NULL;
    if (issue)
        print_plain(issue);
    return issue != NULL;
}

static bool act(char **arguments, const Options *options, GError **error)
{
    const char *action = *arguments ?: "";
    if (g_str_equal(action, "list"))
        return list_gaps(arguments + 1, options, error);
    if (g_str_equal(action, "export"))
        return export_gap(arguments + 1, options, error);
    if (g_str_equal(action, "accept") || g_str_equal(action, "prune"))
        return update_gaps(arguments, options, error);
    return fail_input(error, "gaps takes `list`, `export`, `accept` or `prune`");
}

ExitCode command_gaps(char **argv)
{
    Options options = {0};
    Acceptance *how = &options.how;
    const GOptionEntry entries[] = {
        {"results", 0, 0, G_OPTION_ARG_FILENAME, &options.results, "The run (default: " DEFAULT_RESULTS ")",
         "FILE"},
        {"gaps", 0, 0, G_OPTION_ARG_FILENAME, &options.folder, "The gap files (default: " GAPS_FOLDER ")",
         "DIR"},
        {"gap", 0, 0, G_OPTION_ARG_STRING, &how->gap, "Add the findings to this gap, not to drafts", "ID"},
        {"case", 0, 0, G_OPTION_ARG_STRING, &how->case_glob, "Only these cases", "GLOB"},
        {"label", 0, 0, G_OPTION_ARG_STRING, &how->label_glob, "Only these expectations and controls",
         "GLOB"},
        {"package", 0, 0, G_OPTION_ARG_STRING, &how->package, "The package at fault", "NAME"},
        {"kind", 0, 0, G_OPTION_ARG_STRING, &how->kind,
         "bug, unimplemented, spec-trails, compatibility or race", "KIND"},
        {"impact", 0, 0, G_OPTION_ARG_STRING, &how->impact, "Whom it harms", "users|interop|letter"},
        {"noticed", 0, 0, G_OPTION_ARG_STRING, &how->noticed, "For the impact users: what they would notice",
         "TEXT"},
        {"summary", 0, 0, G_OPTION_ARG_STRING, &how->summary, "What goes wrong", "TEXT"},
        {"cause", 0, 0, G_OPTION_ARG_STRING, &how->cause, "The upstream module and function, and why",
         "TEXT"},
        {"link", 0, 0, G_OPTION_ARG_STRING, &how->link, "An upstream issue or pull request", "URL"},
        {"bridge", 0, 0, G_OPTION_ARG_STRING, &how->bridge, "The gap shows only in this bridge mode",
         "on|off"},
        {"versions", 0, 0, G_OPTION_ARG_STRING, &how->versions,
         "The versions that have it (default: the run's)", "RANGE"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = NULL;
    bool done = command_parse(argv, "list | export GAP | accept [SELECTOR...] | prune [SELECTOR...]",
                              (const GOptionEntry *[]){entries, NULL}, &arguments, &error) &&
                act(arguments, &options, &error);
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        g_free(*(char **)entry->arg_data);
    return done ? EXIT_CLEAN : error_report(error);
}
