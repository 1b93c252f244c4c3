#include "base/version.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void versions_sort_as_pep_440_says(G_GNUC_UNUSED void **state)
{
    const char *ascending[] = {"nonsense",   "0.9",        "1.0.dev4",    "1.0a1",
                               "1.0a2.dev1", "1.0a2",      "1.0a2.post1", "1.0a10",
                               "1.0b1",      "1.0rc1",     "1.0",         "1.0+abc",
                               "1.0+abc.2",  "1.0+abc.10", "1.0+5",       "1.0.post0.dev1",
                               "1.0.post0",  "1.0.1",      "1.10",        "1!0.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(ascending); i++)
        for (size_t k = i + 1; k < G_N_ELEMENTS(ascending); k++)
            if (version_compare(ascending[i], ascending[k]) >= 0 ||
                version_compare(ascending[k], ascending[i]) <= 0)
                fail_msg("%s must sort before %s", ascending[i], ascending[k]);
}

static void spellings_of_one_version_are_equal(G_GNUC_UNUSED void **state)
{
    const char *pairs[][2] = {
        {"1", "1.0.0"}, {"V1.0-ALPHA.1", "1.0a1"}, {"1.0c", "1.0rc0"}, {"1.0-2", "1.0.post2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_int_equal(version_compare(pairs[i][0], pairs[i][1]), 0);
    assert_false(version_valid("1..2"));
    assert_false(version_valid("dev"));
}

static void clauses_admit_and_refuse(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *version, *specifiers;
        bool admitted;
    } rows[] = {{"1.5", "", true},          {"1.5", " >= 1.5 , < 2", true}, {"2.0a1", "<2.0", true},
                {"1.5", ">1.5", false},     {"1.5", "<=1.5", true},         {"1.5.2a1", "==1.5.*", true},
                {"1.50", "==1.5.*", false}, {"1.5.1", "!=1.5.*", false},    {"1.9", "~=1.5", true},
                {"1.6", "~=1.5.0", false},  {"1.5+x", "==1.5", true},       {"1.5", "==1.5+x", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        bool satisfied;
        assert_true(version_satisfies(rows[i].version, rows[i].specifiers, &satisfied));
        if (satisfied != rows[i].admitted)
            fail_msg("%s against \"%s\"", rows[i].version, rows[i].specifiers);
    }
    const char *malformed[] = {"1.5", "=1.5", ">=1.*", "~=1", ">=1,", "=>1", "==x"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_false(version_satisfies("1.5", malformed[i], &(bool){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(versions_sort_as_pep_440_says),
                                       cmocka_unit_test(spellings_of_one_version_are_equal),
                                       cmocka_unit_test(clauses_admit_and_refuse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
