/* The input is a requirements file, a `pip freeze` or a `pip list`. */
#include "pins/package_list.h"
#include "tests/fuzz/input.h"

/* Or, in JSON, an escape that could spell it. The file that such a line names is not the input's. */
#define INCLUDES "(^|[^a-z0-9])-[rc]|(?s)\\[.*\\\\[^\\s]"

static void say_nothing(G_GNUC_UNUSED const char *line, G_GNUC_UNUSED void *data)
{
}

/* Gives what it wants, in words; NULL if it is refused. */
static char *read_list(const char *text)
{
    const char *path = input_file(text, strlen(text));
    g_auto(PackageList) list = {0};
    g_autoptr(GError) error = NULL;
    if (!package_list_read(&list, path, &(Toolchain){.progress = say_nothing}, &error)) {
        assert_bad_input(error);
        g_assert_true(g_str_has_prefix(error->message, path));
        return NULL;
    }
    GString *facts = g_string_new(NULL);
    for (guint i = 0; i < list.wanted->len; i++) {
        const Requirement *wanted = list.wanted->pdata[i];
        g_autofree char *name = wanted->name ? package_normalise(wanted->name) : NULL;
        g_assert_true(wanted->name || wanted->url);
        g_assert_cmpstr(name, ==, wanted->name);
        g_assert_false(g_regex_match_simple("^https?://[^/]*@", wanted->url ?: "", G_REGEX_RAW, 0));
        g_string_append_printf(facts, "%s %s %s %s\n", name ?: "", wanted->specifiers ?: "",
                               wanted->url ?: "", wanted->origin);
    }
    return g_string_free(facts, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = input_text(data, size);
    if (!text || g_regex_match_simple(INCLUDES, text, G_REGEX_RAW, 0))
        return 0;
    g_autoptr(GString) windows = g_string_new(text);
    g_string_replace(windows, "\n", "\r\n", 0);
    g_autofree char *facts = read_list(text), *others = read_list(strchr(text, '\r') ? text : windows->str);
    g_assert_cmpstr(facts, ==, others);
    return 0;
}
