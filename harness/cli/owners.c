#include "cli/owners.h"

#include "base/names.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/roles.h"

static json_t *owners_of_row(const json_t *row, const Gaps *gaps)
{
    const Suite *suite = suite_find(field(row, "id"));
    json_auto_t *cases = json_array();
    for (size_t i = 0; suite && i < suite_case_count(suite); i++)
        json_array_append_new(cases, json_string(suite_case_name(suite, i)));
    json_t *owners = role_players(row, NULL, cases);
    EACH_ITEM (naming, gaps_naming(gaps, field(row, "id"))) {
        g_autofree char *package = package_normalise(field(naming, "gap.package"));
        if (*package && !has_text(owners, package))
            json_array_append_new(owners, json_string(package));
    }
    return owners;
}

json_t *owners_of_rows(const json_t *catalogue, const Gaps *gaps)
{
    json_t *owners = json_object();
    EACH_ITEM (row, catalogue) {
        json_auto_t *own = row_needs_subject(row) ? NULL : owners_of_row(row, gaps);
        EACH_ITEM (package, own)
            json_array_append(list_at(owners, field(package, "")), row);
    }
    EACH_MEMBER (id, gap, gaps_by_id(gaps)) {
        g_autofree char *package = package_normalise(field(gap, "package"));
        if (*package)
            list_at(owners, package);
    }
    return owners;
}

const char *nearest_key(const json_t *object, const char *typed)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    EACH_MEMBER (key, value, object)
        g_ptr_array_add(keys, (void *)key);
    g_ptr_array_add(keys, NULL);
    return nearest_name(typed, (const char *const *)keys->pdata);
}

char *owner_named(const json_t *owners, const char *typed, GError **error)
{
    g_autofree char *package = package_normalise(typed);
    if (json_object_get(owners, package))
        return g_steal_pointer(&package);
    const char *near = nearest_key(owners, package);
    if (near)
        fail_input(error, "no clause or known gap is of a package \"%s\"; did you mean %s?", typed, near);
    else
        fail_input(
            error,
            "no clause or known gap is of a package \"%s\"; `ovos-conform run --subject` judges a skill or a plugin",
            typed);
    return NULL;
}

json_t *gap_named(const Gaps *gaps, const char *typed, GError **error)
{
    json_t *gap = gaps_find(gaps, typed);
    const char *near = gap ? NULL : nearest_key(gaps_by_id(gaps), typed);
    if (near)
        fail_input(error, "there is no gap \"%s\"; did you mean %s?", typed, near);
    else if (!gap)
        fail_input(error, "there is no gap \"%s\"; `ovos-conform gaps list` shows them all", typed);
    return gap;
}

json_t *owners_select(json_t *rows, const char *const *typed, const Gaps *gaps, GError **error)
{
    json_auto_t *catalogue = catalogue_load(error);
    json_auto_t *owners = owners_of_rows(catalogue, gaps), *names = json_array(), *wanted = json_object();
    for (; catalogue && *typed; typed++) {
        g_autofree char *package = owner_named(owners, *typed, error);
        if (!package)
            return NULL;
        if (!has_text(names, package))
            json_array_append_new(names, json_string(package));
        EACH_ITEM (row, json_object_get(owners, package))
            json_object_set(wanted, field(row, "id"), row);
    }
    for (size_t i = json_array_size(rows); i-- > 0;)
        if (!json_object_get(wanted, field(json_array_get(rows, i), "id")))
            json_array_remove(rows, i);
    if (catalogue && !json_array_size(rows))
        fail_input(error, "no selected clause is of %s; `ovos-conform explain %s` shows what is",
                   field(names, "0"), field(names, "0"));
    items_sort(names, NAMES(""));
    return catalogue && json_array_size(rows) ? json_incref(names) : NULL;
}
