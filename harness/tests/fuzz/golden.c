/* The input is a file of golden utterances. */
#include "run/golden.h"
#include "base/files.h"
#include "matrix/fields.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = input_file(data, size);
    g_autoptr(GError) error = NULL;
    json_auto_t *rows = golden_read(NAMES(path), &error);
    if (!rows) {
        assert_bad_input(error);
        g_assert_true(g_str_has_prefix(error->message, path) || strstr(error->message, "names no row"));
        return 0;
    }
    g_autofree char *text = file_read_text(path, size, NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
    EACH_ITEM (row, rows) {
        g_assert_cmpuint((guint)field_int(row, "line") - 1, <, g_strv_length(lines));
        json_auto_t *written = json_loads(g_strstrip(lines[field_int(row, "line") - 1]), 0, NULL);
        g_assert_true(fields_equal(row, written, NAMES("utterance", "skill_id")));
        g_autofree char *tag = language_tag(field(row, "lang"));
        g_assert_cmpstr(tag, ==, field(row, "lang"));
    }
    return 0;
}
