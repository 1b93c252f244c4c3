#include "cli/absences.h"

#include "judge/registry.h"
#include "matrix/fields.h"
#include "ovos/services.h"

#include <stdio.h>

static bool lacks(const Lock *lock, const char *package, json_t *missing)
{
    g_autofree char *name = package_normalise(package);
    if (!*name || lock_find(lock, name))
        return false;
    if (!has_text(missing, name))
        json_array_append_new(missing, json_string(name));
    return true;
}

static bool case_is_absent(const Lock *lock, CaseInfo info, json_t *missing)
{
    bool absent = false;
    for (const Service *const *service = service_table; *service; service++)
        absent |= info.needs & (*service)->bit && lacks(lock, (*service)->package, missing);
    g_auto(GStrv) packages = g_strsplit(info.packages, " ", -1);
    for (char **package = packages; *package; package++)
        absent |= lacks(lock, *package, missing);
    return absent;
}

static void print_spec(const Lock *lock, const char *spec)
{
    json_auto_t *missing = json_array();
    g_autofree char *prefix = g_strconcat(spec, "/", NULL);
    unsigned cases = 0, absent = 0;
    for (size_t i = 0; i < suite_count(); i++) {
        const Suite *suite = suite_at(i);
        for (size_t k = 0; g_str_has_prefix(suite->clause, prefix) && k < suite_case_count(suite); k++) {
            cases++;
            absent += case_is_absent(lock, case_needs(suite, k), missing);
        }
    }
    g_autofree const char **names = texts_of(missing);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    if (absent == cases)
        printf("%s will be absent: the lock lacks %s\n", spec, list);
    else if (absent)
        printf("%s will be absent in %u of %u cases: the lock lacks %s\n", spec, absent, cases, list);
}

void absences_print(const Lock *lock)
{
    g_autoptr(GHashTable) specs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < suite_count(); i++)
        g_hash_table_add(specs, g_strndup(suite_at(i)->clause, strcspn(suite_at(i)->clause, "/")));
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(specs), (GCompareFunc)strcmp);
    for (GList *spec = sorted; spec; spec = spec->next)
        print_spec(lock, spec->data);
}
