#include "daemon/briefs.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"

#define LARGEST_HISTORY ((size_t)256 << 10)

/* NULL if a row could not be judged, since a share of the rest would draw a false step. */
static json_t *share_of(const json_t *rows)
{
    int holding = 0, tested = 0;
    EACH_ITEM (row, rows) {
        Verdict verdict = verdict_of(row);
        if (verdict == VERDICT_ERROR)
            return NULL;
        tested += verdict >= VERDICT_PASS;
        holding +=
            verdict_is_judged(verdict) && !field_size(row, "findings") && !field_size(row, "blocked_by");
    }
    return tested ? json_pack("[i, i]", holding, tested) : NULL;
}

json_t *brief_of_run(const json_t *results, const char *target, const char *folder)
{
    json_auto_t *catalogue = folder ? NULL : catalogue_load(NULL);
    json_auto_t *whole = results_by_spec(catalogue), *specs = results_by_spec(json_at(results, "clauses"));
    json_t *shares = json_object(), *legacy = json_object();
    EACH_MEMBER (spec, rows, specs) {
        if (folder || json_array_size(rows) == json_array_size(json_object_get(whole, spec)))
            json_object_set_new(shares, spec, share_of(rows));
        json_int_t passes = (json_int_t)results_legacy_passes(rows);
        if (passes && json_object_get(shares, spec))
            json_object_set_new(legacy, spec, json_integer(passes));
    }
    return json_pack("{s:s, s:s*, s:s, s:o, s:o}", "target", target, "folder", folder, "started",
                     field(results, "started"), "specs", shares, "legacy_passes", legacy);
}

bool briefs_write_verdicts(const json_t *results, const char *folder, GError **error)
{
    json_auto_t *file = json_pack("{s:i, s:{}}", "format", 1, "verdicts");
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        json_object_set(json_object_get(file, "verdicts"), field(row, "id"), json_object_get(row, "verdict"));
        if (row_is_legacy_pass(row))
            json_array_append(list_at(file, "via_legacy"), json_object_get(row, "id"));
    }
    g_autofree char *path = g_build_filename(folder, "verdicts.json", NULL);
    return json_write_file(path, file, error);
}

bool briefs_save(const char *state, JobId id, const json_t *briefs, GError **error)
{
    g_autofree char *path = ledger_path(state, id, "history.json");
    json_auto_t *file = json_pack("{s:i, s:O}", "format", 1, "runs", briefs);
    return json_write_file(path, file, error);
}

char *briefs_load(const char *state, JobId id)
{
    g_autofree char *path = ledger_path(state, id, "history.json");
    json_auto_t *file = json_read_file(path, LARGEST_HISTORY, NULL);
    if (field_int(file, "format") != 1 || !field_size(file, "runs"))
        return NULL;
    EACH_ITEM (brief, json_object_get(file, "runs"))
        json_object_set_new(brief, "job", json_sprintf("%u", id));
    return json_dumps(json_object_get(file, "runs"), JSON_COMPACT | JSON_EMBED);
}
