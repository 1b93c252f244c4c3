/* The input is a suite's C source. */
#include "specs/literals.h"
#include "base/sources.h"
#include "tests/fuzz/input.h"

static bool is_known(const char *name)
{
    return g_str_equal(name, "skill");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *source = input_text(data, size);
    if (!source)
        return 0;
    /* A comment holds no literal, and only moves the others down. */
    g_autofree char *moved = g_strconcat("/* J({}) \"text\" */\n", source, NULL);
    g_autoptr(GArray) literals = sources_literals(source), others = sources_literals(moved);
    g_assert_cmpuint(literals->len, ==, others->len);
    for (guint i = 0; i < literals->len; i++) {
        const SourceLiteral *own = &g_array_index(literals, SourceLiteral, i),
                            *other = &g_array_index(others, SourceLiteral, i);
        g_assert_true(own->kind == other->kind && own->line + 1 == other->line);
        g_assert_cmpstr(own->text, ==, other->text);
    }

    json_auto_t *python = json_array();
    g_autoptr(GString) out = g_string_new(NULL);
    unsigned problems = literals_check("suite.c", source, is_known, python, out);
    g_assert_true(problems ? g_str_has_prefix(out->str, "suite.c:") : !out->len);
    EACH_ITEM (order, python)
        g_assert_true(json_text_at(order, "python") && json_text_at(order, "place"));
    return 0;
}
