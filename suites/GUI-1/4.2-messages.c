#include "GUI-1/display.h"
#include "GUI-1/producer.h"

static void merge_and_forget(Case *t, Display display)
{
    request_values(t, "$skill", J({"early": "$word2"}), NULL); /* producers send values before their page */
    given_shown(t, display, "$skill", NULL, NULL);
    given_values_set(t, display, J({"kept": "$word", "whole": {"old": 1}, "mark": 1}));
    request_values(t, "$skill2", J({"foreign": 1}), NULL);
    const json_t *values =
        given_values_set(t, display, J({"added": [false], "whole": {"new": 2}, "mark": 2}));
    expect_value(t, "values are merged", values,
                 J({"@exact": {"early": "$word2", "kept": "$word", "added": [false],
                               "whole": {"new": 2}, "mark": 2}}));

    given(t, "the namespace is cleared", request_clear(t, "$skill", NULL),
          namespace_removed(t, display, "$skill"));
    given_shown(t, display, "$skill", NULL, NULL);
    values = given_values_set(t, display, J({"mark": 3}));
    expect_value(t, "clearing forgets them", values, J({"@exact": {"mark": 3}}));
}

/* Python holds 1 and true to be equal; JSON does not. */
static void change_a_type(Case *t, Display display)
{
    given_shown(t, display, "$skill", NULL, NULL);
    given_values_set(t, display, J({"flag": 1, "mark": 1}));
    const json_t *values = given_values_set(t, display, J({"flag": true, "mark": 2}));
    expect_value(t, "true replaces 1", values, J({"flag": true}));
}

static const struct update {
    CaseInfo info;
    void (*judge)(Case *t, Display display);
} updates[] = {
    {CASE("main"), merge_and_forget},
    {CASE("another-type"), change_a_type},
};

SUITE("GUI-1/4.2/values-accumulate", ON_A_DISPLAY, CASES(updates))
{
    const struct update *update = case_row(t);
    update->judge(t, open_display(t));
}

SUITE("GUI-1/4.2/null-removes-key", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", NULL, NULL);
    given_values_set(t, display, J({"gone": "$word", "falsy": 1, "off": true, "blank": "$word", "mark": 1}));
    const json_t *values = given_values_set(
        t, display, J({"gone": null, "never": null, "falsy": 0, "off": false, "blank": "", "mark": 2}));
    expect_value(t, "null removes a key, and nothing else does", values,
                 J({"gone": "@absent", "never": "@absent", "falsy": 0, "off": false, "blank": ""}));
}

SUITE("GUI-1/4.2/first-page-is-a-template", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    expect_match(t, "a helper's page is a template", produce_page(t, handler, PY(gui.show_text($word))).page,
                 J({"data": {"page_names": {"@first": {"@regex": "^SYSTEM_"}}}}));
    expect_none(t, "a page of the skill's own is not emitted",
                try_producer(t, handler, PY(gui.show_page($word))),
                "gui.page.show" J({"data": {"page_names": {"@first": "$word"}}}));
}

static void expect_page_at(Case *t, Display display, const char *label, int index, const char *page)
{
    const char *fields =
        fill(t, J({"page_names": ["SYSTEM_text", "SYSTEM_clock", "SYSTEM_face"], "index": $1}), index);
    expect_value(t, label, activated_page(t, display, fields), page);
}

SUITE("GUI-1/4.2/index-selects-the-page", ON_A_DISPLAY)
{
    Display display = open_display(t);
    expect_page_at(t, display, "the entry at index is active", 1, J("SYSTEM_clock"));
    expect_page_at(t, display, "a new index switches it", 0, J("SYSTEM_text"));
    expect_page_at(t, display, "an index past the end means the last", 3, J("SYSTEM_face"));
    expect_value(
        t, "the index counts in an updated list",
        activated_page(t, display,
                       J({"page_names": ["SYSTEM_loading", "SYSTEM_clock", "SYSTEM_status"], "index": 2})),
        J("SYSTEM_status"));
    expect_count(t, "the other entries are held back", display.seen, page_shown(t, display, "$skill"), 4);
}

SUITE("GUI-1/4.2/clear-removes-namespace", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", J({"__idle": true}), NULL);
    request_values(t, "$skill2", J({"text": "$word"}), NULL);
    Scope *other = request_clear(t, "$skill2", NULL);
    close_scope(t, other);
    expect_none(t, "clearing another namespace leaves it", other, namespace_removed(t, display, "$skill"));
    expect_one(t, "clearing removes it", request_clear(t, "$skill", NULL),
               namespace_removed(t, display, "$skill"));
}
