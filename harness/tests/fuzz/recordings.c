/* The input is a recording, which the real monitors judge. */
#include "monitor/recording.h"
#include "tests/fuzz/input.h"

/* Gives what was read and found, in words. */
static char *hear(const void *bytes, size_t size)
{
    json_auto_t *places = json_array();
    Intake intake = {.places = places};
    g_autoptr(Watch) watch = watch_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (!recording_read(input_file(bytes, size), watch, &intake, &error))
        assert_bad_input(error);
    GString *story = g_string_new(NULL);
    g_string_printf(story, "%lld frames, %lld unreadable", intake.frames, intake.unreadable);
    g_autoptr(GPtrArray) records = watch_records(watch);
    EACH_OF (const Record, record, records) {
        g_autofree char *outcome = record_outcome(record);
        g_string_append_printf(story, "\n%s: %s", record->clause, outcome);
    }
    return g_string_free(story, false);
}

static char *hear_each(const json_t *messages, size_t flags)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH_ITEM (message, messages) {
        g_autofree char *one = json_dumps(message, flags);
        g_string_append_printf(text, "%s\n", one);
    }
    return hear(text->str, text->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_free(hear(data, size));

    /* Its messages say the same in each layout. */
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    json_auto_t *messages = json_array();
    for (char **line = lines; *line; line++) {
        json_auto_t *value = json_loads(*line, 0, NULL);
        if (json_object_get(value, "type"))
            json_array_append(messages, value);
    }
    g_autofree char *list = json_dumps(messages, 0), *as_list = hear(list, strlen(list)),
                    *as_lines = hear_each(messages, 0), *indented = hear_each(messages, JSON_INDENT(1)),
                    *all = g_strdup_printf("%zu frames, 0 unreadable", json_array_size(messages));
    g_assert_true(g_str_has_prefix(as_lines, all));
    g_assert_cmpstr(as_list, ==, as_lines);
    g_assert_cmpstr(indented, ==, as_lines);
    return 0;
}
