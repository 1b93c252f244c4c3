#include "support/producers.h"

SUITE("SESSION-1/2/no-null-fields", CASES(producers))
{
    const char *pattern = merged(t, all_fields_as(t, J({"@not": null})), J({"session_id": {"@not": null}}));
    expect_derived(t, "no field is null", send_session(t, NULL), pattern);
}

SUITE("SESSION-1/2/present-field-honoured", .profile = &configured_device)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"]}),
                          J({"session": {"lang": "de-DE", "pipeline": ["tiered", "second", "first"],
                                         "blacklisted_pipelines": ["tiered"],
                                         "blacklisted_skills": ["$skill"], "site_id": "attic"}}));
    Call *call = expect_call(t, "the session's pipeline is used", "second.match");
    expect_match(t, "the session's language is used", call->frame, J({"data": {"lang": "de-DE"}}));
    claim(t, call, "$skill:go");
    claim(t, given_call(t, "first.match"), "$skill2:go");
    expect_session(t, "the session's site is used", given(t, "a claim is dispatched", turn, "$skill2:go"),
                   J({"site_id": "attic"}));
    finish_turn(t, turn);
    expect_none(t, "the session's denied skill is not dispatched", turn, "$skill:go");
    expect_none(t, "neither a denied nor a default plugin is asked", turn, "call tiered.*|third.match");

    turn = say(t, "$word", J({"blacklisted_intents": ["$skill:go"]}));
    claim(t, given_call(t, "third.match"), "$skill:go");
    finish_turn(t, turn);
    expect_none(t, "the session's denied intent is not dispatched", turn, "$skill:go");
}

/* What a turn does when the field is omitted: the default pipeline is asked in the deployment's language, and
 * its claim is dispatched. A malformed value may ride on as it came, but nothing may be made of it. */
static void expect_as_if_omitted(Case *t, const char *name, const char *fields, const Frame *omitted)
{
    always_answer(t, "third.match", match_of(t, "$skill:go", NULL));
    Turn *turn = say_with(t, J({"utterances": ["$word"]}), nested(t, "session", fields));
    const Frame *dispatch = await_frame(t, turn, "$skill:go");
    expect_match(t, text(t, "%s: the turn goes as if it were omitted", name), dispatch,
                 J({"data": {"lang": "en-US"}, "context": {"session": {"session_id": "$session"}}}));
    if (dispatch->missing)
        return;
    finish_turn(t, turn);

    json_t *pattern = parse(t, fields);
    const char *field;
    json_t *sent;
    json_object_foreach (pattern, field, sent) {
        const char *usual = g_str_equal(field, "active_handlers") || g_str_equal(field, "converse_handlers")
                                ? J([{"skill_id": "$skill"}])
                                : dump(t, json_object_get(session_in(omitted), field));
        json_object_set(pattern, field,
                        parse(t, fill(t, J({"@either": ["@absent", $1, $2]}), sent, parse(t, usual))));
    }
    expect_session(t, text(t, "%s: nothing is made of the value", name), dispatch, dump(t, pattern));
}

/* Good fields stand on both sides of the bad ones, and the plugin is given the session as core has read it.
 */
static void expect_neighbours_kept(Case *t, const char *bad)
{
    const char *before = J({"site_id": "$id", "blacklisted_skills": ["$skill2"]});
    const char *behind = J({"persona_id": "$id", "blacklisted_intents": ["$skill2:go"]});
    json_t *session = parse(t, before), *fields = parse(t, bad);
    json_object_update_missing(session, fields);
    json_t *last = parse(t, behind), *value;
    const char *name;
    json_object_foreach (last, name, value) {
        json_object_del(session, name);
        json_object_set(session, name, value);
    }
    Turn *turn = say(t, "$word", dump(t, session));
    expect_match(t, "the good fields beside it are read", await_frame(t, turn, "call third.match"),
                 nested(t, "data.session", merged(t, before, behind)));
    finish_turn(t, turn);
}

static const Frame *dispatch_with_all_omitted(Case *t)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"]}), NULL);
    claim(t, given_call(t, "third.match"), "$skill:go");
    const Frame *dispatch = given(t, "a bare session's claim is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
    return dispatch;
}

/* A session_id that is malformed is omitted, which means the default session. There, an omitted field keeps
 * its stored value. */
static void expect_default_session_for(Case *t, const char *value)
{
    use_fresh_default_session(t);
    const char *stored = J({"site_id": "$id_site", "pipeline": ["first"], "blacklisted_skills": ["$skill"]});
    default_turn(t, stored);
    Turn *turn = say(t, "$word", nested(t, "session_id", value));
    const Frame *end = await_frame(t, turn, END_MARKER);
    expect_session(t, "the turn is the default session's", end,
                   J({"session_id": {"@either": ["default", "@absent"]}, "site_id": "$id_site"}));
    let_store_catch_up(t, turn, end);

    turn = say(t, "$word", merged(t, J({"session_id": "default"}), all_fields_as(t, value)));
    end = await_frame(t, turn, END_MARKER);
    expect_session(t, "such a value in any other field leaves the stored one", end, stored);
    let_store_catch_up(t, turn, end);
}

static void expect_service_answers(Case *t, const char *value)
{
    given_match(t, "a bare session is answered", service_answer(t, NULL), "{}");
    expect_session(t, "the request is answered in its own session",
                   service_answer(t, nested(t, "session", all_fields_as(t, value))),
                   J({"session_id": "$session"}));
}

static const struct nulled {
    CaseInfo info;
    bool is_the_id;
} nulled[] = {
    {CASE("every-field", .needs = CORE, .smoke = true), false},
    {CASE("session-id", .needs = CORE, .alone = true), true},
    SERVICE_CASES(false),
};

SUITE("SESSION-1/2/null-is-omitted", CASES(nulled))
{
    const struct nulled *row = case_row(t);
    if (service_request(t)) {
        expect_service_answers(t, "null");
    } else if (row->is_the_id) {
        expect_default_session_for(t, "null");
    } else {
        expect_neighbours_kept(t, all_fields_as(t, "null"));
        expect_as_if_omitted(t, "null", all_fields_as(t, "null"), dispatch_with_all_omitted(t));
    }
}

/* A string in place of a list names what the turn needs: a consumer that searches it finds the name. */
static const struct mistyped {
    CaseInfo info;
    const char *fields;
} mistyped[] = {
    {CASE("strings", .needs = CORE),
     J({"lang": 5, "output_lang": ["de-DE"], "stt_lang": 5, "request_lang": {"a": 1},
        "detected_lang": 5, "persona_id": 5, "site_id": ["attic"]})},
    {CASE("string-lists", .needs = CORE),
     J({"pipeline": "first", "secondary_langs": "de-DE", "fallback_handlers": "$skill",
        "blacklisted_skills": "$skill", "blacklisted_intents": "$skill:go",
        "blacklisted_pipelines": "third"})},
    {CASE("list-items", .needs = CORE),
     J({"pipeline": [5], "secondary_langs": [5], "blacklisted_skills": [{"a": 1}],
        "blacklisted_pipelines": [["third"]]})},
    {CASE("mixed-items", .needs = CORE), J({"pipeline": ["first", 5], "secondary_langs": ["de-DE", 5]})},
    {CASE("transformer-lists", .needs = CORE),
     J({"audio_transformers": 5, "utterance_transformers": 5, "metadata_transformers": "a",
        "intent_transformers": 5, "dialog_transformers": "a", "tts_transformers": {"a": 1}})},
    {CASE("transformer-denylists", .needs = CORE),
     J({"blacklisted_audio_transformers": 5, "blacklisted_utterance_transformers": 5,
        "blacklisted_metadata_transformers": 5, "blacklisted_intent_transformers": "a",
        "blacklisted_dialog_transformers": "a", "blacklisted_tts_transformers": {"a": 1}})},
    {CASE("handler-lists", .needs = CORE), J({"active_handlers": 5, "converse_handlers": "$skill2"})},
    {CASE("handler-items", .needs = CORE), J({"active_handlers": ["$skill2"], "converse_handlers": [5]})},
    {CASE("handler-items-incomplete", .needs = CORE),
     J({"active_handlers": [{"activated_at": 4102444800}], "converse_handlers": [[null]]})},
    {CASE("objects", .needs = CORE),
     J({"intent_context": ["topic"], "response_mode": "$skill2", "location": "Lisbon"})},
    {CASE("session-id", .needs = CORE, .alone = true), NULL},
    SERVICE_CASES(NULL),
};

SUITE("SESSION-1/2/wrong-type-is-omitted", CASES(mistyped))
{
    const struct mistyped *row = case_row(t);
    if (service_request(t)) {
        expect_service_answers(t, "5");
        return;
    }
    if (!row->fields) {
        expect_default_session_for(t, "5");
        return;
    }
    expect_neighbours_kept(t, row->fields);
    const Frame *omitted = dispatch_with_all_omitted(t);
    const char *name;
    json_t *value, *fields = parse(t, row->fields);
    json_object_foreach (fields, name, value)
        expect_as_if_omitted(t, name, fill(t, J({$1: $2}), name, value), omitted);
}

/* A log line holds no nonce. No other suite sends a boolean in these fields, and a line about another's null
 * would prove the same. A line that shows no level is taken for a warning, as Python prints those bare. */
static const struct logged {
    CaseInfo info;
    const char *field, *value, *type;
} logged[] = {
    {CASE("null"), "output_lang", "null", "null|None"},
    {CASE("string-field"), "persona_id", "true", "bool"},
    {CASE("list-field"), "fallback_handlers", "true", "bool"},
    {CASE("intent-context"), "intent_context", "true", "bool"},
    {CASE("response-mode"), "response_mode", "true", "bool"},
    {CASE("location"), "location", "true", "bool"},
};

SUITE("SESSION-1/2/malformed-field-logged", .needs = CORE, .alone = true, CASES(logged))
{
    const struct logged *row = case_row(t);
    Scope *everything = watch_stack(t);
    /* Whether the turn survives the field is another clause's matter. */
    Turn *turn = say(t, "$word", nested(t, row->field, row->value));
    if (await_frame(t, turn, END_MARKER)->missing)
        turn = say(t, "$word", NULL);
    given(t, "the turn ends", turn, END_MARKER);
    let_stack_finish(t);
    const char *warning =
        fill(t, J({"data": {"line": {"@regex": "^(?=.*\\b$1\\b)(?=.*($2))"},
                            "level": {"@either": ["WARNING", "@absent"]}}}), row->field, row->type);
    expect_match(t, "a warning names the field and the type",
                 first_frame(t, everything, text(t, "log core %s", warning)), "{}");
}
