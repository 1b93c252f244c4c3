#include "specs/document.h"
#include "specs/listing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* A line for each sentence: section, level and text. */
static void assert_reads(const char *markdown, const char *expected)
{
    g_autoptr(Document) document = document_parse(markdown, "kettle.md");
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; i < document->sentences->len; i++) {
        const Sentence *sentence = document->sentences->pdata[i];
        g_string_append_printf(lines, "%s %s %s\n", sentence->section, sentence_level(sentence) ?: "-",
                               sentence->text);
    }
    assert_string_equal(lines->str, expected);
}

/* Of the last sentence that needs a row. */
static const char *fingerprint_of(const char *markdown)
{
    g_autoptr(Document) document = document_parse(markdown, "kettle.md");
    const char *fingerprint = NULL;
    for (unsigned i = 0; i < document->sentences->len; i++) {
        const Sentence *sentence = document->sentences->pdata[i];
        if (sentence_level(sentence))
            fingerprint = g_intern_string(sentence->fingerprint);
    }
    assert_non_null(fingerprint);
    return fingerprint;
}

static void assert_differ(const char *a, const char *b)
{
    assert_string_not_equal(fingerprint_of(a), fingerprint_of(b));
}

static void sentences_end_at_full_stops_outside_code_and_abbreviations(G_GNUC_UNUSED void **state)
{
    assert_reads("A kettle MUST\nhum, e.g. `Hum. Hum`, per §2.1. It says \"done.\" `lid` SHOULD NOT\nopen.",
                 "0 MUST A kettle MUST hum, e.g. `Hum. Hum`, per §2.1.\n"
                 "0 - It says \"done.\"\n"
                 "0 SHOULD `lid` SHOULD NOT open.\n");
}

static void only_whole_capital_keywords_bind(G_GNUC_UNUSED void **state)
{
    assert_reads(
        "The key words MUST and SHOULD follow RFC 2119.\n\nIt must add MUSTARD. It MAY hum. A lid is "
        "REQUIRED. Tea is RECOMMENDED.",
        "0 - The key words MUST and SHOULD follow RFC 2119.\n0 - It must add MUSTARD.\n0 - It MAY hum.\n"
        "0 MUST A lid is REQUIRED.\n0 SHOULD Tea is RECOMMENDED.\n");
}

static void a_heading_with_no_number_keeps_the_section(G_GNUC_UNUSED void **state)
{
    assert_reads("# Kettles\n## 2. Heat\n### 2.0 Coils\n#### A lid\n## Appendix B — Teas\n",
                 "0 - Kettles\n2 - Heat\n2.0 - Coils\n2.0 - A lid\nB - Teas\n");
}

static void items_inherit_from_a_heading_a_sentence_or_an_item(G_GNUC_UNUSED void **state)
{
    assert_reads(
        "### 1 A kettle MUST\n- hum:\n  - softly;\n- stop.\n\nA cup SHOULD:\n1. wait.\n\n"
        "A cook MAY:\n- stir.\n\nA lid MUST fit.\n- Lids vary.\n",
        "1 - A kettle MUST\n1 MUST hum:\n1 MUST softly;\n1 MUST stop.\n1 - A cup SHOULD:\n1 SHOULD wait.\n"
        "1 - A cook MAY:\n1 - stir.\n1 MUST A lid MUST fit.\n1 - Lids vary.\n");
}

static void a_lead_in_needs_a_row_if_it_says_more_or_has_no_items(G_GNUC_UNUSED void **state)
{
    assert_reads("It MUST stop when:\n- dry.\n\n## A cup MUST\n\nWait.",
                 "0 MUST It MUST stop when:\n0 MUST dry.\n0 MUST A cup MUST\n0 - Wait.\n");
}

static void an_item_is_more_than_its_label(G_GNUC_UNUSED void **state)
{
    assert_reads(
        "It MUST:\n\n1. **Fill.** Add water. Stop at the mark. It SHOULD beep.\n\n2. **Heat.** It MUST boil.",
        "0 - It MUST:\n0 MUST Fill. Add water. Stop at the mark.\n0 SHOULD It SHOULD beep.\n"
        "0 MUST Heat. It MUST boil.\n");
}

static void tables_quotes_and_diagrams_are_read(G_GNUC_UNUSED void **state)
{
    assert_reads(
        "| Part | Rule |\n|:-|--|\r\n| lid | Round. MUST fit. |\n\n> <cup> MUST wait.\n\n```\n[a] MUST\n [b]\n```\n",
        "0 - | Part | Rule\n0 MUST | lid | Round. MUST fit.\n0 MUST <cup> MUST wait.\n0 MUST [a] MUST [b]\n");
}

static void a_sentence_knows_the_line_of_its_block(G_GNUC_UNUSED void **state)
{
    g_autoptr(Document) document =
        document_parse("# Kettles\r\n\r\nIt\r\nhums.\r\n\r\n- **Lid**\r\n", "kettle.md");
    assert_int_equal(((Sentence *)document->sentences->pdata[2])->line, 6);
}

/* Every catalogue file depends on the recipe. */
static void the_recipe_is_fixed(G_GNUC_UNUSED void **state)
{
    assert_string_equal(fingerprint_of("## 2. Heat\nA kettle MUST:\n- hum."), "34cd4c35ad47");
}

static void layout_and_emphasis_change_no_fingerprint(G_GNUC_UNUSED void **state)
{
    const char *plain = fingerprint_of("It MUST:\n- warm the half-full pot.");
    assert_string_equal(
        plain, fingerprint_of("It\r\n**MUST**:\r\n\r\n* _warm_  the half-\r\n  full\u00A0`pot`.\r\n"));
    assert_string_equal(plain, fingerprint_of("### It MUST:\n1. warm the [half-full](a.md) pot.\n"));
}

static void meaning_changes_the_fingerprint(G_GNUC_UNUSED void **state)
{
    assert_differ("It MUST hum.", "It SHOULD hum.");
    assert_differ("It MUST hum.", "It MUST NOT hum.");
    assert_differ("It MUST:\n- hum.", "It SHOULD:\n- hum.");
    assert_differ("## A kettle MUST\n- hum:\n  - softly.", "## A cup MUST\n- hum:\n  - softly.");
    assert_differ("It MUST send:\n```\nboiled\n```", "It MUST send:\n```\nwarm\n```");
    assert_differ("It MUST be one of:\n\n|a|\n|-|\n|b|\n|c|", "It MUST be one of:\n\n|a|\n|-|\n|b|\n|d|");
}

static void a_repeated_sentence_has_a_fingerprint_of_its_own(G_GNUC_UNUSED void **state)
{
    assert_differ("## 1 A\nIt MUST hum.", "## 1 A\nIt MUST hum.\n## 2 B\nIt MUST hum.");
    assert_differ("It MUST hum.", "It MUST hum. It MUST hum.");
    assert_string_equal(fingerprint_of("## 2 B\nIt MUST hum."),
                        fingerprint_of("## 1 A\nIt MUST hum.\n## 2 B\nIt MUST hum."));
}

static void empty_and_deeply_nested_documents_are_read(G_GNUC_UNUSED void **state)
{
    assert_reads("", "");
    assert_reads("-\n\n#\n\n```\n```\n", "");
    assert_reads("- - - - - - - - - - - - - - - - - - - - It MUST hum.", "0 MUST It MUST hum.\n");
}

static void a_row_is_quoted_with_its_lead_in(G_GNUC_UNUSED void **state)
{
    const char *markdown = "## 2. Heat\nA kettle **MUST**:\n- hum.";
    g_autoptr(Document) document = document_parse(markdown, "kettle.md");
    json_auto_t *row = json_pack("{s:[s, s]}", "fingerprints", fingerprint_of(markdown), "000000000000");
    g_autoptr(GString) out = g_string_new(NULL);
    row_quote(row, document, out);
    assert_true(g_str_has_prefix(out->str, "\n  §2, kettle.md:3\n    > A kettle MUST: hum.\n"));
    assert_non_null(strstr(out->str, "000000000000 is not in this kettle.md"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_end_at_full_stops_outside_code_and_abbreviations),
        cmocka_unit_test(only_whole_capital_keywords_bind),
        cmocka_unit_test(a_heading_with_no_number_keeps_the_section),
        cmocka_unit_test(items_inherit_from_a_heading_a_sentence_or_an_item),
        cmocka_unit_test(a_lead_in_needs_a_row_if_it_says_more_or_has_no_items),
        cmocka_unit_test(an_item_is_more_than_its_label),
        cmocka_unit_test(tables_quotes_and_diagrams_are_read),
        cmocka_unit_test(a_sentence_knows_the_line_of_its_block),
        cmocka_unit_test(a_row_is_quoted_with_its_lead_in),
        cmocka_unit_test(the_recipe_is_fixed),
        cmocka_unit_test(layout_and_emphasis_change_no_fingerprint),
        cmocka_unit_test(meaning_changes_the_fingerprint),
        cmocka_unit_test(a_repeated_sentence_has_a_fingerprint_of_its_own),
        cmocka_unit_test(empty_and_deeply_nested_documents_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
