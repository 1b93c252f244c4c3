/* Suites with known virtues and faults, for the tests of the audit. They are linked into
 * ovos-conform-specimens in the place of the real ones, and borrow ids from the catalogue. */
#include "support/suite.h"

#define LISTED "ovos.intent.list.response"

static Scope *ask_core(Case *t)
{
    return emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), NULL);
}

static void expect_teardown_to_see(Case *t, void *scope)
{
    if (await_frame(t, scope, LISTED)->missing)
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
    expect_value(t, "computed", run_python(t, host(t), PY("TEA".lower())), J("tea"));
    write_file(t, "$tmp/$nonce", "tea");
    expect_text(t, "file", read_file(t, "$tmp/$nonce"), "tea");
}

/* Vacuous, in several ways. */
SUITE("MSG-1/2/absent-members-are-empty", .needs = CORE | SKILLS)
{
    Scope *closed = watch(t);
    close_scope(t, closed);
    Scope *asked = ask_core(t);
    const Frame *answer = given(t, "core answers", asked, LISTED J({"data": {"ok": true}}));
    expect_value(t, "computed", answer->size, J({"@not": 0}));
    expect_match(t, "said by the control", answer, J({"data": {"ok": true}}));
    expect_none(t, "in an empty scope", after(t, closed, answer), LISTED);
    expect_none(t, "from a service that is not there", asked, LISTED " from audio");
    expect_match(t, "sound", answer, J({"data": {"intents": []}}));
}

/* Its control hears only itself. */
SUITE("MSG-1/2/unknown-keys-ignored", .needs = CORE | SKILLS)
{
    Scope *asked = ask_core(t);
    given(t, "the request is on the bus", asked, "echo ovos.intent.list");
    expect_none(t, "core does not complain", asked, "ovos.session.rejected");
}
