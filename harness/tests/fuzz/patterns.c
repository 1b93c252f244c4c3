/* The input is a pattern and a value, a line each. A value that is no JSON is an absent one. */
#include "base/pattern.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(GStrv) lines = input_lines(data, size, 2);
    json_auto_t *pattern = lines ? json_loads(lines[0], JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    g_autoptr(GError) error = NULL;
    if (!pattern || !pattern_validate(pattern, &error)) {
        g_assert_true(!pattern || error);
        return 0;
    }
    json_auto_t *value = json_loads(lines[1], JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    bool matches = pattern_matches(pattern, value);
    g_autofree char *differences = pattern_differences(pattern, value);
    g_assert_true(matches ? !differences : differences && *differences);
    g_assert_true(matches || g_utf8_validate(differences, -1, NULL));

    json_auto_t *negated = json_pack("{s:O}", "@not", pattern),
                *either = json_pack("{s:[O, O]}", "@either", pattern, negated),
                *same = value ? json_pack("{s:O}", "@exact", value) : NULL;
    g_assert_true(pattern_matches(negated, value) != matches && pattern_matches(either, value));
    g_assert_true(!same || pattern_matches(same, value));
    return 0;
}
