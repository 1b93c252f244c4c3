#include "pins/moves.h"

#include "base/version.h"

#include <string.h>

static const char *highest_version(const Lock *lock, const char *name)
{
    const char *highest = NULL;
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        if (g_str_equal(entry->name, name) && version_compare(entry->version, highest) > 0)
            highest = entry->version;
    }
    return highest;
}

bool moves_downgraded(const Lock *before, const Lock *after, const char *name)
{
    const char *from = highest_version(before, name), *to = highest_version(after, name);
    return from && to && version_compare(to, from) < 0;
}

/* Every version of the package, since markers may allow several; "" if there is none. */
static char *state_of(const Lock *lock, const char *name)
{
    GString *state = g_string_new(NULL);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        if (!g_str_equal(entry->name, name))
            continue;
        g_string_append_printf(state, "%s%s", state->len ? ", " : "", entry->version ?: "git");
        if (entry->url)
            g_string_append_printf(state, " at %.10s", entry->revision);
    }
    return g_string_free(state, FALSE);
}

static char *describe(const Lock *before, const Lock *after, const char *name, bool forced)
{
    const Requirement *old = lock_find(before, name), *new = lock_find(after, name);
    g_autofree char *from = state_of(before, name);
    g_autofree char *to = state_of(after, name);
    if (g_str_equal(from, to) || (old && new && old->url &&g_strcmp0(old->revision, new->revision) == 0))
        return NULL;
    if (!new)
        return g_strdup_printf("%s %s removed", name, from);
    GString *line = g_string_new(NULL);
    if (old)
        g_string_printf(line, "%s %s -> %s", name, from, to);
    else
        g_string_printf(line, "%s %s added", name, to);
    if (new->ref)
        g_string_append_printf(line, ", %s", new->ref);
    if (moves_downgraded(before, after, name))
        g_string_append(line, forced ? " (forced downgrade)" : " (downgrade)");
    else if (forced)
        g_string_append(line, " (forced)");
    return g_string_free(line, FALSE);
}

GStrv moves_describe(const Lock *before, const Lock *after, GPtrArray *asked)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < before->entries->len; i++)
        g_hash_table_add(names, ((Requirement *)before->entries->pdata[i])->name);
    for (unsigned i = 0; i < after->entries->len; i++)
        g_hash_table_add(names, ((Requirement *)after->entries->pdata[i])->name);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (GList *name = sorted; name; name = name->next) {
        g_autofree char *line =
            describe(before, after, name->data, asked && !requirements_find(asked, name->data));
        if (line)
            g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}
