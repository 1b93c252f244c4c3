#include "support/persona.h"

static const struct state {
    CaseInfo info;
    const char *session, *persona_id;
} states[] = {
    {CASE("no-persona"), NULL, J("@empty")},
    {CASE("active-persona"), J({"persona_id": "horatio"}), J("horatio")},
    {CASE("unknown-persona"), J({"persona_id": "xyzzy"}), J("xyzzy")},
};

SUITE("PERSONA-1/7.1/commands-first", .profile = &with_personas, CASES(states))
{
    const struct state *state = case_row(t);
    Exchange list = talk_to_persona(t, LIST_PERSONAS, state->session);
    expect_answerer(t, "list is a command", list, "the plugin");
    expect_persona_id(t, "list changes nothing", list, state->persona_id);
    Exchange check = talk_to_persona(t, CHECK_PERSONA, state->session);
    expect_answerer(t, "check is a command", check, "the plugin");
    expect_persona_id(t, "check changes nothing", check, state->persona_id);
    Exchange summon = talk_to_persona(t, SUMMON_MARIGOLD, state->session);
    expect_answerer(t, "summon is a command", summon, "the plugin");
    expect_persona_id(t, "summon sets the persona", summon, J("marigold"));

    /* Each has a session of its own, since the plugin may remember the summon. */
    Exchange query = talk_to_persona(t, ASK_ABOUT_WORD("quentin"),
                                     merged(t, state->session, J({"session_id": "$session2"})));
    expect_answerer(t, "ask is a command", query, "quentin");
    expect_persona_id(t, "ask changes nothing", query, state->persona_id);
    /* This wording shares no word with the other commands, so no guess can take it for one. */
    Exchange release =
        talk_to_persona(t, "go dormant", merged(t, state->session, J({"session_id": "$session3"})));
    expect_answerer(t, "release is a command", release, "the plugin");
    expect_persona_id(t, "release leaves no persona", release, J("@empty"));
}

/* The spec does not name the files, so any name that tells the command will do. */
SUITE("PERSONA-1/7.1/commands-are-intents", .profile = &with_personas)
{
    static const char *const commands[][2] = {{"summon", "summon"},
                                              {"release", "release|dismiss"},
                                              {"ask", "ask|query"},
                                              {"list", "list"},
                                              {"check", "check|active"}};
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside = given_call(t, "first.match");
    const json_t *files = run_python(t, inside, PY(
        import glob, ovos_persona;
        glob.glob(ovos_persona.__path__[0] + "/locale/en-*/**/*.intent", recursive=True)));
    dismiss(t, inside);
    given_unmatched(t, turn);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        bool found = matches(t, files, fill(t, J({"@has": {"@regex": "(?i)($1)[^/]*$"}}), commands[i][1]));
        expect_text(t, commands[i][0], found ? "an intent file" : "no intent file", "an intent file");
    }
}

SUITE("PERSONA-1/7.1/unsupported-declined", .profile = &with_personas)
{
    given_answerer(t, "a known persona answers", talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD), "marigold");
    expect_answerer(t, "an unknown id", talk_to_persona(t, SMALL_TALK, J({"persona_id": "xyzzy"})), "nobody");
    expect_answerer(t, "an id that resembles a known one",
                    talk_to_persona(t, SMALL_TALK, J({"persona_id": "marigold-two"})), "nobody");
    expect_answerer(t, "an id that differs from one in case only",
                    talk_to_persona(t, SMALL_TALK, J({"persona_id": "Marigold"})), "nobody");
}

/* Section 5 has an unknown id fall to this stage; 7.1, 9, 10 and 12 all have the stage decline it. */
SUITE("PERSONA-1/7.1/fallback-stage", .profile = &with_personas)
{
    Exchange unclaimed = talk_to_persona(t, SMALL_TALK, AT_FALLBACK_STAGE);
    expect_answerer(t, "it claims with no persona active", unclaimed, "quentin");
    expect_answerer(t, "it claims for a persona of its own",
                    talk_to_persona(t, SMALL_TALK, merged(t, AT_FALLBACK_STAGE, WITH_MARIGOLD)), "marigold");
    expect_answerer(t, "it declines for any other",
                    talk_to_persona(t, SMALL_TALK, merged(t, AT_FALLBACK_STAGE, J({"persona_id": "xyzzy"}))),
                    "nobody");
}

/* All are in English and of some length, since a gate on language or length is allowed. */
SUITE("PERSONA-1/7.2/claims-everything", .profile = &with_personas, .smoke = true)
{
    static const char *const utterances[][2] = {
        {"nonsense", SMALL_TALK},
        {"a question", "why do $word float"},
        {"a command for some skill", "dim the kitchen lights"},
        {"a statement", "my $word was green yesterday"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(utterances); i++)
        expect_answerer(t, utterances[i][0], talk_to_persona(t, utterances[i][1], WITH_MARIGOLD), "marigold");
}

SUITE("PERSONA-1/7.3/generation-deferred", .profile = &with_personas, .alone = true)
{
    Turn *turn = say_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    Call *generating = given_call(t, SENTENCE);
    expect(t, "the claim is dispatched while the engine has yet to answer", turn, PERSONA_DISPATCH);
    dismiss(t, generating);
    await_frame(t, turn, END_MARKER);
}

SUITE("PERSONA-1/7.4/own-pipeline-id", .profile = &with_personas)
{
    Exchange exchange = talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    given_match(t, "the plugin claims", exchange.dispatch, J({}));
    expect_match(t, "the matched skill", first_frame(t, exchange.turn, MATCHED),
                 J({"data": {"skill_id": "ovos-persona-pipeline-plugin"}}));
    expect_match(t, "the dispatch topic", exchange.dispatch,
                 J({"type": {"@regex": "^ovos-persona-pipeline-plugin:[^:]+$"}}));
    expect_match(
        t, "the dispatch names the plugin in some form", exchange.dispatch,
        J({"context": {"skill_id": {"@either": ["ovos-persona-pipeline-plugin", "persona.openvoiceos"]}}}));
    expect_answerer(t, "the plugin handles its dispatch", exchange, "marigold");
}

SUITE("PERSONA-1/7.4/lang-and-utterance", .profile = &with_personas)
{
    let_engine_reply(t);
    Turn *turn =
        say_with(t, J({"utterances": ["$word $word2 $word3", "$word4 $word5 $word6"], "lang": "en-GB"}),
                 J({"session": {"persona_id": "marigold", "lang": "en-GB",
                                "pipeline": ["first", "ovos-persona-pipeline-plugin-high"]}}));
    let(t, "resolved", json_at(given(t, "the language is resolved", turn, "call first.match")->data, "lang"));
    expect_match(t, "the dispatch has it, and a candidate",
                 given(t, "the plugin claims", turn, PERSONA_DISPATCH),
                 J({"data": {"lang": "$resolved",
                             "utterance": {"@either": ["$word $word2 $word3", "$word4 $word5 $word6"]}}}));
    await_frame(t, turn, END_MARKER);
}
