/* Joins the shards of one run. */
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/packages.h"
#include "matrix/results.h"

static bool read_shard(const json_t *results, guint64 *index, guint64 *count)
{
    g_auto(GStrv) parts = g_strsplit(field(results, "shard"), "/", 2);
    return g_strv_length(parts) == 2 && g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, count, NULL) &&
           g_ascii_string_to_unsigned(parts[0], 10, 1, *count, index, NULL);
}

static bool check_same_run(const json_t *shard, const json_t *first, const char *name, const char *first_name,
                           GError **error)
{
    for (const char *const *fact =
             NAMES("pins", "overrides", "selectors", "package", "tier", "bridge", "subject", "harness");
         *fact; fact++)
        if (!json_same(json_object_get(shard, *fact), json_object_get(first, *fact)))
            return fail_input(error, "%s and %s are not shards of one run: they differ in \"%s\"", first_name,
                              name, *fact);
    return true;
}

static bool check_shards(const json_t *shards, const char *const *names, GError **error)
{
    json_auto_t *seen = json_object();
    guint64 total = 0, index, count;
    EACH_ITEM (shard, shards) {
        const char *name = names[shard_index];
        if (!read_shard(shard, &index, &count))
            return fail_input(error, "%s is not a shard: it was not run with --shard", name);
        if (total && count != total)
            return fail_input(error, "%s is shard %s, but %s is one of %d", name, field(shard, "shard"),
                              names[0], (int)total);
        total = count;
        if (!check_same_run(shard, json_array_get(shards, 0), name, names[0], error))
            return false;
        g_autofree char *key = g_strdup_printf("%d", (int)index);
        if (json_object_get(seen, key))
            return fail_input(error, "%s and %s are both shard %s", names[field_int(seen, key)], name,
                              field(shard, "shard"));
        json_object_set_new(seen, key, json_integer((json_int_t)shard_index));
    }
    for (index = 1; index <= total; index++) {
        g_autofree char *key = g_strdup_printf("%d", (int)index);
        if (!json_object_get(seen, key))
            return fail_input(error, "shard %s/%d is missing", key, (int)total);
    }
    return total > 0 || fail_input(error, "there is no shard to merge");
}

static bool add_rows(json_t *by_id, const json_t *shard, const char *name, GError **error)
{
    EACH_ITEM (row, json_object_get(shard, "clauses")) {
        const json_t *earlier = json_object_get(by_id, field(row, "id"));
        if (field_size(earlier, "cases") && field_size(row, "cases"))
            return fail_input(error, "%s: another shard judged %s too", name, field(row, "id"));
        if (!field_size(earlier, "cases"))
            json_object_set(by_id, field(row, "id"), row);
    }
    return true;
}

static void add_facts(json_t *merged, const json_t *shard)
{
    if (json_number_value(json_at(shard, "seconds")) > json_number_value(json_at(merged, "seconds")))
        fields_copy(merged, shard, NAMES("seconds"));
    if (strcmp(field(shard, "started"), field(merged, "started")) < 0)
        fields_copy(merged, shard, NAMES("started"));
    json_object_set_new(merged, "boots",
                        json_integer((json_int_t)field_int(merged, "boots") + field_int(shard, "boots")));
    json_object_update_missing(json_object_get(merged, "specs"), json_object_get(shard, "specs"));
    json_object_update_missing(json_object_get(merged, "gaps"), json_object_get(shard, "gaps"));
    json_object_update_missing(json_object_get(merged, "shapes"), json_object_get(shard, "shapes"));
    if (json_at(shard, "documents") && !json_at(merged, "documents"))
        json_object_set_new(merged, "documents", json_object());
    json_object_update_missing(json_at(merged, "documents"), json_at(shard, "documents"));
    json_object_update_missing(json_object_get(merged, "packages"), json_object_get(shard, "packages"));
    json_array_extend(json_object_get(merged, "stacks"), json_object_get(shard, "stacks"));
}

/* In the catalogue's order; rows that it no longer has come last. */
static json_t *ordered_rows(json_t *by_id)
{
    json_auto_t *catalogue = catalogue_load(NULL);
    json_t *rows = json_array();
    EACH_ITEM (clause, catalogue) {
        json_array_append(rows, json_object_get(by_id, field(clause, "id")));
        json_object_del(by_id, field(clause, "id"));
    }
    EACH_MEMBER (id, row, by_id)
        json_array_append(rows, row);
    return rows;
}

json_t *results_merge(const json_t *shards, const char *const *names, GError **error)
{
    if (!check_shards(shards, names, error))
        return NULL;
    json_auto_t *merged = json_copy(json_array_get(shards, 0)), *by_id = json_object();
    json_object_del(merged, "shard");
    json_object_del(merged, "documents");
    json_object_update_new(merged, json_pack("{s:i, s:{}, s:{}, s:{}, s:{}, s:[]}", "boots", 0, "specs",
                                             "gaps", "shapes", "packages", "stacks"));
    EACH_ITEM (shard, shards) {
        if (!add_rows(by_id, shard, names[shard_index], error))
            return NULL;
        add_facts(merged, shard);
    }
    json_t *rows = ordered_rows(by_id);
    json_object_set_new(merged, "totals", results_totals(rows));
    json_object_set_new(merged, "legacy_passes", json_integer((json_int_t)results_legacy_passes(rows)));
    json_auto_t *practices = results_practices(rows);
    if (json_array_size(practices))
        json_object_set_new(merged, "practice_totals", results_totals(practices));
    json_object_set_new(merged, "clauses", rows);
    packages_tally(merged, NULL);
    return json_incref(merged);
}
