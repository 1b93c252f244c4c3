#include "CONTEXT-1/entries.h"

#define KEPT J({"kept": {"value": "a", "expires_at": 4102444800}})
#define SYNCED J({"session": {"session_id": "$its_id", "intent_context": {"pushed": {"value": "b"}}}})

static const struct push {
    CaseInfo info;
    const char *topic, *data;
} pushes[] = {
    {CASE("add-context"), "add_context", J({"context": "pushed", "word": "b", "origin": ""})},
    {CASE("remove-context"), "remove_context", J({"context": "kept"})},
    {CASE("clear-context"), "clear_context", NULL},
    {CASE("session-sync"), "ovos.session.sync", SYNCED},
    {CASE("session-sync-default", .alone = true), "ovos.session.sync", SYNCED},
};

SUITE("CONTEXT-1/5/no-other-pathway", .needs = CORE, CASES(pushes))
{
    const struct push *push = case_row(t);
    if (push->info.alone)
        use_fresh_default_session(t);
    let(t, "its_id", expand(t, push->info.alone ? "default" : "$session"));
    Turn *turn;
    const Frame *dispatch =
        dispatch_to(t, &turn, "$skill:go", merged(t, J({"session_id": "$its_id"}), with_entries(t, KEPT)));
    given_match(t, "the context rides on", dispatch, nested(t, "context.session.intent_context", KEPT));
    let_store_catch_up(t, turn, dispatch);
    forward_from(t, dispatch, push->topic, push->data, NULL);
    let_stack_finish(t);
    expect_entries(t, "the message changes no entry", finish_turn(t, turn),
                   J({"@all": [{"@not": {"pushed": "@any"}}, {"kept": {"value": "a"}}]}));
}

SUITE("CONTEXT-1/5.1/plugin-writes-apply", .needs = CORE)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"], "intent_context": {
        "kept": {"value": "a"}, "dropped": {"value": "a"}, "replaced": {"value": "a",
        "turns_remaining": 9}}}));
    Call *call = given_call(t, "first.match");
    const char *entries =
        J({"kept": {"value": "a"}, "replaced": {"value": "b"}, "$skill:added": {"value": "c"}});
    claim_with(t, call, "$skill:go", edited_session(t, call, with_entries(t, entries)));
    expect_entries(
        t, "the dispatch has the plugin's map", given(t, "the claim is dispatched", turn, "$skill:go"),
        merged(t, entries, J({"dropped": "@absent",
                                     "replaced": {"turns_remaining": {"@not": {"@between": [8, 9]}}}})));
    finish_turn(t, turn);

    /* An empty map is easily taken for no map. */
    turn = say(t, "$word", merged(t, J({"pipeline": ["first"]}), with_flag(t, "last")));
    call = given_call(t, "first.match");
    claim_with(t, call, "$skill:go", edited_session(t, call, with_entries(t, "{}")));
    expect_entries(t, "the plugin can remove the last entry",
                   given(t, "the claim is dispatched", turn, "$skill:go"), J("@empty"));
    expect_entries(t, "which does not come back", finish_turn(t, turn), J("@empty"));
}

/* A matcher can reach the stored default session, and write there with no updated session. */
static const Matcher writers[] = {
    PADACIOSO_MATCHER,
    PADATIOUS_MATCHER,
    ADAPT_MATCHER,
    {CASE("adapt-default-session", .needs = CORE, .packages = "ovos-adapt-parser", .alone = true),
     "ovos-adapt-pipeline-plugin", REGISTER_KEYWORD, "ovos_adapt"},
};

/* The keys that a matcher leaves in an empty context when it captures a slot, of those that the regex finds.
 * Writing is optional, so one that leaves none makes the case `absent`. */
static const char *keys_left_by_matcher(Case *t, const char *regex)
{
    bool on_default = matcher(t)->info.alone;
    if (on_default)
        use_fresh_default_session(t);
    register_with_person(t, true);
    Turn *turn = matcher_turn(t, "$word $word_ann $word3", on_default ? J({"session_id": "default"}) : NULL);
    const Frame *dispatch = given(t, "the registered intent is dispatched", turn, "$skill:go");
    json_t *entries = copy(t, json_at(session_in(dispatch), "intent_context")), *entry;
    json_object_update(entries, json_at(session_in(first_frame(t, turn, END_MARKER)), "intent_context"));
    if (!json_object_size(entries))
        absent(t, "this engine writes no context when it matches");
    const char *key, *found = NULL;
    json_object_foreach (entries, key, entry)
        if (g_regex_match_simple(expand(t, regex), key, 0, 0))
            found = found ? text(t, "%s, %s", found, key) : key;
    return found;
}

SUITE("CONTEXT-1/5.1/private-under-matched-skill", CASES(writers))
{
    expect_text(t, "no private entry has another owner", keys_left_by_matcher(t, "^(?!$skill:).*:"), NULL);
}

SUITE("CONTEXT-1/5.1/shared-left-to-handler", CASES(writers))
{
    expect_text(t, "no capture becomes a shared entry", keys_left_by_matcher(t, "^[^:]*$$"), NULL);
}

static const struct chain {
    CaseInfo info;
    const char *call;
} chains[] = {{CASE("utterance"), "utterance-a.transform"}, {CASE("metadata"), "metadata-a.transform"}};

SUITE("CONTEXT-1/5.2/transformer-writes-ride-on", .profile = &with_transformers, CASES(chains))
{
    const struct chain *chain = case_row(t);
    Turn *turn = say(t, "$word", J({"pipeline": ["first"], "intent_context": {
        "dropped": {"value": "a"}, "replaced": {"value": "a", "expires_at": 4102444800}}}));
    Call *call = given_call(t, chain->call);
    run_python(t, call, PY(entries = context["session"]["intent_context"]; del entries["dropped"];
                           entries.update(added={"value": "b"}, replaced={"value": "b"})));
    dismiss(t, call);
    claim(t, given_call(t, "first.match"), "$skill:go");
    given(t, "the claim is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
    const char *written =
        with_entries(t, J({"dropped": "@absent", "added": {"value": "b"},
                           "replaced": {"value": "b", "expires_at": {"@not": 4102444800}}}));
    expect_each_session(t, "the plugin has the writes", turn, "call first.match", written);
    expect_each_session(t, "each later message has them", turn, "* from core", written);
}
