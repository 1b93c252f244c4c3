#include "CONTEXT-1/entries.h"
#include "support/producers.h"

#include <string.h>

SUITE("CONTEXT-1/5.3/silent-write-reaches-end", .needs = CORE | SKILLS)
{
    Turn *turn;
    Call *handler = turn_to_go_handler(t, &turn, with_entries(t, J({
        "kept": {"value": "a"}, "dropped": {"value": "a"}, "replaced": {"value": "a",
        "expires_at": 4102444800}})));
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              SessionManager.get(message).intent_context["$skill:added"] = {"value": "c"};
                              SessionManager.get(message).intent_context["replaced"] = {"value": "b"};
                              SessionManager.get(message).intent_context.pop("dropped", None)));
    dismiss(t, handler);
    const char *written =
        with_entries(t, J({"kept": {"value": "a"}, "dropped": "@absent", "$skill:added": {"value": "c"},
                           "replaced": {"value": "b", "expires_at": {"@not": 4102444800}}}));
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_session(t, "the end-of-handler event has the writes", await_frame(t, turn, HANDLER_COMPLETE),
                   written);
    expect_session(t, "the end marker has them", end, written);

    /* An empty map is easily taken for no write. */
    handler = turn_to_go_handler(t, &turn, with_flag(t, "last"));
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              SessionManager.get(message).intent_context.pop("last", None)));
    dismiss(t, handler);
    expect_entries(t, "it can remove the last entry", given(t, "the turn ends", turn, END_MARKER),
                   J("@empty"));
}

static const Frame *given_speech(Case *t, const Scope *scope, const char *words)
{
    const char *pattern = fill(t, J({"data": {"utterance": $1}}), words);
    return given(t, "the skill speaks", scope, text(t, "%s %s", in_any_dialect(t, SPEAK), pattern));
}

SUITE("CONTEXT-1/5.3/forward-carries-write", .needs = CORE | SKILLS)
{
    Scope *scope;
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), with_flag(t, "old"));
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              SessionManager.get(message).intent_context["$skill:step"] = {"value": "one"};
                              kept[$skill].speak("one")));
    run_python(t, handler, PY(SessionManager.get(message).intent_context["$skill:step"] = {"value": "two"};
                              SessionManager.get(message).intent_context.pop("old", None);
                              kept[$skill].speak("two")));
    expect_entries(t, "speech one has the entry as it then stood", given_speech(t, scope, "one"),
                   J({"$skill:step": {"value": "one"}, "old": "@object"}));
    expect_entries(t, "speech two has the entry as it then stood", given_speech(t, scope, "two"),
                   J({"$skill:step": {"value": "two"}, "old": "@empty"}));
}

static const Frame *send_to_store(Case *t, const char *entries)
{
    return default_turn(t, with_entries(t, entries));
}

static const Frame *dispatch_on_default(Case *t, Turn **turn, const char *topic)
{
    const Frame *dispatch = dispatch_to(t, turn, topic, J({"session_id": "default"}));
    let_store_catch_up(t, *turn, dispatch);
    return dispatch;
}

SUITE("CONTEXT-1/5.3/store-merges-by-entry", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    send_to_store(t, J({"a": {"value": "1"}, "b": {"value": "1", "expires_at": 4102444800}}));
    expect_entries(t, "a new key joins the others", send_to_store(t, J({"c": {"value": "1"}})),
                   J({"a": "@object", "b": "@object", "c": "@object"}));
    expect_entries(t, "an entry replaces its namesake whole", send_to_store(t, J({"b": {"value": "2"}})),
                   J({"a": "@object", "b": {"value": "2", "expires_at": {"@not": 4102444800}}}));
    expect_entries(t, "a null removes its key only", send_to_store(t, J({"a": null})),
                   J({"a": "@absent", "b": "@object", "c": "@object"}));

    /* Two handlers start from the same map, and neither sees the other's write. */
    Turn *one, *other;
    const Frame *ones = dispatch_on_default(t, &one, "$skill:go");
    const Frame *others = dispatch_on_default(t, &other, "$skill2:go");
    complete_handler(t, ones, J({"session": {"intent_context": {"b": null, "$skill:x": {"value": "1"}}}}));
    await_frame(t, one, END_MARKER);
    complete_handler(t, others, J({"session": {"intent_context": {"$skill2:x": {"value": "1"}}}}));
    await_frame(t, other, END_MARKER);
    expect_entries(t, "handlers that write different keys do not undo each other",
                   unmatched_turn(t, NO_SESSION),
                   J({"c": "@object", "$skill:x": "@object", "$skill2:x": "@object"}));

    ones = dispatch_on_default(t, &one, "$skill:go");
    complete_handler(t, ones, J({"session": {"intent_context": {"c": null}}}));
    await_frame(t, one, END_MARKER);
    expect_entries(t, "what a handler removes stays gone", unmatched_turn(t, NO_SESSION),
                   J({"c": "@absent", "$skill:x": "@object"}));
}

static const struct setter {
    CaseInfo info;
    const char *method, *key, *remover;
} setters[] = {
    {CASE("private"), PY(kept[$skill].set_context), "$skill:topic", PY(kept[$skill].remove_context)},
    {CASE("shared"), PY(kept[$skill].set_cross_skill_context), "topic",
     PY(kept[$skill].remove_cross_skill_context)},
};

/* A turn whose handler calls the row's method with these keywords. Gives the end marker's entries. */
static const json_t *set_in_turn(Case *t, Turn **turn, const char *keywords)
{
    const struct setter *setter = case_row(t);
    Call *handler = turn_to_go_handler(t, turn, NULL);
    const char *setting =
        fill(t, PY($1("topic", "tea", **$2)), as_python(setter->method), parse(t, keywords));
    given_match(t, "the skill's method takes the arguments", try_python(t, handler, setting),
                J({"data": {"raised": "@absent"}}));
    let_stack_finish(t); /* whatever the method sends would race the handler's end */
    dismiss(t, handler);
    return json_at(session_in(given(t, "the turn ends", *turn, END_MARKER)), "intent_context");
}

static const json_t *given_entry(Case *t, const json_t *entries)
{
    const struct setter *setter = case_row(t);
    const json_t *entry = json_object_get(entries, expand(t, setter->key));
    given_value(t, "the entry is written", entry, J({"value": "tea"}));
    return entry;
}

SUITE("CONTEXT-1/5.0/no-mutation-topic", .needs = CORE | SKILLS, CASES(setters))
{
    Turn *turn;
    set_in_turn(t, &turn, NULL);
    const Frame *announcement = first_frame(t, turn, "*context*|ovos.session.* from skills");
    expect_text(t, "the write is not announced", announcement->missing ? NULL : announcement->type, NULL);
}

SUITE("CONTEXT-1/5.3/explicit-decay-kept", .needs = CORE | SKILLS, CASES(setters))
{
    /* The library may default a limit that is left out, but not at the cost of the other. */
    const char *const limits[][2] = {
        {"the entry has the window that the skill gave", J({"turns_remaining": 3, "expires_at": 4102444800})},
        {"a count of turns alone is kept", J({"turns_remaining": 7})},
        {"a time alone is kept", J({"expires_at": 4102444800})}};
    Turn *turn;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        expect_value(t, limits[i][0], given_entry(t, set_in_turn(t, &turn, limits[i][1])), limits[i][1]);
}

SUITE("CONTEXT-1/5.3/turns-not-defaulted", .needs = CORE | SKILLS, CASES(setters))
{
    Scope *scope;
    const struct setter *setter = case_row(t);
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), NULL);
    run_python(t, handler, fill(t, PY($1("topic", "tea")), as_python(setter->method)));
    dismiss(t, handler);
    const Frame *done = given(t, "the handler ends", scope, "mycroft.skill.handler.complete");
    expect_value(t, "the library adds no count of turns",
                 given_entry(t, json_at(session_in(done), "intent_context")),
                 J({"turns_remaining": "@empty"}));
}

static const char *written_elsewhere(Case *t, const json_t *entries, bool private_only)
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
    Turn *turn;
    const json_t *entries = set_in_turn(t, &turn, NULL);
    given_entry(t, entries);
    expect_text(t, "it is not written under another's prefix", written_elsewhere(t, entries, true), NULL);
}

SUITE("CONTEXT-1/8/scope-as-chosen", .needs = CORE | SKILLS, CASES(setters))
{
    const struct setter *setter = case_row(t);
    Turn *turn;
    const json_t *entries = set_in_turn(t, &turn, NULL);
    expect_value(t, "the entry has the key of its scope", json_object_get(entries, expand(t, setter->key)),
                 J({"value": "tea"}));
    expect_text(t, "it is not written under another key", written_elsewhere(t, entries, false), NULL);

    const char *namesakes =
        J({"topic": {"value": "a"}, "$skill:topic": {"value": "a"}, "$skill2:topic": {"value": "a"}});
    Call *handler = turn_to_go_handler(t, &turn, with_entries(t, namesakes));
    run_python(t, handler, fill(t, PY($1("topic")), as_python(setter->remover)));
    let_stack_finish(t); /* whatever the method sends would race the handler's end */
    dismiss(t, handler);
    expect_entries(t, "a removal takes the key of its scope, and no other",
                   given(t, "the turn ends", turn, END_MARKER),
                   merged(t, namesakes, fill(t, J({$1: "@absent"}), expand(t, setter->key))));
}

SUITE("CONTEXT-1/8/entry-shape", .needs = CORE | SKILLS, CASES(setters))
{
    Turn *turn;
    json_t *entries = copy(t, set_in_turn(t, &turn, NULL)), *entry;
    given_entry(t, entries);
    expect_value(t, "each field has its type", entries,
                 J({"@each": {"value": {"@either": ["@string", null]},
                              "expires_at": {"@either": ["@empty", "@number"]},
                              "turns_remaining": {"@either": ["@empty", "@integer"]}}}));
    json_t *fields = copy(t, NULL);
    const char *key;
    json_object_foreach (entries, key, entry)
        json_object_update(fields, entry);
    expect_text(t, "there is no further field",
                other_keys(t, fields, J({"value": 1, "expires_at": 1, "turns_remaining": 1})), NULL);
}
