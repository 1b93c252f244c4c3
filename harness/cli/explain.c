#include "base/names.h"
#include "cli/commands.h"
#include "cli/documents.h"
#include "cli/explain_package.h"
#include "cli/owners.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "matrix/gaps.h"
#include "matrix/results.h"
#include "report/gap_text.h"
#include "report/text.h"
#include "specs/listing.h"

#include <stdio.h>

static void put_suite(GString *out, const json_t *row)
{
    const Suite *suite = suite_find(field(row, "id"));
    if (!suite) {
        if (json_object_get(row, "exempt"))
            g_string_append_printf(out, "  exempt  %s: %s\n", field(row, "exempt.kind"),
                                   field(row, "exempt.reason"));
        else
            g_string_append(out, "  suite   none yet\n");
        return;
    }
    g_string_append_printf(out, "  suite   %s:%d\n  cases   ", suite->file, suite->line);
    for (size_t i = 0; i < suite_case_count(suite); i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", suite_case_name(suite, i));
    g_string_append_printf(out, "\n  run     ovos-conform run %s\n", suite->clause);
}

static void put_gap(GString *out, const json_t *gap)
{
    g_string_append_printf(out, "\n  Known gap %s (%s, in %s %s", field(gap, "id"), field(gap, "kind"),
                           field(gap, "package"), field(gap, "versions"));
    if (json_text_at(gap, "bridge"))
        g_string_append_printf(out, ", with the bridge %s", field(gap, "bridge"));
    g_string_append_printf(out, ")\n    %s\n    Cause: %s\n", field(gap, "summary"),
                           gap_is_draft(gap) ? "none yet, so this draft explains nothing"
                                             : field(gap, "cause"));
    if (*field(gap, "link"))
        g_string_append_printf(out, "    %s\n", field(gap, "link"));
}

static void put_clause(GString *out, const json_t *row, const Gaps *gaps)
{
    g_string_append_printf(out, "%s\n  %s\n\n  level   %s\n  binds   %s\n  spec    %s (%s", field(row, "id"),
                           field(row, "summary"), field(row, "level"), field(row, "role"),
                           field(row, "source.title"),
                           json_text_at(row, "source.document") ?: "beyond the specs");
    if (json_text_at(row, "source.commit"))
        g_string_append_printf(out, " at %.12s", field(row, "source.commit"));
    g_string_append(out, ")\n");
    if (json_text_at(row, "link"))
        g_string_append_printf(out, "  link    %s\n", field(row, "link"));
    put_suite(out, row);

    const json_t *gap = NULL;
    EACH_ITEM (naming, gaps_naming(gaps, field(row, "id"))) {
        if (gap != json_object_get(naming, "gap"))
            put_gap(out, gap = json_object_get(naming, "gap"));
        const char *seen = json_text_at(naming, "entry.seen");
        g_string_append_printf(out, "    case %s, \"%s\": %s%s\n", field(naming, "entry.case"),
                               field(naming, "entry.label"), seen ? "saw " : "blocked", seen ?: "");
    }
}

/* `*document` is that of the row before, and is replaced when the spec changes. */
static bool put_sentences(GString *out, const json_t *row, const Documents *source, Document **document,
                          GError **error)
{
    const char *name = field(row, "source.document");
    if (field_is(row, "level", "PRACTICE"))
        return true; /* no document stands behind it */
    if (*document && !g_str_equal((*document)->path, name))
        g_clear_pointer(document, document_free);
    if (!*document)
        *document = documents_read(source, field(row, "source.spec"), name, error);
    if (*document)
        row_quote(row, *document, out);
    return *document != NULL;
}

static bool put_clauses(GString *out, const json_t *rows, const Gaps *gaps, const char *from, GError **error)
{
    g_autoptr(Documents) source = from ? documents_open(from, error) : NULL;
    if (from && !source)
        return false;
    g_autoptr(Document) document = NULL;
    EACH_ITEM (row, rows) {
        put_clause(g_string_append(out, out->len ? "\n" : ""), row, gaps);
        if (source && !put_sentences(out, row, source, &document, error))
            return false;
    }
    return true;
}

/* A word that selects no clause may be a slip for a package or a gap, unless it looks like a clause. */
static bool check_selector(const json_t *catalogue, const json_t *owners, const Gaps *gaps, const char *word,
                           GError **error)
{
    g_autoptr(GError) problem = NULL;
    json_auto_t *rows = catalogue_select(catalogue, NAMES(word), &problem);
    if (rows)
        return true;
    g_autofree char *package = package_normalise(word);
    const char *near = g_regex_match_simple("/|-[0-9]+$|^[A-Z-]*$", word, 0, 0)
                           ? NULL
                           : nearest_key(owners, package) ?: nearest_key(gaps_by_id(gaps), word);
    return near ? fail_input(error, "\"%s\" is no clause, known gap or package; did you mean %s?", word, near)
                : fail_input(error, "%s", problem->message);
}

static bool explain(char **words, const char *gaps_folder, const char *results, const char *from,
                    GError **error)
{
    if (!*words)
        return fail_input(
            error,
            "explain needs a clause, a known gap or a package; `ovos-conform list` and `gaps list` show them");
    json_auto_t *catalogue = catalogue_load(error);
    g_autoptr(Gaps) gaps = catalogue ? gaps_load(gaps_folder, error) : NULL;
    if (!gaps)
        return false;
    json_auto_t *owners = owners_of_rows(catalogue, gaps), *selectors = json_array();
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *package = package_normalise(*word);
        const json_t *gap = gaps_find(gaps, *word), *own = json_object_get(owners, package);
        g_string_append(text, text->len && (gap || own) ? "\n" : "");
        if (gap)
            put_gap_in_full(text, gap);
        else if (own ? !explain_package(text, package, own, gaps, results, error)
                     : !check_selector(catalogue, owners, gaps, *word, error))
            return false;
        else if (!own)
            json_array_append_new(selectors, json_text(*word));
    }
    g_autofree const char **chosen = texts_of(selectors);
    json_auto_t *rows = *chosen ? catalogue_select(catalogue, chosen, error) : json_array();
    if (!rows || !put_clauses(text, rows, gaps, from, error))
        return false;
    print_plain(text->str);
    return true;
}

ExitCode command_explain(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) selectors = NULL;
    g_autofree char *gaps_folder = NULL, *results = NULL, *from = NULL;
    const GOptionEntry options[] = {
        {"gaps", 0, 0, G_OPTION_ARG_FILENAME, &gaps_folder, "Read the known gaps from this folder", "DIR"},
        {"results", 0, 0, G_OPTION_ARG_FILENAME, &results,
         "For a package: the run (default: " DEFAULT_RESULTS ")", "FILE"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "Quote the sentences from these spec documents",
         DOCUMENTS_USAGE},
        G_OPTION_ENTRY_NULL};
    return command_parse(argv, "CLAUSE|GAP|PACKAGE...", (const GOptionEntry *[]){options, NULL}, &selectors,
                         &error) &&
                   explain(selectors, gaps_folder, results, from, &error)
               ? EXIT_CLEAN
               : error_report(error);
}
