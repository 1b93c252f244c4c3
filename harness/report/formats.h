/* A run and a comparison in each format. Returned text belongs to the caller. */
#pragma once

#include "report/text.h"

char *junit_text(const json_t *results);

/* summary.md. It stays under the 65,536 characters that GitHub allows in a comment. */
char *markdown_summary(const json_t *results, const json_t *comparison);

/* The lists of a comparison, for a larger Markdown document. */
void put_markdown_comparison(GString *out, const json_t *comparison);

/* "2 rows got worse, 1 got better" and the like, with no full stop. */
void put_comparison_headline(GString *out, const json_t *comparison);

/* An entry of "wire" or "cost", as a new line of plain text. */
char *wire_line(const json_t *entry);
char *cost_line(const json_t *entry);

/* "Judged 212 cases again, and took 1804 from the base ..."; NULL unless it was a pre-flight. */
char *reach_line(const json_t *results);

/* {REASON: [ID...]} for the rows of a comparison that could not be judged. */
json_t *unjudged_by_reason(const json_t *comparison);

/* "12 native, 3 only through the bridge, 1 neither"; false, with nothing put, unless both modes ran. */
bool put_bridge_totals(GString *out, const json_t *rows);

/* report.html: one file that needs nothing else. */
char *html_report(const json_t *results, const json_t *comparison);

/* A page with the report's style and views, started by one more embedded script, which reads each member of
 * `data`, if any, by its name.
 */
char *html_page(const char *script, const json_t *data);
