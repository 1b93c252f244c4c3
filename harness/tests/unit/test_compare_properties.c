/* Seeded properties of the comparison, over random runs of two clauses, three cases and two bridge modes. */
#include "matrix/compare.h"
#include "tests/support/runs.h"

#define ROUNDS 200
#define LEGACY ", 'via': 'legacy'"
#define ABSENT "'status': 'absent'"
#define UNSTABLE "'status': 'unstable'"
#define SAW_TWO_THINGS \
    "'status': 'judged', 'findings': [{'label': 'one marker', 'seen': '2'}, {'label': 'other', 'seen': '2'}]"

static const char *const outcomes[] = {HELD,
                                       HELD LEGACY,
                                       SAW("2"),
                                       SAW("3"),
                                       SAW("2") LEGACY,
                                       SAW_TWO_THINGS,
                                       BLOCKED,
                                       BROKEN,
                                       ABSENT,
                                       UNSTABLE,
                                       BLOCKED ", 'findings': [{'label': 'one marker', 'seen': '2'}]"};

/* Slot I is of clause I % 2, case I / 2 % 3 and bridge mode I / 6. */
typedef struct {
    const char *slots[12];
    int count; /* 12 for a run in both modes, else 6 */
} Model;

static Model random_model(GRand *random, int round)
{
    Model model = {.count = round % 2 ? 12 : 6};
    for (int i = 0; i < model.count; i++)
        model.slots[i] =
            g_rand_boolean(random) ? HELD : outcomes[g_rand_int_range(random, 0, G_N_ELEMENTS(outcomes))];
    return model;
}

static const char *clause_of(int slot)
{
    return slot % 2 ? OTHER_CLAUSE : CLAUSE;
}

static json_t *run_of(const Model *model, const char *gaps)
{
    g_autoptr(GString) records = g_string_new(NULL);
    for (int i = 0; i < model->count; i++)
        g_string_append_printf(records, "%s{%s, 'clause': '%s', 'case': '%s', 'bridge': '%s'}", i ? "," : "",
                               model->slots[i], clause_of(i), NAMES("main", "b", "c")[i / 2 % 3],
                               i / 6 ? "off" : "on");
    return demo_run(records->str, gaps, model->count == 12 ? "'bridge': 'both'" : NULL);
}

/* Each changed row with its count of findings, and the exit code: all that does not depend on an order. */
static char *gist_of(const json_t *before, const json_t *after)
{
    json_auto_t *comparison = compare_results(before, after, false);
    GString *gist = g_string_new(NULL);
    for (const char *const *list = NAMES("worse", "unjudged", "changed", "new", "better"); *list; list++) {
        items_sort(json_object_get(comparison, *list), NAMES("id"));
        EACH_ITEM (change, json_object_get(comparison, *list))
            g_string_append_printf(gist, "%s %s %zu; ", *list, field(change, "id"),
                                   field_size(change, "findings"));
    }
    g_string_append_printf(gist, "exit %d", compare_exit_code(comparison));
    return g_string_free(gist, false);
}

static void shuffle_arrays(json_t *value, GRand *random)
{
    EACH_MEMBER (key, member, value)
        shuffle_arrays(member, random);
    EACH_ITEM (item, value) {
        shuffle_arrays(item, random);
        json_array_insert(value, (size_t)g_rand_int_range(random, 0, (int)item_index + 1), item);
        json_array_remove(value, item_index + 1);
    }
}

static void a_run_is_neither_worse_nor_better_than_itself(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        Model model = random_model(random, round);
        json_auto_t *run = run_of(&model, NULL), *comparison = compare_results(run, run, false);
        assert_json(comparison, "worse", "[]");
        assert_json(comparison, "better", "[]");
    }
}

static void neither_order_nor_gaps_count(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        Model first = random_model(random, round), second = random_model(random, round / 2);
        for (int i = 0; i < MIN(first.count, second.count); i++)
            second.slots[i] = g_rand_int_range(random, 0, 4) ? first.slots[i] : second.slots[i];
        json_auto_t *a = run_of(&first, NULL), *b = run_of(&second, NULL);
        json_auto_t *a_gapped = run_of(&first, GAP(GAP_FINDING ", " GAP_BLOCK)),
                    *b_gapped = run_of(&second, GAP(GAP_FINDING ", " GAP_BLOCK));
        g_autofree char *plain = gist_of(a, b), *early = gist_of(a_gapped, b), *late = gist_of(a, b_gapped);
        assert_string_equal(early, plain);
        assert_string_equal(late, plain);
        shuffle_arrays(a, random);
        shuffle_arrays(b, random);
        g_autofree char *shuffled = gist_of(a, b);
        assert_string_equal(shuffled, plain);
    }
}

static void each_worsening_is_caught_whatever_surrounds_it(G_GNUC_UNUSED void **state)
{
    static const char *const worsenings[][2] = {{HELD, SAW("2")},
                                                {SAW("2") ", 'held': ['other']", SAW_TWO_THINGS},
                                                {HELD, BLOCKED},
                                                {HELD, ABSENT},
                                                {HELD, UNSTABLE},
                                                {HELD, HELD LEGACY},
                                                {SAW("2"), SAW("2") LEGACY}};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 4 * ROUNDS; round++) {
        const char *const *move = worsenings[round % G_N_ELEMENTS(worsenings)];
        Model good = random_model(random, round), bad = good;
        int slot = g_rand_int_range(random, 0, good.count);
        good.slots[slot] = move[0];
        bad.slots[slot] = move[1];
        json_auto_t *a = run_of(&good, NULL), *b = run_of(&bad, NULL);
        json_auto_t *forward = compare_results(a, b, false), *backward = compare_results(b, a, false);
        if (field_size(forward, "worse") != 1 || !field_is(forward, "worse.0.id", clause_of(slot)) ||
            field_size(forward, "better") || field_size(backward, "worse"))
            fail_msg("round %d, to {%s}: %s; back: %s", round, move[1], gist_of(a, b), gist_of(b, a));
        assert_int_equal(compare_exit_code(forward), EXIT_FINDINGS);
    }
}

static void a_changed_symptom_is_changed_both_ways(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < ROUNDS; round++) {
        Model two = random_model(random, round), three = two;
        int slot = g_rand_int_range(random, 0, two.count);
        two.slots[slot] = SAW("2");
        three.slots[slot] = SAW("3");
        json_auto_t *a = run_of(&two, NULL), *b = run_of(&three, NULL);
        json_auto_t *forward = compare_results(a, b, false), *backward = compare_results(b, a, false);
        assert_json(forward, "changed.0.findings.0.seen", "'3'");
        assert_json(backward, "changed.0.findings.0.seen", "'2'");
    }
}

static void a_judged_row_that_is_gone_is_worse(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < ROUNDS; round++) {
        Model model = random_model(random, round);
        model.slots[0] = round % 3 ? HELD : SAW("2");
        json_auto_t *whole = run_of(&model, NULL), *cut = json_deep_copy(whole);
        json_array_remove(json_object_get(cut, "clauses"), 0);
        json_auto_t *comparison = compare_results(whole, cut, false);
        assert_json(comparison, "worse.0.to", "'gone'");
    }
}

static void an_error_in_the_later_run_is_never_a_pass(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < ROUNDS; round++) {
        Model model = random_model(random, round);
        json_auto_t *before = run_of(&model, NULL);
        model.slots[g_rand_int_range(random, 0, model.count)] = BROKEN;
        json_auto_t *after = run_of(&model, NULL), *comparison = compare_results(before, after, false);
        assert_int_not_equal(compare_exit_code(comparison), EXIT_CLEAN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_neither_worse_nor_better_than_itself),
        cmocka_unit_test(neither_order_nor_gaps_count),
        cmocka_unit_test(each_worsening_is_caught_whatever_surrounds_it),
        cmocka_unit_test(a_changed_symptom_is_changed_both_ways),
        cmocka_unit_test(a_judged_row_that_is_gone_is_worse),
        cmocka_unit_test(an_error_in_the_later_run_is_never_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
