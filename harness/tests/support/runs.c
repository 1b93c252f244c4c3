#include "tests/support/runs.h"

#include "matrix/catalogue.h"

char *requoted(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

json_t *parsed(const char *text)
{
    g_autofree char *json = requoted(text);
    json_error_t problem;
    json_t *value = json_loads(json, JSON_DECODE_ANY, &problem);
    if (!value)
        fail_msg("%s in %s", problem.text, json);
    return value;
}

json_t *demo_catalogue(void)
{
    g_autofree char *text =
        requoted("{'format': 1, 'spec': 'DEMO-1', 'title': 'A demo', 'clauses': ["
                 "{'id': '" CLAUSE "', 'level': 'MUST', 'role': 'core', 'summary': 'One marker ends a turn'},"
                 "{'id': '" OTHER_CLAUSE "', 'level': 'SHOULD', 'role': 'core', 'summary': 'Something else'},"
                 "{'id': 'DEMO-1/3/third', 'level': 'MUST', 'role': 'author', 'summary': 'For authors',"
                 " 'exempt': {'kind': 'authors', 'reason': 'It binds other specs'}}]}");
    json_t *catalogue = json_array();
    assert_true(catalogue_add(catalogue, "DEMO-1.json", text, NULL));
    return catalogue;
}

Gaps *demo_gaps(const char *list)
{
    g_autofree char *file = g_strdup_printf("{'format': 1, 'gaps': [%s]}", list ?: "");
    g_autofree char *text = requoted(file);
    g_autoptr(GError) error = NULL;
    Gaps *gaps = gaps_new();
    if (!gaps_add(gaps, "DEMO-1.json", text, &error))
        fail_msg("%s", error->message);
    return gaps;
}

json_t *demo_run(const char *records, const char *gaps, const char *facts)
{
    g_autofree char *list = g_strdup_printf("[%s]", records), *object = g_strdup_printf("{%s}", facts ?: "");
    json_auto_t *all = parsed(list), *all_facts = parsed(object), *catalogue = demo_catalogue();
    EACH_ITEM (record, all)
        json_object_update_missing_new(record,
                                       parsed("{'clause': '" CLAUSE "', 'case': 'main', 'bridge': 'on'}"));
    json_object_update_missing_new(all_facts,
                                   parsed("{'pins': {'ovos-core': {'version': '2.0'}}, 'bridge': 'on'}"));
    g_autoptr(Gaps) known = demo_gaps(gaps);
    g_autoptr(GPtrArray) typed = record_list_new();
    EACH_ITEM (record, all)
        g_ptr_array_add(typed, record_from_json(record));
    return results_build(catalogue, typed, known, all_facts);
}

void assert_json(const json_t *value, const char *path, const char *expected)
{
    json_auto_t *wanted = expected ? parsed(expected) : NULL;
    g_autofree char *seen = json_line(json_at(value, path));
    if (!json_same(json_at(value, path), wanted))
        fail_msg("%s is %s, not %s", path, seen, expected ?: "missing");
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in:\n%s", part, text);
}
