#include "CONTEXT-1/entries.h"
#include "support/producers.h"
#include "support/skill.h"

#include <string.h>

SUITE("CONTEXT-1/5.3/silent-write-reaches-end", .needs = CORE | SKILLS)
{
    Turn *turn;
    make_go_skill(t);
    Call *handler = turn_to_go_handler(t, &turn, with_entries(t, J({
        "kept": {"value": "a"}, "dropped": {"value": "a"}, "replaced": {"value": "a",
        "expires_at": 4102444800}})));
    write_context_entry(t, handler, "$skill:added", J({"value": "c"}));
    write_context_entry(t, handler, "replaced", J({"value": "b"}));
    write_context_entry(t, handler, "dropped", NULL);
    dismiss(t, handler);
    const char *written =
        with_entries(t, J({"kept": {"value": "a"}, "dropped": "@absent", "$skill:added": {"value": "c"},
                           "replaced": {"value": "b", "expires_at": {"@not": 4102444800}}}));
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_carried(t, "the end-of-handler event has the writes", await_frame(t, turn, HANDLER_COMPLETE),
                   written);
    expect_carried(t, "the end marker has them", end, written);

    /* An empty map is easily taken for no write. */
    handler = turn_to_go_handler(t, &turn, with_flag(t, "last"));
    write_context_entry(t, handler, "last", NULL);
    dismiss(t, handler);
    expect_carried(t, "it can remove the last entry", given(t, "the turn ends", turn, END_MARKER),
                   with_entries(t, J("@empty")));
}

static void say_aloud(Case *t, Call *handler, const char *args)
{
    run_python(t, handler, skill_method(t, "$skill", "speak", args, NULL));
}

SUITE("CONTEXT-1/5.3/forward-carries-write", .needs = CORE | SKILLS)
{
    Scope *scope;
    make_go_skill(t);
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), with_flag(t, "old"));
    write_context_entry(t, handler, "$skill:step", J({"value": "one"}));
    say_aloud(t, handler, J(["one"]));
    write_context_entry(t, handler, "$skill:step", J({"value": "two"}));
    write_context_entry(t, handler, "old", NULL);
    say_aloud(t, handler, J(["two"]));
    for (const char *const *step = (const char *const[]){"one", "two", NULL}; *step; step++) {
        let(t, "step", *step);
        let(t, "old", g_str_equal(*step, "one") ? "@object" : "@empty");
        const char *speech = text(t, "%s %s", in_any_dialect(t, SPEAK), J({"data": {"utterance": "$step"}}));
        expect_carried(t, text(t, "speech %s has the entry as it then stood", *step),
                       given(t, "the skill speaks", scope, speech),
                       with_entries(t, J({"$skill:step": {"value": "$step"}, "old": "$old"})));
    }
}

static const Frame *send_to_store(Case *t, const char *entries)
{
    return unmatched_turn(t, on_default_session(t, with_entries(t, entries)));
}

static const Frame *dispatch_on_default(Case *t, Turn **turn, const char *topic)
{
    const Frame *dispatch = dispatch_to(t, turn, topic, J({"session_id": "default"}));
    let_store_settle(t, *turn, dispatch);
    return dispatch;
}

SUITE("CONTEXT-1/5.3/store-merges-by-entry", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    send_to_store(t, J({"a": {"value": "1"}, "b": {"value": "1", "expires_at": 4102444800}}));
    expect_carried(t, "a new key joins the others", send_to_store(t, J({"c": {"value": "1"}})),
                   with_entries(t, J({"a": "@object", "b": "@object", "c": "@object"})));
    expect_carried(
        t, "an entry replaces its namesake whole", send_to_store(t, J({"b": {"value": "2"}})),
        with_entries(t, J({"a": "@object", "b": {"value": "2", "expires_at": {"@not": 4102444800}}})));
    expect_carried(t, "a null removes its key only", send_to_store(t, J({"a": null})),
                   with_entries(t, J({"a": "@absent", "b": "@object", "c": "@object"})));

    /* Two handlers start from the same map, and neither sees the other's write. */
    Turn *one, *other;
    const Frame *ones = dispatch_on_default(t, &one, "$skill:go");
    const Frame *others = dispatch_on_default(t, &other, "$skill2:go");
    complete_handler(t, ones, J({"session": {"intent_context": {"b": null, "$skill:x": {"value": "1"}}}}));
    await_frame(t, one, END_MARKER);
    complete_handler(t, others, J({"session": {"intent_context": {"$skill2:x": {"value": "1"}}}}));
    await_frame(t, other, END_MARKER);
    expect_carried(t, "handlers that write different keys do not undo each other",
                   unmatched_turn(t, NO_SESSION),
                   with_entries(t, J({"c": "@object", "$skill:x": "@object", "$skill2:x": "@object"})));

    ones = dispatch_on_default(t, &one, "$skill:go");
    complete_handler(t, ones, J({"session": {"intent_context": {"c": null}}}));
    await_frame(t, one, END_MARKER);
    expect_carried(t, "what a handler removes stays gone", unmatched_turn(t, NO_SESSION),
                   with_entries(t, J({"c": "@absent", "$skill:x": "@object"})));
}

/* A turn whose handler calls one method of ovos-workshop's. Core is let catch up with whatever that sends, as
 * it otherwise races the handler's end. Gives the entries on the end marker. */
static const json_t *entries_after(Case *t, Turn **turn, const char *method, const char *kwargs)
{
    if (first_time(t, "the skill"))
        make_go_skill(t);
    Call *handler = turn_to_go_handler(t, turn, NULL);
    const Frame *outcome =
        try_python(t, handler, skill_method(t, "$skill", method, J(["topic", "tea"]), kwargs));
    given_match(t, "the skill's method takes the arguments", outcome, J({"data": {"raised": "@absent"}}));
    let_stack_finish(t);
    dismiss(t, handler);
    return json_at(carried(given(t, "the turn ends", *turn, END_MARKER)), "intent_context");
}

static const struct setter {
    CaseInfo info;
    const char *method, *key;
} setters[] = {
    {CASE("private"), "set_context", "$skill:topic"},
    {CASE("shared"), "set_cross_skill_context", "topic"},
};

static const json_t *entry_set(Case *t, const json_t *entries)
{
    const struct setter *setter = case_row(t);
    const json_t *entry = json_object_get(entries, expand(t, setter->key));
    given_value(t, "the entry is written", entry, J({"value": "tea"}));
    return entry;
}

static const json_t *set_by_skill(Case *t, const char *kwargs)
{
    const struct setter *setter = case_row(t);
    Turn *turn;
    return entries_after(t, &turn, setter->method, kwargs);
}

SUITE("CONTEXT-1/5.0/no-mutation-topic", .needs = CORE | SKILLS, CASES(setters))
{
    const struct setter *setter = case_row(t);
    Turn *turn;
    entries_after(t, &turn, setter->method, NULL);
    const Frame *announcement = first_frame(t, turn, "*context*|ovos.session.* from skills");
    expect_that(t, "the write is not announced", announcement->missing, announcement->type);
}

SUITE("CONTEXT-1/5.3/explicit-decay-kept", .needs = CORE | SKILLS, CASES(setters))
{
    const char *window = J({"turns_remaining": 3, "expires_at": 4102444800});
    expect_value(t, "the entry has the window that the skill gave", entry_set(t, set_by_skill(t, window)),
                 window);

    /* The library may default the limit that is left out, but not at the cost of the other. */
    const struct setter *setter = case_row(t);
    const char *const limits[][2] = {{"a count of turns alone is kept", J({"turns_remaining": 7})},
                                     {"a time alone is kept", J({"expires_at": 4102444800})}};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        Turn *turn;
        const json_t *entries = entries_after(t, &turn, setter->method, limits[i][1]);
        expect_value(t, limits[i][0], entry_set(t, entries), limits[i][1]);
    }
}

SUITE("CONTEXT-1/5.3/turns-not-defaulted", .needs = CORE | SKILLS, CASES(setters))
{
    Scope *scope;
    const struct setter *setter = case_row(t);
    make_go_skill(t);
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), NULL);
    run_python(t, handler, skill_method(t, "$skill", setter->method, J(["topic", "tea"]), NULL));
    dismiss(t, handler);
    const Frame *done = given(t, "the handler ends", scope, "mycroft.skill.handler.complete");
    expect_value(t, "the library adds no count of turns",
                 entry_set(t, json_at(carried(done), "intent_context")), J({"turns_remaining": "@empty"}));
}

static const char *other_keys(Case *t, const json_t *entries, bool private_only)
{
    const struct setter *setter = case_row(t);
    size_t count = 0;
    const char *key;
    json_t *entry;
    json_object_foreach ((json_t *)entries, key, entry)
        count += !g_str_equal(key, expand(t, setter->key)) &&
                 (!private_only || (strchr(key, ':') && !g_str_has_prefix(key, expand(t, "$skill:"))));
    return count ? "it is" : NULL; /* how often depends on the skills that other cases have made */
}

SUITE("CONTEXT-1/5.3/no-foreign-namespace", .needs = CORE | SKILLS, CASES(setters))
{
    const json_t *entries = set_by_skill(t, NULL);
    entry_set(t, entries);
    const char *foreign = other_keys(t, entries, true);
    expect_that(t, "it is not written under another's prefix", !foreign, foreign);
}

SUITE("CONTEXT-1/8/scope-as-chosen", .needs = CORE | SKILLS, CASES(setters))
{
    const struct setter *setter = case_row(t);
    const json_t *entries = set_by_skill(t, NULL);
    expect_value(t, "the entry has the key of its scope", json_object_get(entries, expand(t, setter->key)),
                 J({"value": "tea"}));
    const char *others = other_keys(t, entries, false);
    expect_that(t, "it is not written under another key", !others, others);
}

SUITE("CONTEXT-1/8/entry-shape", .needs = CORE | SKILLS, CASES(setters))
{
    json_t *entries = copy(t, set_by_skill(t, NULL)), *entry;
    entry_set(t, entries);
    expect_value(t, "each field has its type", entries,
                 J({"@each": {"value": {"@either": ["@string", null]}, "expires_at": {"@either": ["@empty",
                    "@number"]},
                              "turns_remaining": {"@either": ["@empty", "@integer"]}}}));
    json_t *further = copy(t, NULL);
    const char *key;
    json_object_foreach (entries, key, entry)
        json_object_update(further, entry);
    for (const char *const *field = (const char *const[]){"value", "expires_at", "turns_remaining", NULL};
         *field; field++)
        json_object_del(further, *field);
    expect_value(t, "there is no further field", further, J({"@exact": {}}));
}
