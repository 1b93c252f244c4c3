#include "cli/commands.h"
#include "cli/judging.h"
#include "cli/quotes.h"
#include "matrix/compare.h"
#include "matrix/fields.h"
#include "pins/amend.h"
#include "pins/moves.h"
#include "pins/span.h"
#include "report/report.h"
#include "run/out_folder.h"

typedef struct {
    Judging *judging;
    Lock *lock;
    GPtrArray *points;
    bool *skipped;
    json_t *origin;         /* the results of the first point */
    json_t *changed;        /* those of the point at `differs` */
    unsigned same, differs; /* the last point known to be like the first, and the first known not to be */
} Search;

static void search_clear(Search *search)
{
    lock_free(search->lock);
    g_clear_pointer(&search->points, g_ptr_array_unref);
    g_free(search->skipped);
    json_decref(search->origin);
    json_decref(search->changed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static char *folder_of(const Search *search, unsigned index)
{
    const Requirement *point = search->points->pdata[index];
    g_autofree char *name = point->url ? g_strndup(point->revision, 10) : g_strdup(point->version);
    return g_build_filename(search->judging->out, name, NULL);
}

/* NULL for a point that does not install, does not boot, or gives no steady answer. */
static json_t *judge_point(Search *search, unsigned index, GError **error)
{
    const Toolchain *tools = search->judging->tools;
    g_autofree char *name = span_describe(search->points->pdata[index]);
    toolchain_say(tools, "Trying %s", name);
    g_autoptr(GPtrArray) changes = requirements_new();
    g_ptr_array_add(changes, requirement_copy(search->points->pdata[index]));
    g_autoptr(Lock) lock = lock_apply(search->lock, changes, tools, error);
    if (!lock)
        return NULL;
    g_auto(GStrv) moves = moves_describe(search->lock, lock, changes);
    for (char **move = moves; *move; move++)
        toolchain_say(tools, "  %s", *move);
    g_autofree char *folder = folder_of(search, index);
    json_auto_t *results = judging_run(search->judging, lock, folder, NULL, error);
    if (results)
        quotes_add(search->judging->quotes, results);
    if (!results || !report_write(folder, results, NULL, error))
        return NULL;
    if (judging_was_steady(results))
        return json_incref(results);
    fail_trouble(error, "not every selected clause could be judged; see %s/summary.md", folder);
    return NULL;
}

static bool differs_from_origin(const Search *search, const json_t *results)
{
    json_auto_t *comparison = compare_results(search->origin, results, false);
    return field_size(comparison, "worse") + field_size(comparison, "better") +
               field_size(comparison, "changed") + field_size(comparison, "new") >
           0;
}

/* The untried point that is nearest the middle of what is left; 0 if there is none. */
static unsigned next_point(const Search *search)
{
    int middle = (int)(search->same + search->differs) / 2;
    unsigned best = 0;
    for (unsigned i = search->same + 1; i < search->differs; i++)
        if (!search->skipped[i] && (!best || abs((int)i - middle) < abs((int)best - middle)))
            best = i;
    return best;
}

static void narrow(Search *search)
{
    for (unsigned index; (index = next_point(search));) {
        g_autoptr(GError) error = NULL;
        json_auto_t *results = judge_point(search, index, &error);
        if (!results) {
            toolchain_say(search->judging->tools, "Skipped: %s", error->message);
            search->skipped[index] = true;
        } else if (differs_from_origin(search, results)) {
            search->differs = index;
            json_decref(search->changed);
            search->changed = json_incref(results);
        } else {
            search->same = index;
        }
    }
}

/* Unless the user has chosen the rest of the stack, it is the one that TO was released with. */
static void choose_stack(Search *search)
{
    const Judging *judging = search->judging;
    const Requirement *last = search->points->pdata[search->points->len - 1];
    Lock *then = judging->pins || judging->with || judging->subjects
                     ? NULL
                     : span_lock_of_the_day(search->lock, last, judging->tools);
    if (then) {
        lock_free(search->lock);
        search->lock = then;
    }
}

static bool judge_ends(Search *search, const char *from, const char *to, GError **error)
{
    search->differs = search->points->len - 1;
    search->skipped = g_new0(bool, search->points->len);
    if (!(search->origin = judge_point(search, 0, error)) ||
        !(search->changed = judge_point(search, search->differs, error))) {
        g_prefix_error(error, "%s cannot be an end of the search: ", search->origin ? to : from);
        return false;
    }
    return differs_from_origin(search, search->changed) ||
           fail_input(error, "%s and %s give the same findings, so there is nothing to search for", from, to);
}

static void print_answer(const Search *search)
{
    json_auto_t *comparison = compare_results(search->origin, search->changed, false);
    g_autofree char *folder = folder_of(search, search->differs);
    report_print_comparison(stdout, search->changed, comparison,
                            (Printing){.verbose = search->judging->verbose});
    printf("\nIts reports are in %s\n", folder);
    for (unsigned i = search->same + 1; i < search->differs; i++) {
        g_autofree char *skipped = span_describe(search->points->pdata[i]);
        printf("Could not be judged, and may hold the change: %s\n", skipped);
    }
    g_autofree char *first = span_describe(search->points->pdata[search->differs]);
    printf("First to differ: %s\n", first);
}

static bool parse(char **argv, Judging *judging, GStrv *words, GError **error)
{
    g_autofree GOptionEntry *shared = judging_options_with_own_base(judging);
    if (!command_parse(argv, "SELECTOR PACKAGE FROM TO", (const GOptionEntry *[]){shared, NULL}, words,
                       error))
        return false;
    if (g_strv_length(*words) != 4)
        return fail_input(
            error,
            "bisect takes SELECTOR PACKAGE FROM TO, such as: PIPELINE-1/7.1 ovos-core 3.2.0a1 3.2.3a1");
    if (judging->baseline)
        return fail_input(error, "bisect compares with FROM, and takes no --baseline");
    return judging_open(judging, (const char *[]){(*words)[0], NULL}, error);
}

ExitCode command_bisect(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Judging) judging = JUDGING_INIT;
    g_auto(GStrv) words = NULL;
    g_auto(Search) search = {.judging = &judging};
    if (!parse(argv, &judging, &words, &error) || !(search.lock = judging_lock(&judging, &error)) ||
        !(search.points = span_points(search.lock, words[1], words[2], words[3], judging.tools, &error)))
        return error_report(error);
    choose_stack(&search);
    if ((judging.claim = out_folder_claim(judging.out, judging_say, &judging, &error)) < 0 ||
        !judge_ends(&search, words[2], words[3], &error))
        return error_report(error);
    narrow(&search);
    g_clear_pointer(&judging.progress, progress_free);
    print_answer(&search);
    return EXIT_CLEAN;
}
