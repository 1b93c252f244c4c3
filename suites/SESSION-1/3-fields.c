#include "support/producers.h"

SUITE("SESSION-1/3/wire-types", CASES(producers))
{
    /* Some fields are left for the stack to fill in, and the rest for it to write out again. */
    const char *session =
        merged(t, full_session(t), J({"lang": "@absent", "pipeline": "@absent", "site_id": "@absent",
                                      "blacklisted_skills": "@absent", "location": "@absent"}));
    Scope *scope = send_session(t, session);
    expect_derived(t, "each field has its wire type", scope, well_typed_session(t));
    expect_derived(t, "so has each key of location", scope,
                   J({"location": {"@either": ["@absent", {"lat": {"@either": ["@absent", "@number"]},
                                                           "lon": {"@either": ["@absent", "@number"]},
                                                           "tz": {"@either": ["@absent", "@text"]}}]}}));
}

SUITE("SESSION-1/3/observations-are-current", .profile = &configured_device)
{
    unmatched_turn(t,
                   J({"session": {"stt_lang": "de-DE", "request_lang": "de-DE", "detected_lang": "de-DE"}}));
    const char *newer = J({"stt_lang": "fr-FR", "request_lang": "@absent", "detected_lang": "fr-FR"});
    Turn *turn = say_with(t, J({"utterances": ["$word"]}),
                          nested(t, "session", merged(t, newer, J({"lang": "fr-FR"}))));
    expect_match(t, "the older reading does not decide the language",
                 given(t, "a plugin is asked", turn, "call third.match"), J({"data": {"lang": "fr-FR"}}));
    expect_session(t, "only the newer reading rides on", await_frame(t, turn, END_MARKER), newer);
}

static const struct pair {
    CaseInfo info;
    const char *one, *other;
} pairs[] = {
    {CASE("unlike"), "$session", "$session2"},
    {CASE("letter-case"), "a-$session", "A-$session"},
    {CASE("shared-prefix"), "$session:1", "$session:2"},
};

/* The state is core's record of which handlers are running. The second ends first, so that neither a stack
 * nor a queue of dispatches gives the right answer. With no utterance_id, only the session tells them apart.
 */
SUITE("SESSION-1/3.1/state-keyed-on-id", .needs = CORE, CASES(pairs))
{
    const struct pair *pair = case_row(t);
    const char *ids[] = {pair->other, pair->one, pair->other};
    const Frame *dispatches[G_N_ELEMENTS(ids)];
    Turn *turns[G_N_ELEMENTS(ids)];
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        dispatches[i] =
            dispatch_to(t, &turns[i], "$skill:go", fill(t, J({"session_id": $1}), expand(t, ids[i])));

    Scope *since = watch(t);
    complete_handler(t, dispatches[1], J({"utterance_id": "@absent"}));
    expect_session(t, "a handler's end ends its own session's turn", await_frame(t, since, END_MARKER),
                   fill(t, J({"session_id": $1}), expand(t, pair->one)));
    let_stack_react(t); /* a second end marker would follow the first */
    close_scope(t, since);
    expect_one(t, "it ends no other", since, END_MARKER);
    complete_handler(t, dispatches[2], NULL);
    complete_handler(t, dispatches[0], NULL);
}

static const struct opaque {
    CaseInfo info;
    const char *id; /* for core; each other consumer is given them all */
} opaque_ids[] = {
    {CASE("default-prefix", .needs = CORE), "default:$nonce"},
    {CASE("default-suffix", .needs = CORE), "$nonce:default"},
    {CASE("capitals", .needs = CORE), "DEFAULT"},
    {CASE("padded", .needs = CORE), " default "},
    {CASE("punctuation", .needs = CORE), " ../Küche 1/*::$nonce "},
    {CASE("part-of-default", .needs = CORE), "fault"},
    {CASE("zero", .needs = CORE), "0"},
    {CASE("skill", .needs = CORE | SKILLS), NULL},
    SERVICE_CASES(NULL),
};

static const Frame *answer_in(Case *t, const char *session)
{
    if (service_request(t))
        return service_answer(t, nested(t, "session", session));
    Scope *scope;
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), session);
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              SessionManager.get(message); kept[$skill].speak("hello")));
    dismiss(t, handler);
    return await_frame(t, scope, in_any_dialect(t, SPEAK));
}

static void expect_each_id_opaque(Case *t)
{
    given_match(t, "a plain id is served", answer_in(t, "{}"), "{}");
    for (const struct opaque *row = opaque_ids; row->id; row++) {
        const char *id = fill(t, J({"session_id": $1}), expand(t, row->id));
        const char *session = merged(t, id, J({"persona_id": "$id"}));
        expect_session(t, text(t, "%s: the id travels as it is", row->info.name), answer_in(t, session),
                       session);
        expect_session(t, text(t, "%s: it is not remembered", row->info.name), answer_in(t, id),
                       J({"persona_id": "@absent"}));
    }
}

SUITE("SESSION-1/3.1/id-is-opaque", CASES(opaque_ids))
{
    const struct opaque *row = case_row(t);
    if (!row->id) {
        expect_each_id_opaque(t);
        return;
    }
    const char *id = fill(t, J({"session_id": $1}), expand(t, row->id));
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", merged(t, id, J({"persona_id": "$id"})));
    finish_turn(t, turn);
    expect_each_session(t, "the id travels as it is", turn, "* from core", id);
    expect_session(t, "it is not remembered, as the default session would be",
                   unmatched_turn(t, nested(t, "session", id)), J({"persona_id": "@absent"}));
}

SUITE("SESSION-1/3.1/default-forms-alike", .needs = CORE, .alone = true)
{
    static const struct {
        const char *name, *context;
    } forms[] = {
        {"no session", NO_SESSION},
        {"an empty session", J({"session": {"session_id": "@absent"}})},
        {"the id \"default\"", J({"session": {"session_id": "default"}})},
    };
    use_fresh_default_session(t);
    default_turn(t, J({"pipeline": ["first"], "blacklisted_skills": ["$skill"]}));
    always_answer(t, "first.match", match_of(t, "$skill:go", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), forms[i].context);
        expect(t, text(t, "%s gets the device's pipeline", forms[i].name), turn, "call first.match");
        expect_none(t, text(t, "%s gets the device's denylist", forms[i].name), turn, "$skill:go");
        finish_turn(t, turn);
    }
}
