#include "specs/listing.h"

static void append_level(GString *out, const Sentence *sentence)
{
    const char *level = sentence_level(sentence);
    if (!level) {
        g_string_append(out, sentence->only_leads_in ? "lead-in" : "-");
        return;
    }
    unsigned keywords = sentence->own | sentence->inherited;
    g_string_append(out, (keywords & KEYWORDS_BINDING) == KEYWORDS_BINDING ? "MUST+SHOULD" : level);
    if (sentence->inherited)
        g_string_append_c(out, '^');
}

static void append_text(GString *out, const Sentence *sentence, int width)
{
    static const char *const marks[] = {[BLOCK_HEADING] = "# ",
                                        [BLOCK_PARAGRAPH] = "",
                                        [BLOCK_ITEM] = "- ",
                                        [BLOCK_TABLE_ROW] = "",
                                        [BLOCK_CODE] = "``` "};
    g_string_append(out, marks[sentence->kind]);
    if (width > 0 && g_utf8_strlen(sentence->text, -1) > width) {
        g_autofree char *start = g_utf8_substring(sentence->text, 0, width);
        g_string_append_printf(out, "%s…", start);
    } else {
        g_string_append(out, sentence->text);
    }
}

void spec_list_sentences(const Spec *spec, const Document *document, const ListingOptions *options,
                         GString *out)
{
    json_auto_t *claims = spec_claims(spec);
    for (unsigned i = 0; i < document->sentences->len; i++) {
        const Sentence *sentence = document->sentences->pdata[i];
        json_t *claimants = json_object_get(claims, sentence->fingerprint), *claimant;
        if ((options->keywords_only && !sentence_level(sentence)) || (options->unclaimed_only && claimants) ||
            (options->new_only && g_strv_contains((const char *const *)spec->outline, sentence->fingerprint)))
            continue;
        g_string_append_printf(out, "%s\t", sentence->section);
        append_level(out, sentence);
        g_string_append_printf(out, "\t%s\t", sentence->fingerprint);
        append_text(out, sentence, options->width);
        size_t j;
        json_array_foreach (claimants, j, claimant)
            g_string_append_printf(out, "%c%s", j ? ' ' : '\t', claimant_name(claimant));
        g_string_append_c(out, '\n');
    }
}

void row_quote(const json_t *row, const Document *document, GString *out)
{
    size_t i;
    json_t *claim;
    json_array_foreach (json_object_get(row, "fingerprints"), i, claim) {
        const char *fingerprint = json_string_value(claim) ?: "";
        const Sentence *sentence = document_find(document, fingerprint);
        if (!sentence) {
            g_string_append_printf(out, "\n  Sentence %s is not in this %s; see `ovos-conform specs check`\n",
                                   fingerprint, document->path);
            continue;
        }
        g_autofree char *text = sentence_in_full(sentence);
        g_string_append_printf(out, "\n  §%s, %s:%u\n    > %s\n", sentence->section, document->path,
                               sentence->line, text);
    }
}
