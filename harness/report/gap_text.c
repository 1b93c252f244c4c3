#include "report/gap_text.h"

#include "matrix/packages.h"

json_t *gaps_listed(const Gaps *gaps, const char *package, const char *impact)
{
    json_auto_t *own = json_array();
    EACH_MEMBER (id, gap, gaps_by_id(gaps))
        if ((!package || gap_is_of(gap, package)) && (!impact || field_is(gap, "impact", impact)))
            json_array_append(own, gap);
    items_sort(own, NAMES("package", "id"));
    json_t *listed = json_array();
    const char *const *next = gap_impacts;
    do { /* the NULL at their end takes those that have none */
        EACH_ITEM (gap, own)
            if (field_is(gap, "impact", *next))
                json_array_append(listed, gap);
    } while (*next++);
    return listed;
}

static int widest(const json_t *listed, const char *key)
{
    size_t width = 0;
    EACH_ITEM (gap, listed)
        width = MAX(width, strlen(field(gap, key)));
    return (int)width;
}

void put_gap_lines(GString *out, const char *indent, const json_t *listed, bool with_package)
{
    int id_width = widest(listed, "id"), kind_width = widest(listed, "kind"),
        package_width = with_package ? widest(listed, "package") + 2 : 0;
    EACH_ITEM (gap, listed) {
        g_autofree char *line = g_strdup_printf(
            "%s%-*s  %-7s  %-*s  %-*s%s", indent, id_width, field(gap, "id"), json_text_at(gap, "impact") ?: "-",
            kind_width, field(gap, "kind"), package_width, with_package ? field(gap, "package") : "",
            gap_is_draft(gap) ? "(a draft)" : json_text_at(gap, "noticed") ?: field(gap, "summary"));
        put_line(out, line, SIZE_MAX);
        g_string_append_c(out, '\n');
    }
}

json_t *gap_clauses(const json_t *gap)
{
    json_t *clauses = json_array();
    for (const char *const *list = NAMES("findings", "blocks"); *list; list++)
        EACH_ITEM (entry, json_object_get(gap, *list))
            if (!has_text(clauses, field(entry, "clause")))
                json_array_append(clauses, json_object_get(entry, "clause"));
    return clauses;
}

static void put_entries(GString *out, const json_t *gap, const char *clause)
{
    for (const char *const *list = NAMES("findings", "blocks"); *list; list++) {
        EACH_ITEM (entry, json_object_get(gap, *list)) {
            const char *seen = json_text_at(entry, "seen");
            if (field_is(entry, "clause", clause))
                g_string_append_printf(out, "    case %s, \"%s\": %s%s\n", field(entry, "case"),
                                       field(entry, "label"), seen ? "saw " : "blocked", seen ?: "");
        }
    }
}

void put_gap_in_full(GString *out, const json_t *gap)
{
    g_string_append_printf(out, "%s\n  %s\n\n  in       %s %s\n", field(gap, "id"), field(gap, "summary"),
                           field(gap, "package"), field(gap, "versions"));
    for (const char *const *key = NAMES("bridge", "kind", "impact", "noticed", "cause", "link"); *key; key++)
        if (*field(gap, *key))
            g_string_append_printf(out, "  %-8s %s\n", *key, field(gap, *key));
    if (gap_is_draft(gap))
        g_string_append(out, "  cause    none yet, so this draft explains nothing\n");
    EACH_ITEM (raise, json_object_get(gap, "raises"))
        g_string_append_printf(out, "  raises   %s in %s, %s\n", field(raise, "error"),
                               field(raise, "module"), field(raise, "function"));
    if (!gap_is_draft(gap))
        g_string_append_printf(out, "  export   ovos-conform gaps export %s\n", field(gap, "id"));
    json_auto_t *clauses = gap_clauses(gap);
    EACH_ITEM (clause, clauses) {
        g_string_append_printf(out, "\n  %s\n", field(clause, ""));
        put_entries(out, gap, field(clause, ""));
    }
}
