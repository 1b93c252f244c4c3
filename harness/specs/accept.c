#include "specs/accept.h"

#include "specs/drift.h"
#include "specs/rows.h"

typedef enum {
    CLAIM_STANDS,
    CLAIM_MOVED,
    CLAIM_VOID, /* its sentence is gone */
    CLAIM_UNSETTLED,
} Outcome;

typedef struct {
    const Document *document;
    Drift *drift;
    GString *out;
    unsigned unsettled;
} Acceptance;

/* New words may say something else, so a superseded row does not follow them. An informative entry needs no
 * heir: whatever has a keyword in its place is reported as unclaimed. */
static bool is_void(const json_t *claimant, Fate fate)
{
    if (row_is_superseded(claimant))
        return fate.kind != FATE_SAME_WORDS;
    if (!json_object_get(claimant, "id"))
        return fate.kind == FATE_REMOVED || fate.kind == FATE_UNCLEAR;
    return fate.kind == FATE_REMOVED && json_array_size(json_object_get(claimant, "fingerprints")) > 1;
}

static Outcome settle(Acceptance *acceptance, const json_t *claimant, json_t *claim)
{
    const char *fingerprint = json_string_value(claim), *name = claimant_name(claimant);
    if (document_find(acceptance->document, fingerprint))
        return CLAIM_STANDS;
    Fate fate = drift_fate(acceptance->drift, fingerprint);
    if (is_void(claimant, fate)) {
        g_string_append_printf(acceptance->out, "%s: dropped %s, which is gone\n", name, fingerprint);
        return CLAIM_VOID;
    }
    if (fate.count != 1 || fate.kind == FATE_UNCLEAR) {
        acceptance->unsettled++;
        return CLAIM_UNSETTLED;
    }
    const Sentence *heir = acceptance->document->sentences->pdata[fate.first];
    g_autofree char *text = sentence_in_full(heir);
    g_string_append_printf(acceptance->out, "%s: %s is now %s%s\n    §%s: %s\n", name, fingerprint,
                           heir->fingerprint, fate.kind == FATE_LIKELY ? " (the pairing is not certain)" : "",
                           heir->section, text);
    json_string_set(claim, heir->fingerprint);
    return CLAIM_MOVED;
}

/* True if the row changed. It keeps its last fingerprint until a person supersedes it. */
static bool settle_row(Acceptance *acceptance, const json_t *row)
{
    json_t *claims = json_object_get(row, "fingerprints");
    bool changed = false;
    for (size_t i = json_array_size(claims); i-- > 0;) {
        Outcome outcome = settle(acceptance, row, json_array_get(claims, i));
        if (outcome == CLAIM_VOID)
            json_array_remove(claims, i);
        changed |= outcome == CLAIM_VOID || outcome == CLAIM_MOVED;
    }
    return changed;
}

static void settle_informative(Acceptance *acceptance, json_t *entries)
{
    for (size_t i = json_array_size(entries); i-- > 0;) {
        json_t *entry = json_array_get(entries, i);
        if (settle(acceptance, entry, json_object_get(entry, "fingerprint")) == CLAIM_VOID)
            json_array_remove(entries, i);
    }
}

unsigned spec_accept(Spec *spec, const Document *document, GString *out)
{
    g_autoptr(Drift) drift = drift_new((const char *const *)spec->outline, document);
    Acceptance acceptance = {document, drift, out, 0};
    json_auto_t *changed = json_array();
    size_t i;
    json_t *row;
    json_array_foreach (spec_rows(spec), i, row)
        if (settle_row(&acceptance, row))
            json_array_append(changed, row);
    settle_informative(&acceptance, json_object_get(spec->file, "informative"));

    json_auto_t *claims = spec_claims(spec);
    json_array_foreach (changed, i, row) {
        const char *due = row_is_superseded(row) ? NULL : row_due_level(row, document, claims);
        if (!due)
            continue;
        g_string_append_printf(out, "%s: was a %s, and is now a %s\n", claimant_name(row),
                               json_text_at(row, "level"), due);
        json_object_set_new(row, "level", json_string(due));
    }
    return acceptance.unsettled;
}
