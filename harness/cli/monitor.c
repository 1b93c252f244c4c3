#include "cli/commands.h"
#include "cli/quotes.h"

#include "base/clock.h"
#include "base/files.h"
#include "bus/listener.h"
#include "matrix/catalogue.h"
#include "matrix/results.h"
#include "monitor/recording.h"
#include "pins/lock.h"
#include "report/report.h"
#include "report/text.h"
#include "run/out_folder.h"

#include <math.h>

typedef struct {
    char *pins, *gaps, *out, *authority, *from;
    double seconds;
    gboolean verbose;
    GStrv sources, selectors;
} MonitorOptions;

static void monitor_options_clear(MonitorOptions *options)
{
    char *words[] = {options->pins, options->gaps, options->out, options->authority, options->from};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_free(words[i]);
    g_strfreev(options->sources);
    g_strfreev(options->selectors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MonitorOptions, monitor_options_clear)

typedef struct {
    const json_t *rows, *facts;
    const Gaps *gaps;
    Watch *watch;
    Intake intake;
    const char *bus; /* its address, with no secret in it */
} Hearing;

static volatile sig_atomic_t stopping;

static void stop(G_GNUC_UNUSED int number)
{
    stopping = true;
}

static bool is_address(const char *source)
{
    return g_regex_match_simple("^wss?://", source, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void print_finding(const Monitor *monitor, const Finding *finding, void *data)
{
    const Hearing *hearing = data;
    const json_t *clause = catalogue_find(hearing->rows, monitor->clause);
    if (!clause)
        return;
    g_autoptr(GPtrArray) records = record_list_new();
    g_ptr_array_add(records, record_new(monitor->clause, MONITOR_CASE, NULL, 0));
    record_add_finding(records->pdata[0],
                       (Finding){finding->label, .seen = finding->seen, .frame = NO_FRAME});
    json_auto_t *row = results_row(clause, records, hearing->gaps, hearing->facts);
    const char *gap = json_text_at(row, "findings.0.gap");
    g_autofree char *line = g_strdup_printf("%s %s: %s%s%s", gap ? "known" : "FOUND", monitor->clause,
                                            finding->seen, gap ? "; gap " : "", gap ?: "");
    print_plain(line);
    fflush(stdout);
}

static void on_frame(const char *bytes, size_t size, void *data)
{
    Hearing *hearing = data;
    intake_hear(&hearing->intake, hearing->watch, hearing->bus, bytes, size,
                hearing->intake.frames + hearing->intake.unreadable + 1, clock_now());
}

static void on_change(bool connected, const char *why, void *data)
{
    Hearing *hearing = data;
    fprintf(stderr, connected ? "Listening to %s%s%s\n" : "No connection to %s%s%s; trying again\n",
            hearing->bus, why ? ": " : "", why ?: "");
    watch_begin(hearing->watch, hearing->bus, false);
}

static void on_tick(void *data)
{
    watch_pass_time(((Hearing *)data)->watch, clock_now());
}

static bool hear_all(Hearing *hearing, const MonitorOptions *options, GError **error)
{
    if (!is_address(options->sources[0])) {
        for (char **path = options->sources; *path; path++)
            if (!recording_read(*path, hearing->watch, &hearing->intake, error))
                return false;
        return true;
    }
    g_autofree char *bus = g_strndup(options->sources[0], strcspn(options->sources[0], "?#"));
    hearing->bus = bus;
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    signal(SIGPIPE, SIG_IGN);
    return listen_to_bus(&(ListenerSpec){options->sources[0], options->authority, options->seconds, &stopping,
                                         on_frame, on_change, on_tick, hearing},
                         error);
}

static bool parse(char **argv, MonitorOptions *options, GError **error)
{
    const GOptionArg word = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"for", 0, 0, G_OPTION_ARG_DOUBLE, &options->seconds, "Listen for so long, not until Ctrl-C",
         "SECONDS"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->selectors, "Judge only these clauses",
         "SELECTOR"},
        {"pins", 0, 0, word, &options->pins,
         "The versions whose gaps are known (./pins.lock, else the built-in lock)", "FILE"},
        {"gaps", 0, 0, word, &options->gaps, "The known gaps (./specs/gaps, else the built-in ones)", "DIR"},
        {"ca", 0, 0, word, &options->authority, "Trust these certificates for wss://, not the system's",
         "FILE"},
        {"out", 0, 0, word, &options->out, "Where the reports go (results/monitor)", "DIR"},
        QUOTES_OPTION(&options->from),
        VERBOSE_OPTION(&options->verbose),
        G_OPTION_ENTRY_NULL};
    options->seconds = NAN;
    if (!command_parse(argv, "ws://HOST:PORT/ROUTE | FILE... | -", (const GOptionEntry *[]){entries, NULL},
                       &options->sources, error))
        return false;
    options->out = options->out ?: g_strdup("results/monitor");
    if (!options->sources[0])
        return fail_input(
            error,
            "monitor needs a bus's address, such as ws://HOST:PORT/core, or a recording; it has no default");
    for (char **source = options->sources; *source; source++)
        if (options->sources[1] && is_address(*source))
            return fail_input(error, "monitor takes one bus, or any number of files");
    bool timed = !isnan(options->seconds);
    options->seconds = timed ? options->seconds : 0;
    if (timed && (!is_address(options->sources[0]) || options->seconds <= 0))
        return fail_input(error, "--for takes a number of seconds above 0, and is for a live bus");
    return !options->authority || g_file_test(options->authority, G_FILE_TEST_IS_REGULAR) ||
           fail_input(error, "%s: no such file", options->authority);
}

/* A client's rules are exempt only while there is no client. */
static json_t *monitored_rows(const char *const *selectors, GError **error)
{
    json_auto_t *catalogue = catalogue_load(error),
                *rows = catalogue ? catalogue_select(catalogue, selectors, error) : NULL;
    for (size_t i = json_array_size(rows); i-- > 0;) {
        json_object_del(json_array_get(rows, i), "exempt");
        if (!monitor_find(field(json_array_get(rows, i), "id")))
            json_array_remove(rows, i);
    }
    return rows && (json_array_size(rows) || fail_input(error, "no selected clause has a monitor"))
               ? json_incref(rows)
               : NULL;
}

static json_t *facts_of(const MonitorOptions *options, GError **error)
{
    g_autoptr(Lock) lock = lock_load(options->pins, error);
    if (!lock)
        return NULL;
    json_t *pins = json_object();
    EACH_OF (const Requirement, entry, lock->entries)
        if (entry->version)
            json_object_set_new(pins, entry->name,
                                json_pack("{s:s, s:n}", "version", entry->version, "commit"));
    g_autoptr(GDateTime) started = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(started, "%FT%TZ");
    return json_pack("{s:o, s:s, s:s, s:{}}", "pins", pins, "started", timestamp, "bridge", "on", "trace");
}

static json_t *results_of(Hearing *hearing, json_t *facts, double seconds)
{
    g_autoptr(GPtrArray) records = watch_records(hearing->watch);
    json_auto_t *exercised = json_object();
    EACH_OF (const Record, record, records)
        json_object_set_new(exercised, record->clause, json_true());
    EACH_ITEM (row, hearing->rows)
        if (!json_object_get(exercised, field(row, "id")))
            g_ptr_array_add(records, record_end(record_new(field(row, "id"), MONITOR_CASE, NULL, 0),
                                                STATUS_ABSENT, "no frame exercised it"));
    const Intake *intake = &hearing->intake;
    json_object_update_new(facts, json_pack("{s:f, s:{s:I, s:I, s:O}}", "seconds", round(seconds * 10) / 10,
                                            "trace", "frames", intake->frames, "unreadable",
                                            intake->unreadable, "unreadable_at", intake->places));
    g_autofree const char **places = texts_of(intake->places);
    g_autofree char *named = g_strjoinv(", ", (char **)places);
    if (intake->unreadable)
        json_array_append_new(
            list_at(facts, "warnings"),
            json_sprintf("%lld of %lld were no message: %s%s", intake->unreadable,
                         intake->unreadable + intake->frames, named,
                         (size_t)intake->unreadable > json_array_size(intake->places) ? ", and more" : ""));
    return results_build(hearing->rows, records, hearing->gaps, facts);
}

ExitCode command_monitor(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(MonitorOptions) options = {0};
    json_auto_t *rows =
        parse(argv, &options, &error) ? monitored_rows((const char *const *)options.selectors, &error) : NULL;
    json_auto_t *facts = rows ? facts_of(&options, &error) : NULL, *places = json_array();
    g_autoptr(Gaps) gaps = facts ? gaps_load(options.gaps, &error) : NULL;
    json_auto_t *quotes = gaps && options.from ? quotes_read(options.from, rows, &error) : NULL;
    if (!gaps || (options.from && !quotes) || !out_folder_check_reports(options.out, &error))
        return error_report(error);

    Hearing hearing = {rows, facts, gaps, .intake.places = places};
    g_autoptr(Watch) watch = hearing.watch =
        watch_new(is_address(options.sources[0]) ? print_finding : NULL, &hearing);
    double started = clock_now();
    out_folder_set_reports_aside(options.out);
    if (!hear_all(&hearing, &options, &error))
        return error_report(error);
    json_auto_t *results = results_of(&hearing, facts, clock_now() - started);
    EACH_ITEM (warning, json_at(results, "warnings"))
        print_plain(field(warning, ""));
    quotes_add(quotes, results);
    report_print(stdout, results, (Printing){options.verbose, options.out});
    out_folder_drop_earlier_reports(options.out);
    return report_write(options.out, results, NULL, &error) ? results_exit_code(results, false)
                                                            : error_report(error);
}
