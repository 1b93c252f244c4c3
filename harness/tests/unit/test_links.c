#include "specs/links.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char gap_file[] =
    "{\"format\": 1, \"gaps\": [{\"id\": \"cold\", \"kind\": \"bug\", \"package\": \"kettle\", \"versions\": \"==1\","
    " \"summary\": \"It stays cold\", \"cause\": \"coil.py, heat: off\", \"findings\": ["
    "{\"clause\": \"K-1/1/boil\", \"case\": \"main\", \"label\": \"hot\", \"seen\": \"0\"},"
    "{\"clause\": \"K-1/1/boil\", \"case\": \"main\", \"label\": \"loud\", \"seen\": \"0\"}],"
    " \"blocks\": [{\"clause\": \"K-1/2/pour\", \"case\": \"main\", \"label\": \"hot\"}]}]}";

static Gaps *some_gaps(void)
{
    Gaps *gaps = gaps_new();
    assert_true(gaps_add(gaps, "K-1.json", gap_file, NULL));
    return gaps;
}

static json_t *suites_of(const char *const *clauses)
{
    json_t *suites = json_array();
    for (int i = 0; clauses[i]; i++)
        json_array_append_new(
            suites, json_pack("{s:s, s:s, s:i}", "clause", clauses[i], "file", "k.c", "line", i + 1));
    return suites;
}

static void whole_links_pass_and_are_described(G_GNUC_UNUSED void **state)
{
    json_auto_t *rows = json_pack("[{s:s}, {s:s}]", "id", "K-1/1/boil", "id", "K-1/2/pour");
    json_auto_t *suites = suites_of((const char *[]){"K-1/1/boil", NULL});
    g_autoptr(Gaps) gaps = some_gaps();
    g_autoptr(GString) out = g_string_new(NULL);
    assert_int_equal(links_check(rows, suites, gaps, out), 0);
    json_auto_t *links = links_describe(rows, suites, gaps);
    g_autofree char *line = json_line(links);
    assert_string_equal(line, "{\"K-1/1/boil\": [\"suite  k.c:1\", \"gap    cold: It stays cold\"], "
                              "\"K-1/2/pour\": [\"suite  none\", \"gap    cold: It stays cold\"]}");
}

static void each_broken_link_is_named(G_GNUC_UNUSED void **state)
{
    json_auto_t *rows = json_pack("[{s:s}, {s:s, s:{}}]", "id", "K-1/1/boil", "id", "K-1/3/taste", "exempt");
    json_auto_t *suites =
        suites_of((const char *[]){"K-1/1/boil", "K-1/1/Boil", "K-1/3/taste", "K-1/1/boil", NULL});
    g_autoptr(Gaps) gaps = some_gaps();
    g_autoptr(GString) out = g_string_new(NULL);
    assert_int_equal(links_check(rows, suites, gaps, out), 4);
    assert_string_equal(out->str, "k.c:2: the suite of K-1/1/Boil has no row; add one to specs/K-1.json\n"
                                  "k.c:3: K-1/3/taste is exempt, but has a suite\n"
                                  "k.c:4: K-1/1/boil already has a suite, at k.c:1\n"
                                  "specs/gaps/K-1.json: the gap cold names K-1/2/pour, which has no row\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_links_pass_and_are_described),
        cmocka_unit_test(each_broken_link_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
