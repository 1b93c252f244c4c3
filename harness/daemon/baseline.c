#include "daemon/baseline.h"

#include "base/files.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"

#include <stdio.h>

char *baseline_path(const char *state, const char *target)
{
    return g_strdup_printf("%s/baselines/%s.json", state, target);
}

static char *prepared_path(const char *state, const char *target)
{
    return g_strdup_printf("%s/baselines/%s.next", state, target);
}

void baseline_recall(const json_t *baseline, json_t *comparison)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%F");
    EACH_ITEM (change, json_object_get(comparison, "worse")) {
        json_object_set_new(change, "since", json_string(today));
        const json_t *row = item_like(json_object_get(baseline, "clauses"), change, NAMES("id"));
        fields_copy(change, json_object_get(row, "open"), NAMES("since", "blame"));
    }
}

bool baseline_prepare(const char *state, const char *target, json_t *results, const char *lock,
                      const json_t *baseline, const json_t *comparison, GError **error)
{
    json_t *rows = json_object_get(results, "clauses");
    EACH_ITEM (row, rows)
        EACH_ITEM (item, json_object_get(row, "cases"))
            json_object_del(item, "frames");
    json_auto_t *by_id = results_by_id(rows);
    EACH_ITEM (change, json_object_get(comparison, "worse")) {
        json_t *kept = json_copy(item_like(json_object_get(baseline, "clauses"), change, NAMES("id")));
        if (!kept)
            continue;
        json_t *open = json_pack("{s:O*}", "row", json_object_get(by_id, field(change, "id")));
        fields_copy(open, change, NAMES("since", "blame"));
        json_object_set_new(kept, "open", open);
        json_object_set_new(by_id, field(change, "id"), kept);
    }
    json_array_clear(rows);
    EACH_MEMBER (id, row, by_id)
        json_array_append(rows, row);
    json_object_set_new(results, "lock", json_string(lock));
    g_autofree char *path = prepared_path(state, target);
    return json_write_file(path, results, error);
}

void baseline_advance(const char *state, const char *target)
{
    g_autofree char *prepared = prepared_path(state, target), *path = baseline_path(state, target);
    rename(prepared, path);
}

void baseline_drop_prepared(const char *state, const char *target)
{
    g_autofree char *prepared = prepared_path(state, target);
    tree_remove(prepared);
}

bool baseline_accept(const char *state, const char *target, const char *const *selectors, json_t *ids,
                     GError **error)
{
    g_autofree char *path = baseline_path(state, target);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_auto_t *baseline = results_load(path, error), *rows = json_array();
    EACH_ITEM (row, json_object_get(baseline, "clauses")) {
        bool accepted = json_object_get(row, "open") && selectors_match(selectors, field(row, "id"));
        if (accepted)
            json_array_append(ids, json_object_get(row, "id"));
        json_array_append(rows, accepted ? json_at(row, "open.row") : row);
    }
    return baseline && json_object_set(baseline, "clauses", rows) == 0 &&
           json_write_file(path, baseline, error);
}
