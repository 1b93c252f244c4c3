#include "cli/quotes.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "specs/render.h"
#include "specs/rows.h"
#include "specs/spec.h"

/* All of the row's sentences or NULL, since those that are left may mean something else without the rest. A
 * fingerprint covers the words, so another revision gives the catalogued sentence or none. */
static json_t *quote_of(const json_t *clause, const Document *document)
{
    json_auto_t *quote = json_array();
    EACH_ITEM (claim, json_object_get(clause, "fingerprints")) {
        const Sentence *sentence = document_find(document, field(claim, ""));
        if (!sentence)
            return NULL;
        g_autofree char *text = sentence_in_full(sentence);
        json_array_append_new(quote, json_text(text));
    }
    return json_incref(quote);
}

static void read_spec(json_t *quotes, const Spec *spec, const Document *document)
{
    json_auto_t *claims = json_object();
    size_t lost = 0;
    EACH_ITEM (clause, spec_rows(spec)) {
        json_auto_t *quote = quote_of(clause, document);
        lost += !quote && !row_is_superseded(clause);
        if (json_array_size(quote))
            json_object_set(json_at(quotes, "rows"), field(clause, "id"), quote);
        /* Also of a row that has lost others, or a sentence that it shares would look better than it is. */
        EACH_ITEM (claim, json_object_get(clause, "fingerprints"))
            json_array_append(list_at(claims, field(claim, "")), json_at(clause, "id"));
    }
    g_autofree char *base = document_link(spec->file);
    json_object_set_new(json_at(quotes, "documents"), spec_name(spec),
                        json_pack("{s:o, s:I}", "tree", document_render(document, claims, base), "unquoted",
                                  (json_int_t)lost));
    if (lost)
        json_array_append_new(
            list_at(quotes, "warnings"),
            json_sprintf("--from: %s is not the catalogued revision, so %zu of the rows of %s %s not quoted",
                         document->path, lost, spec_name(spec), lost == 1 ? "is" : "are"));
}

json_t *quotes_read(const char *from, const json_t *rows, GError **error)
{
    g_autoptr(GPtrArray) specs = specs_load((const char *[]){NULL}, error);
    g_autoptr(Documents) source = specs ? documents_open(from, error) : NULL;
    if (!source)
        return NULL;
    json_auto_t *wanted = results_by_spec(rows);
    json_auto_t *quotes = json_pack("{s:{}, s:{}}", "rows", "documents");
    g_autoptr(GError) first = NULL;
    EACH_OF (const Spec, spec, specs) {
        if (!json_object_get(wanted, spec_name(spec)))
            continue;
        g_autoptr(GError) unread = NULL;
        g_autoptr(Document) document =
            documents_read(source, spec_name(spec), field(spec->file, "document"), &unread);
        if (document) {
            read_spec(quotes, spec, document);
            continue;
        }
        g_prefix_error(&unread, "--from: ");
        json_array_append_new(list_at(quotes, "warnings"), json_text(unread->message));
        if (!first)
            first = g_steal_pointer(&unread);
    }
    if (first && !json_object_size(json_at(quotes, "documents"))) {
        g_propagate_error(error, g_steal_pointer(&first));
        return NULL;
    }
    EACH_ITEM (warning, json_at(quotes, "warnings"))
        fprintf(stderr, "warning: %s\n", field(warning, ""));
    return json_incref(quotes);
}

void quotes_add(const json_t *quotes, json_t *results)
{
    if (!quotes)
        return;
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        json_object_del(row, "quote");
        json_t *quote = json_object_get(json_at(quotes, "rows"), field(row, "id"));
        if (quote)
            json_object_set(row, "quote", quote);
    }
    fields_copy(results, quotes, NAMES("documents"));
    EACH_ITEM (warning, json_at(quotes, "warnings"))
        if (!has_text(json_at(results, "warnings"), field(warning, "")))
            json_array_append(list_at(results, "warnings"), warning);
}
