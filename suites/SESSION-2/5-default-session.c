#include "support/carrier.h"

static const char *full_default_session(Case *t)
{
    return merged(t, full_session(t), J({"session_id": "default", "lang": "en-US"}));
}

/* An unmatched turn whose payload has this language, or none. Gives its end marker. */
static const Frame *turn_with_lang(Case *t, const char *lang, const char *context)
{
    Turn *turn = say_with(t, merged(t, J({"utterances": ["$word"]}), lang), context);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    let_store_catch_up(t, turn, end);
    return end;
}

/* In the main case every turn states the deployment's language, which hides what becomes of a stored one. */
static const struct inbound {
    CaseInfo info;
    bool is_lang;
} inbounds[] = {{CASE("main"), false}, {CASE("lang"), true}};

SUITE("SESSION-2/5.1/default-session-kept", .needs = CORE, .alone = true, CASES(inbounds))
{
    const struct inbound *inbound = case_row(t);
    use_fresh_default_session(t);
    if (inbound->is_lang) {
        turn_with_lang(t, J({"lang": "en-GB"}), J({"session": {"session_id": "default", "lang": "en-GB"}}));
        expect_session(t, "a language other than the deployment's lasts", turn_with_lang(t, NULL, NO_SESSION),
                       J({"lang": "en-GB"}));
        return;
    }
    const char *stored = full_default_session(t);
    default_turn(t, stored);
    expect_session(t, "a turn with no session has every field", unmatched_turn(t, NO_SESSION), stored);
    expect_session(t, "so has a turn with an empty one",
                   unmatched_turn(t, J({"session": {"session_id": "@absent"}})), stored);
}

/* New values for the session's lists, languages and records. No list shares an item with the old one. */
static const char *other_values(Case *t, const char *session)
{
    json_t *others = parse(t, fill(t, J({
        "secondary_langs": ["es-ES"], "output_lang": "en-ZA", "stt_lang": "en-IN", "request_lang": "en-SG",
        "detected_lang": "en-PH", "pipeline": ["third"],
        "response_mode": {"skill_id": "$skill2", "expires_at": 4102444801},
        "active_handlers": [{"skill_id": "$skill2", "activated_at": $1}],
        "converse_handlers": [{"skill_id": "$skill2", "activated_at": $1}]}), (long)unix_time()));
    const char *name;
    json_t *value, *fields = parse(t, session);
    json_object_foreach (fields, name, value)
        if (json_is_string(json_array_get(value, 0)) && !json_object_get(others, name))
            json_object_set(others, name, parse(t, J(["other:one"])));
    return dump(t, others);
}

SUITE("SESSION-2/5.1/inbound-fields-merged", .needs = CORE, .alone = true, CASES(inbounds))
{
    const struct inbound *inbound = case_row(t);
    use_fresh_default_session(t);
    if (inbound->is_lang) {
        const char *context = J({"session": {"session_id": "default", "lang": "en-GB"}});
        expect_session(t, "a sent language replaces the stored one", turn_with_lang(t, NULL, context),
                       J({"lang": "en-GB"}));
        return;
    }
    const char *stored = full_default_session(t);
    default_turn(t, stored);
    const char *changes =
        J({"persona_id": "other", "blacklisted_skills": ["$skill2"], "pipeline": ["second"]});
    const char *result = merged(t, stored, changes);
    expect_session(t, "sent fields replace the stored ones, and the rest stay", default_turn(t, changes),
                   result);
    expect_session(t, "the result is stored", unmatched_turn(t, NO_SESSION), result);

    const char *others = other_values(t, stored);
    expect_session(t, "so it is with each other field", default_turn(t, others), others);

    const Frame *end = unmatched_turn(
        t,
        J({"session": {"session_id": "@absent", "site_id": "cellar", "location": {"tz": "Asia/Kolkata"}}}));
    expect_session(t, "a session with no id is merged too", end,
                   J({"site_id": "cellar", "persona_id": "other"}));
    expect_session(t, "an object is replaced whole", end,
                   J({"location": {"tz": "Asia/Kolkata", "lat": {"@not": 38.5}}}));

    /* The only secondary language becomes the first, which leaves that list empty. */
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "es-ES"}),
                          J({"session": {"session_id": "default", "lang": "es-ES", "persona_id": "third"}}));
    end = await_frame(t, turn, END_MARKER);
    expect_session(t, "a merge that empties a list keeps the rest", end,
                   J({"lang": "es-ES", "persona_id": "third", "site_id": "cellar"}));
    let_store_catch_up(t, turn, end);
}

SUITE("SESSION-2/5.1/context-merged-by-entry", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    default_turn(t, J({"intent_context": {"kept": {"value": "a"}, "removed": {"value": "a"},
                                          "replaced": {"value": "a", "expires_at": 4102444800}}}));
    const char *changes =
        J({"intent_context": {"added": {"value": "b"}, "replaced": {"value": "b"}, "removed": null}});
    const char *result =
        J({"intent_context": {"kept": {"value": "a"}, "added": {"value": "b"},
           "replaced": {"value": "b", "expires_at": {"@not": 4102444800}}, "removed": "@absent"}});
    expect_session(t, "each sent entry takes effect, and the rest stay", default_turn(t, changes), result);
    expect_session(t, "an empty map removes nothing", default_turn(t, J({"intent_context": {}})), result);
    expect_session(t, "the result is stored", unmatched_turn(t, NO_SESSION), result);

    /* Two handlers run at once. The one that ends last has never seen the other's entry. */
    Turn *one, *other;
    const Frame *first = dispatch_to(t, &one, "$skill:go", J({"session_id": "default"}));
    let_store_catch_up(t, one, first);
    const Frame *second = dispatch_to(t, &other, "$skill2:go", J({"session_id": "default"}));
    let_store_catch_up(t, other, second);
    complete_handler(t, second, J({"session": {"intent_context": {"second": {"value": "c"}}}}));
    await_frame(t, other, END_MARKER);
    complete_handler(t, first, J({"session": {"intent_context": {"first": {"value": "c"}}}}));
    await_frame(t, one, END_MARKER);
    expect_session(t, "handlers that overlap keep each other's entries", unmatched_turn(t, NO_SESSION),
                   J({"intent_context": {"first": "@object", "second": "@object", "kept": "@object"}}));
}

SUITE("SESSION-2/5.1/unknown-keys-stored", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    const char *unknown = J({"x_vendor": {"tier": [1, "two"]}, "x_flag": false, "x_count": 0});
    default_turn(t, merged(t, unknown, J({"persona_id": "$id"})));
    const Frame *next = unmatched_turn(t, NO_SESSION);
    expect_session(t, "the write is taken", next, J({"persona_id": "$id"}));
    expect_value(t, "a later turn has the keys", session_in(next), unknown);

    const char *changed = merged(t, unknown, J({"x_flag": true}));
    default_turn(t, J({"x_flag": true}));
    expect_value(t, "a sent one replaces the stored one, and the rest stay",
                 session_in(unmatched_turn(t, NO_SESSION)), changed);

    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", J({"session_id": "default"}));
    expect_value(t, "a dispatch has them", session_in(dispatch), changed);
    let_store_catch_up(t, turn, dispatch);
    expect_value(t, "so has its end marker", session_in(finish_turn(t, turn)), changed);
}

SUITE("SESSION-2/5.1/outbound-derives-from-store", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    const char *stored = J({"pipeline": ["first"], "persona_id": "$id", "site_id": "attic"});
    default_turn(t, stored);
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), NO_SESSION);
    Call *call = expect_call(t, "the stored pipeline is used", "first.match");
    expect_match(t, "the plugin is shown the store", call->frame, nested(t, "data.session", stored));
    claim(t, call, "$skill:go");
    finish_turn(t, turn);
    expect_each_session(t, "each message of the turn has the store's fields", turn, "* from core", stored);
}

/* A handler may write only what it owns. PERSONA-1 section 8.2 gives this field to a persona plugin's. */
static void expect_handlers_persona_stored(Case *t)
{
    Turn *turn;
    const Frame *dispatch =
        dispatch_to(t, &turn, "ovos-persona-pipeline-plugin:$plain", J({"session_id": "default"}));
    let_store_catch_up(t, turn, dispatch);
    const char *written = J({"session": {"persona_id": "$id"}});
    forward_from(t, dispatch, SPEAK, J({"utterance": "$word", "lang": "en-US"}), written);
    complete_handler(t, dispatch, written);
    await_frame(t, turn, END_MARKER);
    expect_session(t, "a handler's persona_id is stored", unmatched_turn(t, NO_SESSION),
                   J({"persona_id": "$id"}));
}

static const struct writes {
    CaseInfo info;
    bool handler_sets_persona;
} writes[] = {{CASE("main"), false}, {CASE("handler-sets-persona"), true}};

SUITE("SESSION-2/5.1/lifecycle-writes-stored", .profile = &with_transformers, .alone = true, CASES(writes))
{
    const struct writes *row = case_row(t);
    use_fresh_default_session(t);
    if (row->handler_sets_persona) {
        expect_handlers_persona_stored(t);
        return;
    }
    Turn *turn = say(t, "$word", J({"session_id": "default", "pipeline": ["first"]}));
    Call *call = given_call(t, "utterance-a.transform");
    run_python(t, call, PY(context["session"]["site_id"] = $id));
    dismiss(t, call);
    call = given_call(t, "metadata-a.transform");
    run_python(t, call, PY(context["session"]["persona_id"] = $id));
    dismiss(t, call);
    call = given_call(t, "first.match");
    claim_with(t, call, "$skill:go", edited_session(t, call, J({"output_lang": "fr-FR"})));
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    let_store_catch_up(t, turn, dispatch);
    complete_handler(t, dispatch, J({"session": {"intent_context": {"$id": {"value": null}}}}));
    await_frame(t, turn, END_MARKER);

    const Frame *next = unmatched_turn(t, NO_SESSION);
    expect_session(t, "a transformer's write is stored", next, J({"persona_id": "$id"}));
    expect_session(t, "a plugin's write is stored", next, J({"output_lang": "fr-FR"}));
    expect_session(t, "a handler's write is stored", next, J({"intent_context": {"$id": "@object"}}));
    expect_session(t, "an utterance transformer's write is stored", next, J({"site_id": "$id"}));
    expect_session(t, "the dispatch is stored", next,
                   J({"active_handlers": {"@first": {"skill_id": "$skill"}}}));
}

static const struct round {
    CaseInfo info;
    const char *id;
} rounds[] = {{CASE("named"), "$session"}, {CASE("default", .alone = true), "default"}};

SUITE("SESSION-2/5.1/updated-session-replaces", .needs = CORE, CASES(rounds))
{
    const struct round *round = case_row(t);
    if (round->info.alone)
        use_fresh_default_session(t);
    const char *id = fill(t, J({"session_id": $1}), expand(t, round->id));
    /* A change of language would make core broadcast the old store, and take that back at any moment. */
    Turn *turn = say(t, "$word", merged(t, full_default_session(t), id));
    const char *update = PY({"updated_session": load("ovos_bus_client.session:Session").deserialize($1)});
    claim_with(t, given_call(t, "first.match"), "$skill:go",
               fill(t, update, parse(t, merged(t, id, J({"output_lang": "fr-FR"})))));
    /* The pipeline, the chains, the denylists and the site are left out: other specs protect them. */
    const char *replaced =
        J({"output_lang": "fr-FR", "persona_id": "@absent", "intent_context": "@empty",
           "response_mode": "@empty", "fallback_handlers": "@empty", "detected_lang": "@absent",
           "location": {"@not": {"lat": 38.5}},
           "active_handlers": {"@not": {"@has": {"skill_id": "$skill_active"}}},
           "converse_handlers": {"@not": {"@has": {"skill_id": "$skill_talking"}}}});
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_session(t, "what the plugin left out is gone from the dispatch", dispatch, replaced);
    expect_session(t, "the dispatch is recorded on top of it", dispatch,
                   J({"active_handlers": {"@first": {"skill_id": "$skill"}}}));
    let_store_catch_up(t, turn, dispatch);
    expect_session(t, "and from the end marker", finish_turn(t, turn), replaced);
    if (round->info.alone)
        expect_session(t, "and from the store", unmatched_turn(t, NO_SESSION), replaced);
}

SUITE("SESSION-2/5.2/restart-discards-default", .needs = CORE, .alone = true, .seconds = 3)
{
    use_fresh_default_session(t);
    default_turn(t, full_default_session(t));
    given_match(t, "the store holds the fields", unmatched_turn(t, NO_SESSION),
                J({"context": {"session": {"site_id": "attic"}}}));
    kill_service(t, CORE);
    start_service(t, CORE, NULL);
    await_ready(t);
    expect_session(
        t, "the default session starts afresh", unmatched_turn(t, NO_SESSION),
        J({"site_id": {"@not": "attic"}, "pipeline": {"@not": ["first"]}, "persona_id": "@absent",
           "intent_context": "@empty", "active_handlers": "@empty", "response_mode": "@empty",
           "converse_handlers": "@empty", "output_lang": "@absent", "location": {"@not": {"lat": 38.5}},
           "blacklisted_skills": {"@not": {"@has": "$skill_denied"}}}));
}
