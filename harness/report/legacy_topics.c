#include "report/legacy_topics.h"

#define HEADING "Legacy topics that are still needed"
#define NONE "None in the rows that were judged"
#define NO_PACKAGE "not diagnosed"
#define NO_TOPIC "a topic that the run does not single out"

static const char *verb_of(const json_t *need)
{
    return field_is(need, "how", "sends")   ? "sends only"
           : field_is(need, "how", "hears") ? "hears only"
                                            : "needs";
}

static void put_evidence(GString *out, const json_t *need, void (*put_id)(GString *, const char *))
{
    size_t count = field_size(need, "rows");
    if (count)
        put_id(out, field(need, "rows.0"));
    if (count != 1)
        g_string_append_printf(out, count ? " and %zu more" : "outside any case", count - 1);
}

static void put_plain_id(GString *out, const char *id)
{
    put_line(out, id, SIZE_MAX);
}

void put_legacy_topics(GString *out, const json_t *results)
{
    const json_t *needs = json_object_get(results, "legacy_topics");
    if (!needs)
        return;
    g_string_append(out, json_array_size(needs) ? "\n" HEADING "\n" : "\n" HEADING "\n  " NONE "\n");
    int widths[2] = {0};
    EACH_ITEM (need, needs) {
        widths[0] = MAX(widths[0], (int)strlen(json_text_at(need, "package") ?: NO_PACKAGE));
        widths[1] = MAX(widths[1], (int)strlen(json_text_at(need, "legacy") ?: NO_TOPIC));
    }
    EACH_ITEM (need, needs) {
        g_autofree char *line =
            g_strdup_printf("  %-*s  %-10s  %-*s  ", widths[0], json_text_at(need, "package") ?: NO_PACKAGE,
                            verb_of(need), widths[1], json_text_at(need, "legacy") ?: NO_TOPIC);
        put_line(out, line, SIZE_MAX);
        put_evidence(out, need, put_plain_id);
        g_string_append_c(out, '\n');
    }
}

void put_markdown_legacy_topics(GString *out, const json_t *results)
{
    const json_t *needs = json_object_get(results, "legacy_topics");
    if (!needs)
        return;
    g_string_append(out, "\n### " HEADING "\n\n");
    g_string_append(out,
                    json_array_size(needs)
                        ? "| Package | | Legacy topic | In place of | Shown by |\n|---|---|---|---|---|\n"
                        : NONE ".\n");
    EACH_ITEM (need, needs) {
        put_prose(g_string_append(out, "| "), json_text_at(need, "package") ?: NO_PACKAGE);
        g_string_append_printf(out, " | %s | ", verb_of(need));
        if (json_text_at(need, "legacy")) {
            put_code(out, field(need, "legacy"));
            put_code(g_string_append(out, " | "), field(need, "topic"));
        } else {
            g_string_append(out, NO_TOPIC " |");
        }
        put_evidence(g_string_append(out, " | "), need, put_code);
        g_string_append(out, " |\n");
    }
}
