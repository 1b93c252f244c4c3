/* The input is three versions and a list of clauses, a line each. */
#include "base/version.h"
#include "tests/fuzz/input.h"

static int order(const char *a, const char *b)
{
    int difference = version_compare(a, b);
    return (difference > 0) - (difference < 0);
}

static bool holds(const char *version, const char *relation, const char *bound)
{
    g_autofree char *clause = g_strconcat(relation, bound, NULL);
    bool satisfied;
    g_assert_true(version_satisfies(version, clause, &satisfied));
    return satisfied;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(GStrv) lines = input_lines(data, size, 4);
    if (!lines)
        return 0;
    const char *a = lines[0], *b = lines[1], *c = lines[2];
    g_assert_cmpint(order(a, a), ==, 0);
    g_assert_cmpint(order(a, b), ==, -order(b, a));
    if (order(a, b) <= 0 && order(b, c) <= 0)
        g_assert_cmpint(order(a, c), ==, MIN(order(a, b), order(b, c)));

    bool satisfied, of_another;
    bool well_formed = version_satisfies(a, lines[3], &satisfied);
    g_assert_true(well_formed == version_satisfies(b, lines[3], &of_another));
    g_assert_true(!satisfied || (well_formed && version_valid(a)));
    if (!version_valid(a) || !version_valid(b))
        return 0;
    g_assert_true(order(a, b) != 0 || satisfied == of_another);
    g_assert_true(holds(a, "==", a) && holds(a, "==", b) != holds(a, "!=", b));
    g_assert_true(holds(a, "<", b) != holds(a, ">=", b) && holds(a, ">", b) != holds(a, "<=", b));
    g_assert_true(holds(a, "<", b) == (order(a, b) < 0));
    return 0;
}
