#include "specs/check.h"

#include "specs/drift.h"
#include "specs/rows.h"

#include <string.h>

typedef struct {
    const Spec *spec;
    const Document *document;
    const json_t *links;
    json_t *claims;
    GHashTable *heirs; /* sentences that were shown as the new text of a row */
    GString *out;
    unsigned problems;
} Check;

G_GNUC_PRINTF(3, 4) static void problem(Check *check, const char *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(check->out, "%s: ", where);
    g_string_append_vprintf(check->out, format, arguments);
    g_string_append_c(check->out, '\n');
    va_end(arguments);
    check->problems++;
}

static void offer_to_supersede(Check *check)
{
    g_string_append(check->out, "    If the rule was dropped or reversed, keep the row and supersede it: "
                                "\"exempt\": {\"kind\": \"superseded\", \"reason\": ...}\n");
}

static bool has_a_sentence(const Check *check, const json_t *row)
{
    size_t i;
    json_t *fingerprint;
    json_array_foreach (json_object_get(row, "fingerprints"), i, fingerprint)
        if (document_find(check->document, json_string_value(fingerprint)))
            return true;
    return false;
}

static void show_claimant(Check *check, const json_t *claimant, Fate fate)
{
    const char *id = json_text_at(claimant, "id");
    if (!id) {
        g_string_append_printf(check->out, "    informative: %s\n", json_text_at(claimant, "reason"));
        return;
    }
    g_string_append_printf(check->out, "    row    %s (%s): %s\n", id, json_text_at(claimant, "level"),
                           json_text_at(claimant, "summary"));
    size_t i;
    json_t *link;
    json_array_foreach (json_object_get(check->links, id), i, link)
        g_string_append_printf(check->out, "    %s\n", json_string_value(link));
    if (row_is_superseded(claimant))
        g_string_append(check->out, "    The row is superseded, so `specs accept` settles this\n");
    else if (fate.kind != FATE_SAME_WORDS && !has_a_sentence(check, claimant))
        offer_to_supersede(check);
}

static void show_heirs(Check *check, Fate fate)
{
    enum {
        MOST_SHOWN = 6
    };
    for (unsigned i = 0; i < MIN(fate.count, MOST_SHOWN); i++) {
        Sentence *heir = check->document->sentences->pdata[fate.first + i];
        g_autofree char *text = sentence_in_full(heir);
        bool paired = fate.kind != FATE_UNCLEAR;
        g_string_append_printf(check->out, "    %-6s %s:%u §%s %s: %s\n", paired ? "now" : "maybe",
                               check->document->path, heir->line, heir->section, heir->fingerprint, text);
        if (paired)
            g_hash_table_add(check->heirs, heir);
    }
    if (fate.count > MOST_SHOWN)
        g_string_append_printf(check->out, "    and %u more\n", fate.count - MOST_SHOWN);
}

static void check_lost(Check *check)
{
    static const char *const stories[] = {
        [FATE_UNKNOWN] = "is gone, or was never in the document",
        [FATE_SAME_WORDS] =
            "has the same words, but its section, its lead-in or what it introduces has changed",
        [FATE_REWORDED] = "was reworded",
        [FATE_LIKELY] = "was reworded, and its neighbours changed too, so the pairing is not certain",
        [FATE_UNCLEAR] = "is gone, and what replaces it is not certain",
        [FATE_REMOVED] = "is gone, with nothing in its place",
    };
    g_autoptr(Drift) drift = NULL;
    const char *fingerprint;
    json_t *claimants, *claimant;
    json_object_foreach (check->claims, fingerprint, claimants) {
        if (document_find(check->document, fingerprint))
            continue;
        drift = drift ?: drift_new((const char *const *)check->spec->outline, check->document);
        Fate fate = drift_fate(drift, fingerprint);
        problem(check, check->spec->path, "sentence %s %s", fingerprint, stories[fate.kind]);
        show_heirs(check, fate);
        size_t i;
        json_array_foreach (claimants, i, claimant)
            show_claimant(check, claimant, fate);
    }
}

static void check_unclaimed(Check *check)
{
    for (unsigned i = 0; i < check->document->sentences->len; i++) {
        const Sentence *sentence = check->document->sentences->pdata[i];
        if (!sentence_level(sentence) || json_object_get(check->claims, sentence->fingerprint) ||
            g_hash_table_contains(check->heirs, sentence))
            continue;
        g_autofree char *where = g_strdup_printf("%s:%u", check->document->path, sentence->line);
        g_autofree char *text = sentence_in_full(sentence);
        problem(check, where, "no row claims this %s of %s §%s, %s\n    %s", sentence_level(sentence),
                spec_name(check->spec), sentence->section, sentence->fingerprint, text);
    }
}

static void check_row(Check *check, const json_t *row, GHashTable *phrases)
{
    const char *path = check->spec->path, *id = claimant_name(row);
    bool superseded = row_is_superseded(row);
    if (!superseded && !json_array_size(json_object_get(row, "fingerprints"))) {
        problem(check, path, "%s has no fingerprint", id);
        offer_to_supersede(check);
    }
    const char *due = superseded ? NULL : row_due_level(row, check->document, check->claims);
    if (due)
        problem(check, path, "%s is a %s, but its sentences make it a %s", id, json_text_at(row, "level"),
                due);
    for (const char *const *field = (const char *[]){"summary", "exempt.reason", NULL}; *field; field++) {
        g_autofree char *copied = phrases_find(phrases, json_text_at(row, *field) ?: "");
        if (copied)
            problem(check, path, "the %s of %s copies the document: \"%s\"", *field, id, copied);
    }
}

unsigned spec_check(const Spec *spec, const Document *document, const json_t *links, GString *out)
{
    json_auto_t *claims = spec_claims(spec);
    g_autoptr(GHashTable) heirs = g_hash_table_new(NULL, NULL);
    Check check = {spec, document, links, claims, heirs, out, 0};
    check_lost(&check);
    check_unclaimed(&check);
    g_autoptr(GHashTable) phrases = phrases_of(document);
    size_t i;
    json_t *row;
    json_array_foreach (spec_rows(spec), i, row)
        check_row(&check, row, phrases);
    return check.problems;
}
