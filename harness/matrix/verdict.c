#include "matrix/verdict.h"

#include "matrix/fields.h"

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_EXEMPT] = "exempt", [VERDICT_UNTESTED] = "untested", [VERDICT_ABSENT] = "absent",
    [VERDICT_PASS] = "pass",     [VERDICT_XFAIL] = "xfail",       [VERDICT_BLOCKED] = "blocked",
    [VERDICT_XPASS] = "xpass",   [VERDICT_ERROR] = "error",       [VERDICT_UNSTABLE] = "unstable",
    [VERDICT_FAIL] = "fail",     [VERDICT_ADVICE] = "advice"};

const Verdict verdict_columns[VERDICT_COUNT] = {
    VERDICT_PASS,     VERDICT_FAIL,  VERDICT_ADVICE, VERDICT_XFAIL,    VERDICT_XPASS, VERDICT_BLOCKED,
    VERDICT_UNSTABLE, VERDICT_ERROR, VERDICT_ABSENT, VERDICT_UNTESTED, VERDICT_EXEMPT};

const char *verdict_name(Verdict verdict)
{
    return verdict_names[verdict];
}

Verdict verdict_of(const json_t *row)
{
    Verdict verdict = 0;
    while (verdict < VERDICT_COUNT && !field_is(row, "verdict", verdict_names[verdict]))
        verdict++;
    return verdict;
}

bool verdict_is_judged(Verdict verdict)
{
    return verdict == VERDICT_PASS || verdict == VERDICT_FAIL || verdict == VERDICT_XFAIL ||
           verdict == VERDICT_XPASS || verdict == VERDICT_ADVICE;
}

bool verdict_is_unexplained(const json_t *row)
{
    Verdict verdict = verdict_of(row);
    return verdict == VERDICT_FAIL || verdict == VERDICT_UNSTABLE ||
           (verdict == VERDICT_BLOCKED && !json_is_true(json_object_get(row, "explained")));
}

static int severity(const json_t *item)
{
    return (int)verdict_of(item) + (verdict_is_unexplained(item) ? VERDICT_COUNT : 0);
}

json_t *verdict_worst(const json_t *cases)
{
    json_t *worst = NULL;
    EACH_ITEM (item, cases)
        if (!worst || severity(item) > severity(worst))
            worst = item;
    return worst;
}
