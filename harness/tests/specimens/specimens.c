/* Suites with known virtues and faults, for the tests of the judge and the audit. They are linked into
 * ovos-conform-specimens in the place of the real ones, and borrow ids from the catalogue. */
#include "judge/suite.h"

#define LISTED "ovos.intent.list.response"

static Scope *ask_core(Case *t)
{
    return emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), NULL);
}

static const Frame *echo_from_host(Case *t, const char *words)
{
    let_text(t, "said", words);
    return evaluate(t, host(t), NULL, J({"@call": "builtins:str", "args": ["$said"]}));
}

static void expect_teardown_to_see(Case *t, void *scope)
{
    if (look(t, scope, LISTED)->missing)
        g_error("teardown was shown a fault");
}

/* Sound: one expectation of each kind. */
SUITE("MSG-1/2/only-the-three-keys", .needs = CORE | SKILLS)
{
    Scope *all = watch(t), *asked = ask_core(t);
    defer(t, expect_teardown_to_see, asked);
    const Frame *first = expect(t, "presence", asked, LISTED);
    expect_match(t, "pattern", first, J({"data": {"intents": []}}));
    expect_value(t, "absent value", json_at(first->data, "error"), J("@absent"));
    Scope *again = ask_core(t);
    expect_order(t, "order", first, expect_one(t, "count", again, LISTED));
    expect_each(t, "each", all, LISTED, J({"data": {"ok": true}}));
    expect_sequence(t, "sequence", all, LISTED, LISTED " " LISTED);
    expect_none(t, "absence", asked, "ovos.intent.mispelt");
    expect_none(t, "log", all, "log core" J({"data": {"line": {"@regex": "(?i)lost \\d+ of $skill"}}}));
    expect_that(t, "computed", !g_strcmp0(json_text_at(echo_from_host(t, "tea")->data, "value"), "tea"),
                "no");
    write_file(t, "$tmp/$nonce", "tea");
    expect_that(t, "file", read_file(t, "$tmp/$nonce"), "missing");
}

/* Vacuous, in several ways. */
SUITE("MSG-1/2/absent-members-are-empty", .needs = CORE | SKILLS)
{
    Scope *closed = watch(t);
    close_scope(t, closed);
    Scope *asked = ask_core(t);
    const Frame *answer = given(t, "core answers", asked, LISTED J({"data": {"ok": true}}));
    expect_that(t, "always true", answer->size > 0, "empty");
    expect_match(t, "said by the control", answer, J({"data": {"ok": true}}));
    expect_none(t, "in an empty scope", after(t, closed, answer), LISTED);
    expect_none(t, "from a service that is not there", asked, LISTED " from audio");
    expect_match(t, "sound", answer, J({"data": {"intents": []}}));
}

/* Nothing that it reads last decides these two, though each fails in attempts that have a fault there. */
SUITE("MSG-1/2.1/topic-syntax", .needs = SKILLS)
{
    static int attempts;
    bool first_attempt = g_atomic_int_add(&attempts, 1) == 0;
    invoke(t, host(t), NULL, J({"@call": "builtins:str"}));
    write_file(t, "$tmp/$nonce", "tea");
    const char *content = read_file(t, "$tmp/$nonce");
    expect_that(t, "sound", content, "missing");
    for (int i = 0; i < 12; i++) /* further back than the audit looks */
        evaluate(t, host(t), NULL, J({"@call": "builtins:str", "args": ["filler"]}));
    expect_that(t, "fails with its neighbour", content, "missing");
    expect_that(t, "fails in any rerun", first_attempt, "a rerun");
}

/* Its control hears only itself. */
SUITE("MSG-1/2/unknown-keys-ignored", .needs = CORE | SKILLS)
{
    Scope *asked = ask_core(t);
    given(t, "the request is on the bus", asked, "echo ovos.intent.list");
    expect_none(t, "core does not complain", asked, "ovos.session.rejected");
}

static const CaseInfo pair[] = {CASE("one"), CASE("other")};

/* Says the words while the other case is running too. The label tells which attempt gave the verdict. */
static void say_in_company(Case *t, const char *words, int *attempts)
{
    int attempt = g_atomic_int_add(attempts, 1);
    while (g_atomic_int_get(attempts) < 2)
        let_time_pass(t, 0.01);
    expect_match(t, attempt < 2 ? "in company" : "alone", echo_from_host(t, words), J({"type": "returned"}));
}

SUITE("MSG-1/2.2/key-order-ignored", .needs = SKILLS, CASES(pair))
{
    static int attempts;
    say_in_company(t, "dictionary changed size during iteration", &attempts);
}

SUITE("MSG-1/2.3/unknown-context-ignored", .needs = SKILLS, CASES(pair))
{
    static int attempts;
    say_in_company(t, "dictionary kept its size", &attempts);
}
