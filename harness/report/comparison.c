/* What every format says of a comparison in the same words. */
#include "matrix/compare.h"
#include "report/formats.h"

char *wire_line(const json_t *entry)
{
    const char *verb = field_is(entry, "change", "gone")    ? "no longer sends"
                       : field_is(entry, "change", "added") ? "newly sends"
                                                            : "sends";
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s %s%s%s", field(entry, "package"), verb, field(entry, "field"),
                    json_text_at(entry, "field") ? " of " : "", field(entry, "topic"));
    if (json_text_at(entry, "was"))
        g_string_append_printf(line, " as %s, not %s", field(entry, "now"), field(entry, "was"));
    g_string_append_printf(line, " (%s, case %s)", field(entry, "clause"), field(entry, "case"));
    return g_string_free(line, false);
}

char *cost_line(const json_t *entry)
{
    return g_strdup_printf("%s: was %g %s, now %g %s", field(entry, "what"),
                           json_number_value(json_at(entry, "was")), field(entry, "unit"),
                           json_number_value(json_at(entry, "now")), field(entry, "unit"));
}

char *reach_line(const json_t *results)
{
    return json_at(results, "reach")
               ? g_strdup_printf(
                     "Cases judged again: %d. Taken from the base, since the change cannot reach them: %d.",
                     field_int(results, "reach.judged"), field_int(results, "reach.reused"))
               : NULL;
}

json_t *unjudged_by_reason(const json_t *comparison)
{
    json_t *reasons = json_object();
    EACH_ITEM (change, json_object_get(comparison, "unjudged"))
        EACH_ITEM (why, json_object_get(change, "why"))
            json_array_append(list_at(reasons, json_string_value(why) ?: ""), json_object_get(change, "id"));
    return reasons;
}

void put_comparison_headline(GString *out, const json_t *comparison)
{
    size_t worse = field_size(comparison, "worse"), unjudged = field_size(comparison, "unjudged");
    if (worse) {
        put_count(out, worse, "row");
        g_string_append(out, " got worse");
    }
    if (unjudged) {
        put_count(g_string_append(out, worse ? ", " : ""), unjudged, "row");
        g_string_append(out, " could not be judged");
    }
    if (!worse && !unjudged)
        g_string_append(out, compare_fails(comparison)           ? "Something changed"
                             : field_int(comparison, "compared") ? "Nothing got worse"
                                                                 : "No row was judged");
    static const char *const others[][3] = {{"better", "row", " got better"},
                                            {"changed", "row", " failing in another way"},
                                            {"new", "row", " failing where nothing was judged before"},
                                            {"wire", "change", " on the wire"},
                                            {"cost", "change", " in cost"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (field_size(comparison, others[i][0])) {
            put_count(g_string_append(out, ", "), field_size(comparison, others[i][0]), others[i][1]);
            g_string_append(out, others[i][2]);
        }
    }
    g_string_append_printf(out, " (%d judged", field_int(comparison, "compared"));
    if (field_int(comparison, "left_out"))
        g_string_append_printf(out, "; %d left out, which only one run selected",
                               field_int(comparison, "left_out"));
    g_string_append_c(out, ')');
}
