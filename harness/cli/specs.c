#include "base/embedded.h"
#include "cli/commands.h"
#include "cli/documents.h"
#include "judge/case.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "monitor/watch.h"
#include "specs/accept.h"
#include "specs/anchors.h"
#include "specs/check.h"
#include "specs/links.h"
#include "specs/listing.h"
#include "specs/literals.h"
#include "stack/stack.h"

#include <stdio.h>
#include <string.h>

#define USAGE "check|accept|sentences --from " DOCUMENTS_USAGE " [SPEC...], or links"

typedef struct {
    ListingOptions listing;
    const char *commit; /* of the documents, if known */
    json_t *links;
    GString *out;
    unsigned specs, rows, problems;
} SpecsTally;

typedef bool Action(SpecsTally *tally, Spec *spec, const Document *document, GError **error);

static bool list_sentences(SpecsTally *tally, Spec *spec, const Document *document,
                           G_GNUC_UNUSED GError **error)
{
    if (tally->specs > 1)
        g_string_append_printf(tally->out, "== %s\n", spec_name(spec));
    spec_list_sentences(spec, document, &tally->listing, tally->out);
    return true;
}

static bool check(SpecsTally *tally, Spec *spec, const Document *document, G_GNUC_UNUSED GError **error)
{
    tally->problems += spec_check(spec, document, tally->links, tally->out);
    tally->rows += json_array_size(spec_rows(spec));
    return true;
}

/* The recorded commit does not have the new heading, so a link to it there would lead nowhere. */
static bool has_retitled(const json_t *file, const json_t *anchors)
{
    EACH_MEMBER (key, anchor, json_object_get(file, "anchors"))
        if (json_object_get(anchors, key) && !json_equal(anchor, json_object_get(anchors, key)))
            return true;
    return false;
}

static bool record(SpecsTally *tally, Spec *spec, const Document *document, GError **error)
{
    json_auto_t *before = json_deep_copy(spec->file);
    /* While a sentence is unsettled, the old outline is what says where it stood. */
    bool settled = spec_accept(spec, document, tally->out) == 0;
    json_auto_t *anchors = spec_anchors(spec, document);
    if (settled && (tally->commit || !json_equal(before, spec->file) || has_retitled(before, anchors)))
        json_object_set_new(spec->file, "commit", json_text(tally->commit));
    if (settled)
        json_object_set(spec->file, "anchors", anchors);
    if (!json_equal(before, spec->file) && !spec_save(spec, error))
        return false;
    return (!settled || spec_save_outline(spec, document, error)) && check(tally, spec, document, error);
}

static Action *find_action(const char *name)
{
    if (g_strcmp0(name, "check") == 0)
        return check;
    if (g_strcmp0(name, "accept") == 0)
        return record;
    return g_strcmp0(name, "sentences") == 0 ? list_sentences : NULL;
}

/* All of them first, so that a missing one stops `accept` before it has written anything. */
static GPtrArray *read_documents(const GPtrArray *specs, const Documents *source, GError **error)
{
    g_autoptr(GPtrArray) documents = g_ptr_array_new_with_free_func((GDestroyNotify)document_free);
    for (unsigned i = 0; i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        Document *document =
            documents_read(source, spec_name(spec), json_text_at(spec->file, "document"), error);
        if (!document)
            return NULL;
        g_ptr_array_add(documents, document);
    }
    return g_steal_pointer(&documents);
}

static json_t *rows_of(const GPtrArray *specs)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < specs->len; i++)
        json_array_extend(rows, spec_rows(specs->pdata[i]));
    return rows;
}

static json_t *compiled_suites(void)
{
    json_t *suites = json_array();
    for (size_t i = 0; i < suite_count(); i++) {
        const Suite *suite = suite_at(i);
        json_array_append_new(suites, json_pack("{s:s, s:s, s:i}", "clause", suite->clause, "file",
                                                suite->file, "line", suite->line));
    }
    return suites;
}

static json_t *describe_links(const GPtrArray *specs, GError **error)
{
    g_autoptr(Gaps) gaps = gaps_load(NULL, error);
    json_auto_t *rows = rows_of(specs), *suites = compiled_suites();
    return gaps ? links_describe(rows, suites, gaps) : NULL;
}

static bool name_is_known(const char *name)
{
    return name_is_invented(name) || g_str_equal(name, "nonce") || stack_may_define(name);
}

static unsigned check_literals(GString *out)
{
    json_auto_t *python = json_array();
    unsigned problems = 0;
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_pattern_match_simple("suites/*/*", file->path))
            problems += literals_check(file->path, file->text, name_is_known, python, out);
    return problems + literals_check_python(python, out);
}

static unsigned check_monitors(const json_t *rows, GString *out)
{
    unsigned problems = monitors_check(out);
    EACH_OF (const Monitor, monitor, monitors_all()) {
        const json_t *row = catalogue_find(rows, monitor->clause);
        bool sound = row && !field_is(row, "exempt.kind", "superseded");
        if (!sound)
            g_string_append_printf(out, "%s:%d: the monitor of %s has no row in force\n", monitor->file,
                                   monitor->line, monitor->clause);
        problems += !sound;
    }
    return problems;
}

static bool check_links(SpecsTally *tally, GError **error)
{
    g_autoptr(GPtrArray) specs = specs_load((const char *[]){NULL}, error);
    g_autoptr(Gaps) gaps = specs ? gaps_load(NULL, error) : NULL;
    if (!gaps)
        return false;
    json_auto_t *rows = rows_of(specs), *suites = compiled_suites(), *workarounds = workarounds_listed();
    /* No document stands behind these, so they are not among the specs. */
    json_auto_t *catalogue = catalogue_load(NULL), *practices = results_practices(catalogue);
    rows_drop_those_for_subjects(practices);
    json_array_extend(rows, practices);
    tally->problems = links_check(rows, suites, gaps, tally->out) +
                      links_check_races(workarounds, gaps, tally->out) + check_literals(tally->out) +
                      check_monitors(rows, tally->out);
    g_string_append_printf(tally->out, "rows: %zu, suites: %zu, problems: %u\n", json_array_size(rows),
                           suite_count(), tally->problems);
    return true;
}

static bool act(SpecsTally *tally, Action *action, const char *from, const char *const *names, GError **error)
{
    if (action == record && !specs_are_local())
        return fail_input(error,
                          "`specs accept` rewrites ./" SPECS_FOLDER ": run it in a checkout of ovos-conform");
    g_autoptr(GPtrArray) specs = specs_load(names, error);
    json_auto_t *links = specs ? describe_links(specs, error) : NULL;
    g_autoptr(Documents) source = links ? documents_open(from, error) : NULL;
    g_autoptr(GPtrArray) documents = source ? read_documents(specs, source, error) : NULL;
    if (!documents)
        return false;
    tally->links = links;
    tally->commit = source->commit ?: tally->commit;
    tally->specs = specs->len;
    for (unsigned i = 0; i < specs->len; i++)
        if (!action(tally, specs->pdata[i], documents->pdata[i], error))
            return false;
    if (action != list_sentences)
        g_string_append_printf(tally->out, "specs: %u, rows: %u, problems: %u\n", tally->specs, tally->rows,
                               tally->problems);
    return true;
}

static bool dispatch(SpecsTally *tally, const char *const *arguments, const char *from, GError **error)
{
    if (g_strcmp0(arguments[0], "links") == 0 && !arguments[1] && !from)
        return check_links(tally, error);
    Action *action = find_action(arguments[0]);
    if (!action || !from)
        return fail_input(error, "usage: ovos-conform specs " USAGE);
    if (tally->commit && (action != record || !g_regex_match_simple("^[0-9a-f]{40}\\z", tally->commit, 0, 0)))
        return fail_input(error, "--commit is for `specs accept`, and takes 40 hex digits");
    return act(tally, action, from, arguments + 1, error);
}

ExitCode command_specs(char **argv)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *from = NULL, *commit = NULL;
    SpecsTally tally = {.out = out};
    const GOptionEntry options[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "Where the spec documents are", DOCUMENTS_USAGE},
        {"commit", 0, 0, G_OPTION_ARG_STRING, &commit,
         "accept: the commit that a plain folder was taken from", "HASH"},
        {"keywords", 0, 0, G_OPTION_ARG_NONE, &tally.listing.keywords_only,
         "sentences: only those that need a row", NULL},
        {"unclaimed", 0, 0, G_OPTION_ARG_NONE, &tally.listing.unclaimed_only,
         "sentences: only those with no row", NULL},
        {"new", 0, 0, G_OPTION_ARG_NONE, &tally.listing.new_only,
         "sentences: only those that are new or changed since the last accept", NULL},
        {"width", 0, 0, G_OPTION_ARG_INT, &tally.listing.width, "sentences: cut the text at N characters",
         "N"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) error = NULL;
    if (!command_parse(argv, USAGE, (const GOptionEntry *[]){options, NULL}, &arguments, &error))
        return error_report(error);
    tally.commit = commit;
    bool done = dispatch(&tally, (const char *const *)arguments, from, &error);
    fputs(out->str, stdout);
    if (!done)
        return error_report(error);
    return tally.problems ? EXIT_FINDINGS : EXIT_CLEAN;
}
