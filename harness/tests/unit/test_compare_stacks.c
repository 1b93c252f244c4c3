#include "matrix/compare_stacks.h"
#include "tests/support/runs.h"

#define SHAPES(list) "'shapes': {" list "}"
#define SHAPE(id, topic, fields) \
    "'" id "': {'package': 'p', 'topic': '" topic "', 'fields': ['data object'" fields "]}"
#define STACK(more) "'stacks': [{'kind': 'core', 'bridge': 'on', 'cases': 3, " more "}]"
#define SENT(ids) STACK("'sent': {'" CLAUSE " main': '" ids "'}")
#define TURNS(a, b, c, d) STACK("'turns': {'C a': " a ", 'C b': " b ", 'C c': " c ", 'C d': " d "}")
#define QUICK "[0.01, 0]"

static json_t *between(json_t *(*compare)(const json_t *, const json_t *), const char *before,
                       const char *after)
{
    json_auto_t *earlier = demo_run("{" HELD "}", NULL, before), *later = demo_run("{" HELD "}", NULL, after);
    return compare(earlier, later);
}

static void the_outermost_difference_is_named(G_GNUC_UNUSED void **state)
{
    json_auto_t *wire =
        between(compare_wire,
                SHAPES(SHAPE("1", "gone", ", 'data.x string'") "," SHAPE(
                    "2", "kept", ", 'data.a object', 'data.a.b null', 'data.n number'")) "," SENT("1 2"),
                SHAPES(SHAPE("3", "kept", ", 'data.n string', 'data.z null'")) "," SENT("3"));
    static const char *const expected[][3] = {{"'gone'", "null", "'gone'"},
                                              {"'kept'", "'data.a'", "'gone'"},
                                              {"'kept'", "'data.n'", "'retyped'"},
                                              {"'kept'", "'data.z'", "'added'"}};
    assert_int_equal(json_array_size(wire), G_N_ELEMENTS(expected));
    EACH_ITEM (entry, wire) {
        assert_json(entry, "topic", expected[entry_index][0]);
        assert_json(entry, "field", expected[entry_index][1]);
        assert_json(entry, "change", expected[entry_index][2]);
        assert_json(entry, "clause", "'" CLAUSE "'");
    }
}

static void what_chance_can_explain_is_no_difference(G_GNUC_UNUSED void **state)
{
    static const char *const pairs[][2] = {
        {SHAPES(SHAPE("1", "late", "")) "," SENT("1"), SHAPES(SHAPE("1", "late", "")) "," SENT("")},
        {SHAPES(SHAPE("1", "timer", "")) "," STACK("'sent_unmarked': {'" CLAUSE " main': '1'}"),
         SHAPES("") "," SENT("")},
        {SHAPES(SHAPE("1", "unasked", "")) "," STACK("'sent': {'" OTHER_CLAUSE " main': '1'}"),
         SHAPES("") "," SENT("")},
        {SHAPES(SHAPE("1", "polled", ", 'data.a null'") "," SHAPE("2", "polled",
                                                                  ", 'data.a object'")) "," SENT("1 2"),
         SHAPES(SHAPE("2", "polled", ", 'data.a object'")) "," SENT("2")},
        {SHAPES(SHAPE("1", "unrecorded", "")) "," SENT("1"), NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        json_auto_t *wire = between(compare_wire, pairs[i][0], pairs[i][1]);
        assert_json(wire, "", "[]");
    }
}

static void a_cost_counts_only_well_beyond_the_noise(G_GNUC_UNUSED void **state)
{
    static const char *const pairs[][3] = {
        {TURNS(QUICK, QUICK, QUICK, QUICK), TURNS("[0.16, 0.01]", "[0.2, 0]", "[0.2, 0]", "[0.2, 0]"),
         "'the fastest turn'"},
        {TURNS(QUICK, QUICK, QUICK, QUICK), TURNS("[0.16, 0.15]", "[0.9, 0.9]", "[0.9, 0.8]", "[0.9, 0.7]"),
         NULL},
        {TURNS(QUICK, QUICK, QUICK, QUICK), TURNS(QUICK, "[0.5, 0]", "[0.5, 0]", "[0.5, 0]"),
         "'a turn in 3 cases, such as C b'"},
        {TURNS(QUICK, QUICK, QUICK, QUICK), TURNS(QUICK, QUICK, QUICK, "[0.5, 0]"), NULL},
        {STACK("'boot': [1, 0]"), STACK("'boot': [4, 0.5]"), "'the boot of stack core'"},
        {STACK("'boot': [1, 0]"), STACK("'boot': [4, 2]"), NULL},
        {STACK("'memory': {'core': [60, 70]}"), STACK("'memory': {'core': [60, 130]}"),
         "'the memory of core after the cases of stack core'"},
        {STACK("'memory': {'core': [60, 70]}"), STACK("'memory': {'core': [65, 85]}"), NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        json_auto_t *cost = between(compare_cost, pairs[i][0], pairs[i][1]);
        assert_json(cost, "0.what", pairs[i][2]);
        assert_json(cost, "1", NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outermost_difference_is_named),
        cmocka_unit_test(what_chance_can_explain_is_no_difference),
        cmocka_unit_test(a_cost_counts_only_well_beyond_the_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
