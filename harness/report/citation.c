#include "report/citation.h"

enum {
    LONGEST_QUOTE = 400,
    QUOTES_SHOWN = 2, /* the rest are mostly restatements, and report.html has them all */
};

/* Results may be anybody's, so an address with a character that means something in Markdown is not one. */
static const char *link_of(const json_t *row)
{
    const char *link = field(row, "link");
    return g_regex_match_simple("^https://[A-Za-z0-9_.~%/#-]+\\z", link, 0, 0) ? link : NULL;
}

void put_citation(GString *out, const json_t *row)
{
    size_t count = field_size(row, "quote");
    for (size_t i = 0; i < MIN(count, QUOTES_SHOWN); i++) {
        put_line(g_string_append(out, "  > "), field(json_array_get(json_at(row, "quote"), i), ""),
                 LONGEST_QUOTE);
        if (i + 1 == QUOTES_SHOWN && count > QUOTES_SHOWN)
            g_string_append_printf(out, " [and %zu more]", count - QUOTES_SHOWN);
        g_string_append_c(out, '\n');
    }
    if (link_of(row))
        g_string_append_printf(out, "  spec: %s\n", link_of(row));
}

void put_linked_id(GString *out, const json_t *row)
{
    const char *link = link_of(row);
    put_code(g_string_append(out, link ? "[" : ""), field(row, "id"));
    if (link)
        g_string_append_printf(out, "](%s)", link);
}

void put_quote_item(GString *out, const json_t *row)
{
    if (!json_text_at(row, "quote.0"))
        return;
    g_autoptr(GString) cut = g_string_new(NULL);
    put_line(cut, field(row, "quote.0"), LONGEST_QUOTE);
    put_prose(g_string_append(out, "\n  - The spec: “"), cut->str);
    g_string_append(out, "”");
}
