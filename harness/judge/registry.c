#include "judge/registry.h"

#include "base/intern.h"

#include <glib.h>

static GPtrArray *suites, *subject_suites;
static GSList *workarounds;

void workaround_register(const Workaround *workaround)
{
    workarounds = g_slist_append(workarounds, (void *)workaround);
}

json_t *workarounds_listed(void)
{
    json_t *list = json_array();
    for (const GSList *link = workarounds; link; link = link->next) {
        const Workaround *each = link->data;
        json_array_append_new(list, json_pack("{s:s, s:s, s:i}", "gap", each->gap ?: "", "file", each->file,
                                              "line", each->line));
    }
    return list;
}

void suite_register(const Suite *suite)
{
    GPtrArray **list = suite->subject_only ? &subject_suites : &suites;
    if (!*list)
        *list = g_ptr_array_new();
    g_ptr_array_add(*list, (void *)suite);
}

size_t suite_count(void)
{
    return suites ? suites->len : 0;
}

const Suite *suite_at(size_t index)
{
    return suites->pdata[index];
}

static const Suite *find_in(const GPtrArray *list, const char *clause)
{
    for (guint i = 0; list && i < list->len; i++)
        if (g_str_equal(((const Suite *)list->pdata[i])->clause, clause))
            return list->pdata[i];
    return NULL;
}

const Suite *suite_find(const char *clause)
{
    return find_in(suites, clause);
}

const Suite *suite_find_for_subjects(const char *clause)
{
    return find_in(subject_suites, clause);
}

GPtrArray *suites_all(void)
{
    GPtrArray *all = suites ? g_ptr_array_copy(suites, NULL, NULL) : g_ptr_array_new();
    if (subject_suites)
        g_ptr_array_extend(all, subject_suites, NULL, NULL);
    return all;
}

size_t suite_case_count(const Suite *suite)
{
    return suite->table ? suite->table_rows : 1;
}

const void *suite_case_row(const Suite *suite, size_t index)
{
    static const CaseInfo only_case = {.name = "main"};
    return suite->table ? (const char *)suite->table + index * suite->row_size : (const void *)&only_case;
}

const char *suite_case_name(const Suite *suite, size_t index)
{
    return ((const CaseInfo *)suite_case_row(suite, index))->name;
}

CaseInfo suite_case_info(const Suite *suite, size_t index)
{
    CaseInfo info = *(const CaseInfo *)suite_case_row(suite, index);
    info.profile = info.profile ?: suite->profile;
    info.needs |= suite->needs;
    g_autofree char *packages = g_strjoin(" ", suite->packages ?: "", info.packages, NULL);
    info.packages = intern(packages);
    info.spoils |= suite->spoils;
    info.alone |= suite->alone || info.spoils;
    info.subjects = info.subjects ?: suite->subjects;
    info.smoke |= suite->smoke;
    info.provokes |= suite->provokes;
    info.turns = MAX(1, MAX(info.turns, suite->turns));
    info.seconds = MAX(info.seconds, suite->seconds);
    return info;
}
