#include "GUI-1/display.h"

SUITE("GUI-1/4.3/idle-may-be-omitted", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill2", NULL, NULL);
    const Frame *shown =
        expect(t, "the page is shown", request_page(t, "$skill", J({"__idle": "@absent"}), NULL),
               page_shown(t, display, "$skill"));
    if (shown->missing) /* released producers send null for it */
        request_page(t, "$skill", J({"__idle": null}), NULL);
    expect(t, "it is shown in some form", display.seen, page_shown(t, display, "$skill"));
}

/* Shows $skill and waits for its removal. A busy machine can only make it later. */
static void expect_lifetime(Case *t, Display display, const char *idle, double least, double most)
{
    double asked = now();
    const Frame *shown = given_shown(t, display, "$skill", idle, NULL);
    guard_timing(t, asked, least * 0.75); /* or a removal that comes at once would seem to have waited */
    allow_seconds(t, most);
    const Frame *removed =
        expect(t, "the namespace is removed", display.seen, namespace_removed(t, display, "$skill"));
    if (!removed->missing) {
        expect_text(t, "it stays for its time", removed->at - asked >= least ? "on time" : "it goes sooner",
                    "on time");
        expect_text(t, "it stays no longer", removed->at - shown->at <= most ? "on time" : "it goes later",
                    "on time");
    }
}

static void count_down_or_persist(Case *t, Display display)
{
    expect_lifetime(t, display, J({"__idle": 1}), 0.95, 3);

    const Frame *counting = given_shown(t, display, "$skill2", J({"__idle": 1}), NULL);
    given_shown(t, display, "$skill2", J({"__idle": true}), NULL);
    guard_timing(t, counting->at, 0.8);
    let_time_pass(t, counting->at + 1 - now());
    expect_none(t, "true ends the countdown", display.seen, namespace_removed(t, display, "$skill2"));
}

static void count_a_fraction(Case *t, Display display)
{
    expect_lifetime(t, display, J({"__idle": 0.45}), 0.4, 3);
}

static void count_anew(Case *t, Display display)
{
    const Frame *counting = given_shown(t, display, "$skill", J({"__idle": 1}), NULL);
    given_shown(t, display, "$skill", J({"page_names": ["SYSTEM_clock"], "__idle": 30}), NULL);
    guard_timing(t, counting->at, 0.8);
    let_time_pass(t, counting->at + 1.1 - now());
    expect_none(t, "a later page gets its own time", display.seen, namespace_removed(t, display, "$skill"));
}

static const struct countdown {
    CaseInfo info;
    void (*judge)(Case *t, Display display);
} countdowns[] = {
    {CASE("main", .seconds = 3), count_down_or_persist},
    {CASE("fraction"), count_a_fraction},
    {CASE("shown-again", .seconds = 2), count_anew},
};

SUITE("GUI-1/4.3/idle-timer", ON_A_DISPLAY, CASES(countdowns))
{
    const struct countdown *countdown = case_row(t);
    countdown->judge(t, open_display(t));
}

/* The default is the deployment's to choose, so any time from a second to a minute will do. */
SUITE("GUI-1/4.3/idle-false-takes-default", ON_A_DISPLAY)
{
    expect_lifetime(t, open_display(t), J({"__idle": false}), 0.95, 62);
}

SUITE("GUI-1/4.3/default-is-thirty-seconds", ON_A_DISPLAY)
{
    expect_lifetime(t, open_display(t), J({"__idle": "@absent"}), 29.5, 33);
}

SUITE("GUI-1/4.3/superseded-namespace-removed", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", NULL, NULL);
    Scope *before = request_values(t, "$skill2", J({"text": "$word"}), NULL);
    given_shown(t, display, "$skill", J({"page_names": ["SYSTEM_clock"]}), NULL);
    let_stack_react(t); /* a removal may follow the page */
    close_scope(t, before);
    expect_none(t, "another's values and its own next page supersede nothing", before,
                namespace_removed(t, display, "$skill"));
    given_shown(t, display, "$skill2", NULL, NULL);
    expect_one(t, "the first is removed", display.seen, namespace_removed(t, display, "$skill"));
    expect_none(t, "the second stays", display.seen, namespace_removed(t, display, "$skill2"));
}
