/* The options of judging.h: their table, their checks, and what they load. */
#include "cli/judging.h"

#include "bus/fault.h"
#include "cli/owners.h"
#include "cli/quotes.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "matrix/results.h"
#include "ovos/config.h"
#include "ovos/services.h"
#include "pins/amend.h"
#include "pins/pin.h"
#include "report/report.h"
#include "run/golden.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MOST_JOBS 256
#define MOST_REPEATS 1000

GOptionEntry *judging_options(Judging *j)
{
    const GOptionArg word = G_OPTION_ARG_FILENAME, words = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"pins", 0, 0, word, &j->pins, "The lock to install (./pins.lock, else the built-in one)", "FILE"},
        {"with", 0, 0, words, &j->with, "Set or add a pin for this run", "PIN"},
        {"override", 0, 0, words, &j->overrides, "Replace what the packages require of one package", "REQ"},
        {"gaps", 0, 0, word, &j->gaps_folder, "The known gaps (./specs/gaps, else the built-in ones)", "DIR"},
        {"baseline", 0, 0, word, &j->baseline, "Fail only on what is worse than in this earlier run",
         "RESULTS"},
        {"out", 0, 0, word, &j->out, "Where the reports go (results)", "DIR"},
        QUOTES_OPTION(&j->from),
        {"python", 0, 0, word, &j->toolchain.python, "The Python to run the stack on", "PATH"},
        SANDBOX_OPTIONS(&j->toolchain),
        {"bridge", 0, 0, word, &j->bridge, "The bus client's bridge to legacy topics (on)", "on|off|both"},
        {"skill-pins", 0, 0, word, &j->skill_pins, "Run skills from this second lock", "FILE"},
        {"package", 0, 0, words, &j->package_names, "Judge only the rows of this package of the stack",
         "NAME"},
        {"subject", 0, 0, words, &j->subjects,
         "Judge only this package's skills and plugins; it may be repeated", "PIN"},
        {"fleet", 0, 0, word, &j->fleet_source, "Judge every skill that a channel or a file names, together",
         "CHANNEL|FILE"},
        {"golden", 0, 0, words, &j->golden_files, "A skill's golden utterances (those in its checkout)",
         "FILE|GLOB"},
        {"lang", 0, 0, words, &j->langs, "Speak to skills only in this language (all; for a fleet, en-US)",
         "TAG"},
        {"config", 0, 0, word, &j->config_file, "A mycroft.conf to merge into every stack's", "FILE"},
        {"service", 0, 0, words, &j->services, "Start this command in a service's place", "NAME=COMMAND"},
        {"tier", 0, 0, word, &j->tier, "Judge only a few clauses of each spec", "smoke"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &j->jobs, "Stacks at once (two to seven per core)", "N"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &j->repeat, "Run each case N times; repeats must agree", "N"},
        {"shuffle", 0, 0, word, &j->shuffle, "Run the cases in a random order", "SEED"},
        {"alone", 0, 0, G_OPTION_ARG_NONE, &j->alone, "Give each case the stack to itself", NULL},
        {"no-preload", 0, 0, G_OPTION_ARG_NONE, &j->no_preload, "Start each service in a fresh Python", NULL},
        {"shard", 0, 0, word, &j->shard, "Judge one of N parts of the selection", "I/N"},
        {"timeout-scale", 0, 0, G_OPTION_ARG_DOUBLE, &j->time_scale, "Multiply every wait", "X"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &j->strict,
         "Also fail on a gap that has closed; in a comparison, on any change but for the better", NULL},
        {"fault", 0, 0, word, &j->fault, "Plant a fault in what the services send", "FAULT"},
        VERBOSE_OPTION(&j->verbose),
        {"progress", 0, 0, word, &j->progress_file, "Append a JSON line for each event", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    return g_memdup2(entries, sizeof entries);
}

GOptionEntry *judging_options_with_own_base(Judging *j)
{
    GOptionEntry *entries = judging_options(j);
    for (GOptionEntry *entry = entries; entry->long_name; entry++)
        if (entry->arg_data == &j->baseline)
            entry->flags |= G_OPTION_FLAG_HIDDEN;
    return entries;
}

static bool check_fault(const char *text, GError **error)
{
    g_autoptr(Fault) fault = fault_parse(text, error);
    const char *service = fault ? fault_service(fault) : NULL;
    if (service && !service_named(service))
        return fail_input(error, "--fault: there is no service \"%s\"", service);
    return fault != NULL;
}

static bool check_values(Judging *j, GError **error)
{
    guint64 seed = 0;
    if (!g_strv_contains((const char *[]){"on", "off", "both", NULL}, j->bridge))
        return fail_input(error, "--bridge takes on, off or both, not \"%s\"", j->bridge);
    if (j->tier && !g_str_equal(j->tier, "smoke"))
        return fail_input(error, "--tier takes smoke, not \"%s\"", j->tier);
    if (j->jobs < 0 || j->jobs > MOST_JOBS)
        return fail_input(error, "--jobs takes a number from 1 to %d", MOST_JOBS);
    if (j->repeat < 1 || j->repeat > MOST_REPEATS)
        return fail_input(error, "--repeat takes a number from 1 to %d", MOST_REPEATS);
    if (!(j->time_scale >= 0.01 && j->time_scale <= 100))
        return fail_input(error, "--timeout-scale takes a number from 0.01 to 100");
    if (j->shuffle && !g_ascii_string_to_unsigned(j->shuffle, 10, 0, G_MAXUINT32, &seed, NULL))
        return fail_input(error, "--shuffle takes a whole number from 0 to %u", G_MAXUINT32);
    j->seed = (guint32)seed;
    return !j->fault || check_fault(j->fault, error);
}

static bool read_service(Judging *j, const char *option, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(option, "=", 2);
    if (g_strv_length(parts) != 2 || !g_shell_parse_argv(parts[1], NULL, NULL, NULL))
        return fail_input(error, "--service takes NAME=COMMAND, not \"%s\"", option);
    if (!service_named(parts[0])) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (const Service *const *service = service_table; *service; service++)
            g_string_append_printf(names, " %s", (*service)->name);
        return fail_input(error, "--service: there is no service \"%s\". These exist:%s", parts[0],
                          names->str);
    }
    json_object_set_new(j->commands, parts[0], json_text(parts[1]));
    return true;
}

static bool is_smoke(const Suite *suite)
{
    for (size_t i = 0; suite && i < suite_case_count(suite); i++)
        if (suite_case_info(suite, i).smoke)
            return true;
    return false;
}

static bool keep_smoke_rows(json_t *rows, GError **error)
{
    for (size_t i = json_array_size(rows); i-- > 0;)
        if (!is_smoke(suite_find(json_text_at(json_array_get(rows, i), "id"))))
            json_array_remove(rows, i);
    return json_array_size(rows) || fail_input(error, "no selected clause is in the smoke tier");
}

/* Neighbouring rows share stacks, so a shard is a run of rows. */
static bool keep_shard(json_t *rows, const char *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
    guint64 part, count, total = json_array_size(rows);
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, total, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &part, NULL))
        return fail_input(error, "--shard takes I/N, with I from 1 to N and N at most %u, the number of rows",
                          (unsigned)total);
    for (size_t i = total; i-- > 0;)
        if (i * count / total != part - 1)
            json_array_remove(rows, i);
    return true;
}

/* Else a new suite would be passed over in silence. */
static bool suites_have_rows(const json_t *catalogue, const char *const *selectors, GError **error)
{
    json_auto_t *ids = results_by_id(catalogue);
    g_autoptr(GPtrArray) suites = suites_all();
    EACH_OF (const Suite, suite, suites)
        if (!json_object_get(ids, suite->clause) && selectors_match(selectors, suite->clause))
            return fail_input(error, "%s:%d: the suite of %s needs a row; add one to specs/%.*s.json",
                              suite->file, suite->line, suite->clause, (int)strcspn(suite->clause, "/"),
                              suite->clause);
    return true;
}

static bool keep_package_rows(Judging *j, GError **error)
{
    if (j->subjects || j->fleet_source)
        return fail_input(
            error, "--package is for a package of the stack; it does not go with --subject or --fleet");
    j->packages = owners_select(j->rows, (const char *const *)j->package_names, j->gaps, error);
    return j->packages != NULL;
}

static bool select_rows(Judging *j, GError **error)
{
    json_auto_t *catalogue = catalogue_load(error);
    j->rows = catalogue && suites_have_rows(catalogue, (const char *const *)j->selectors, error)
                  ? catalogue_select(catalogue, (const char *const *)j->selectors, error)
                  : NULL;
    if (j->rows && !j->subjects && !j->fleet_source)
        rows_drop_those_for_subjects(j->rows);
    if (j->rows && !json_array_size(j->rows))
        return fail_input(error, "those rows judge somebody's package; name it with --subject or --fleet");
    if (j->rows && j->package_names && !keep_package_rows(j, error))
        return false;
    return j->rows && (!j->tier || keep_smoke_rows(j->rows, error)) &&
           (!j->shard || keep_shard(j->rows, j->shard, error));
}

/* All that can be found wrong with them before anything is fetched. */
static bool read_pins(Judging *j, GError **error)
{
    g_autoptr(GPtrArray) with = pins_parse((const char *const *)j->with, error);
    g_autoptr(GPtrArray) subject = with ? pins_parse((const char *const *)j->subjects, error) : NULL;
    if (!subject || !(j->start = lock_load(j->pins, error)))
        return false;
    g_autoptr(Lock) overridden = lock_with_overrides(j->start, (const char *const *)j->overrides, error);
    g_autoptr(Lock) skills = overridden && j->skill_pins ? lock_load(j->skill_pins, error) : NULL;
    return overridden && (!j->skill_pins || skills);
}

static bool read_subject_options(Judging *j, GError **error)
{
    if ((j->langs || j->golden_files) && !j->subjects && !j->fleet_source)
        return fail_input(error, "--lang and --golden are for the skills of --subject or --fleet");
    g_autofree char *typed =
        j->langs ? g_strjoinv(",", j->langs) : g_strdup(j->fleet_source ? "en-US" : NULL);
    g_strfreev(j->langs);
    j->langs = typed ? g_strsplit(typed, ",", -1) : NULL;
    if (typed && !*typed)
        return fail_input(error, "--lang takes a language tag, such as pt-BR");
    for (char **lang = j->langs; lang && *lang; lang++) {
        char *tag = language_tag(g_strstrip(*lang));
        if (!tag)
            return fail_input(error, "--lang takes a language tag, such as pt-BR, not \"%s\"", *lang);
        g_free(*lang);
        *lang = tag;
    }
    return !j->golden_files || (j->golden = golden_read((const char *const *)j->golden_files, error));
}

bool judging_open(Judging *j, const char *const *selectors, GError **error)
{
    j->out = j->out ?: g_strdup("results");
    j->bridge = j->bridge ?: g_strdup("on");
    j->selectors = g_strdupv((char **)selectors) ?: g_new0(char *, 1);
    j->commands = json_object();
    j->subject_packages = json_object();
    j->progress = progress_new(stderr);
    for (char **service = j->services; service && *service; service++)
        if (!read_service(j, *service, error))
            return false;
    if (!check_values(j, error) || (j->config_file && !(j->config = config_read(j->config_file, error))) ||
        !read_subject_options(j, error) || !(j->gaps = gaps_load(j->gaps_folder, error)) ||
        !gaps_add_built_in_races(j->gaps, error) || !select_rows(j, error))
        return false;
    if (j->from && !(j->quotes = quotes_read(j->from, j->rows, error)))
        return false;
    if (j->progress_file && !(j->events = fopen(j->progress_file, "ae")))
        return fail_input(error, "%s: %s", j->progress_file, g_strerror(errno));
    if (!j->gaps_folder && gaps_local_folder())
        judging_say("Taking the known gaps from ./" GAPS_FOLDER, j);
    return read_pins(j, error) && (j->tools = toolchain_new(&j->toolchain, judging_say, j, error)) &&
           (!j->services || toolchain_admit(j->tools, "--service", error)) &&
           (!j->fleet_source || (j->fleet = fleet_read(j->fleet_source, j->tools, error)));
}

/* The name of a package that is locked already means that pin. */
static Lock *add_subjects(Judging *j, const Lock *lock, GError **error)
{
    g_autoptr(GStrvBuilder) added = g_strv_builder_new();
    json_object_clear(j->subject_packages);
    for (char **subject = j->subjects; subject && *subject; subject++) {
        g_autofree char *name = package_normalise(*subject);
        bool locked = lock_find(lock, name) && !g_file_test(*subject, G_FILE_TEST_IS_DIR);
        g_autofree char *package = locked ? g_strdup(name) : lock_package_of(lock, *subject, j->tools, error);
        g_autoptr(Pin) pin = package ? pin_parse(*subject, error) : NULL;
        if (!pin)
            return NULL;
        json_object_set_new(j->subject_packages, package, json_text(pin->folder));
        if (!locked)
            g_strv_builder_add(added, *subject);
    }
    g_auto(GStrv) pins = g_strv_builder_end(added);
    return lock_amend(lock, (const char *const *)pins, NULL, j->tools, error);
}

Lock *judging_lock(Judging *j, GError **error)
{
    g_autoptr(Lock) amended = lock_amend(j->start, (const char *const *)j->with,
                                         (const char *const *)j->overrides, j->tools, error);
    return amended ? add_subjects(j, amended, error) : NULL;
}

Lock *judging_lock_with_subject(Judging *j, GError **error)
{
    return add_subjects(j, j->start, error);
}

static void add_option(json_t *options, const char *name, const char *value)
{
    if (!value)
        return;
    json_array_append_new(options, json_string(name));
    json_array_append_new(options, json_text(value));
}

json_t *judging_rerun_options(const Judging *j)
{
    json_t *options = json_array();
    char scale[G_ASCII_DTOSTR_BUF_SIZE];
    add_option(options, "--gaps", j->gaps_folder);
    add_option(options, "--python", j->toolchain.python);
    for (char **path = j->toolchain.allow_read; path && *path; path++)
        add_option(options, "--allow-read", *path);
    add_option(options, "--bridge", g_str_equal(j->bridge, "on") ? NULL : j->bridge);
    add_option(options, "--skill-pins", j->skill_pins);
    /* A checkout is named again for its golden utterances, and so that an edit is what is judged next. */
    EACH_MEMBER (package, folder, j->subject_packages)
        add_option(options, "--subject", json_string_value(folder) ?: package);
    add_option(options, "--fleet", j->fleet_source);
    for (char **file = j->golden_files; file && *file; file++)
        add_option(options, "--golden", *file);
    for (char **lang = j->langs; lang && *lang; lang++)
        add_option(options, "--lang", *lang);
    add_option(options, "--fault", j->fault);
    add_option(options, "--config", j->config_file);
    add_option(options, "--timeout-scale",
               j->time_scale == 1 ? NULL : g_ascii_formatd(scale, sizeof scale, "%g", j->time_scale));
    for (char **service = j->services; service && *service; service++)
        add_option(options, "--service", *service);
    if (j->toolchain.no_sandbox)
        json_array_append_new(options, json_string("--no-sandbox"));
    return options;
}

void judging_clear(Judging *j)
{
    char *words[] = {j->pins,          j->gaps_folder, j->baseline,    j->out,     j->bridge,
                     j->skill_pins,    j->config_file, j->tier,        j->shuffle, j->shard,
                     j->progress_file, j->fault,       j->fleet_source};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_free(words[i]);
    GStrv lists[] = {j->with,     j->overrides,    j->services, j->selectors,
                     j->subjects, j->golden_files, j->langs,    j->package_names};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    toolchain_options_clear(&j->toolchain);
    lock_free(j->start);
    if (j->claim >= 0)
        close(j->claim);
    json_decref(j->rows);
    json_decref(j->packages);
    json_decref(j->subject_packages);
    json_decref(j->golden);
    json_decref(j->quotes);
    g_free(j->from);
    g_clear_pointer(&j->fleet, fleet_free);
    json_decref(j->audit_reasons);
    json_decref(j->audit_summary);
    json_decref(j->config);
    json_decref(j->commands);
    g_clear_pointer(&j->gaps, gaps_free);
    g_clear_pointer(&j->tools, toolchain_free);
    g_clear_pointer(&j->progress, progress_free);
    g_clear_pointer(&j->events, fclose);
}
