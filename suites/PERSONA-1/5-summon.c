#include "support/persona.h"

SUITE("PERSONA-1/5/self-summon", .profile = &with_personas)
{
    Exchange summon = talk_to_persona(t, SUMMON_MARIGOLD, NULL);
    expect_match(t, "the Match sets persona_id", summon.dispatch,
                 J({"context": {"session": {"persona_id": "marigold"}}}));
    expect(t, "it is confirmed aloud", summon.turn, as_spoken(t, summon.turn, SPEAK));
    expect_persona_id(t, "the turn ends with it", summon, J("marigold"));
    expect_answerer(t, "the persona takes the next utterance", talk_to_persona(t, SMALL_TALK, summon.session),
                    "marigold");
    expect_answerer(t, "but not another session's",
                    talk_to_persona(t, SMALL_TALK, J({"session_id": "$session2"})), "nobody");
}

static const struct asker {
    CaseInfo info;
    const char *session, *persona_id, *next_answerer;
} askers[] = {
    {CASE("no-persona"), NULL, J("@empty"), "nobody"},
    {CASE("another-persona"), WITH_MARIGOLD, J("marigold"), "marigold"},
};

SUITE("PERSONA-1/5/one-off-query", .profile = &with_personas, CASES(askers))
{
    const struct asker *asker = case_row(t);
    Exchange query = talk_to_persona(t, ASK_ABOUT_WORD("horatio"), asker->session);
    expect_answerer(t, "the named persona answers", query, "horatio");
    expect_match(t, "it gets the question", query.asked,
                 J({"data": {"said": {"@has": {"@contains": "$word"}}}}));
    expect_match(t, "its answer is spoken", first_frame(t, query.turn, as_spoken(t, query.turn, SPEAK)),
                 J({"data": {"utterance": "$word_reply"}}));
    expect_persona_id(t, "persona_id is as it was", query, asker->persona_id);
    expect_answerer(t, "the next utterance goes where it would have",
                    talk_to_persona(t, SMALL_TALK, query.session), asker->next_answerer);
}

SUITE("PERSONA-1/5/ask-unknown", .profile = &with_personas)
{
    given_answerer(t, "a known persona can be asked", talk_to_persona(t, ASK_ABOUT_WORD("horatio"), NULL),
                   "horatio");
    Exchange query = talk_to_persona(t, ASK_ABOUT_WORD("xyzzy"), NULL);
    expect_none(t, "no persona answers in its place", query.turn, "call " SENTENCE);
    expect_persona_id(t, "none is summoned", query, J("@empty"));
}

SUITE("PERSONA-1/5/external-summon", .profile = &with_personas)
{
    expect_answerer(t, "by the client",
                    talk_to_persona(t, SMALL_TALK, J({"persona_id": "horatio", "session_id": "$session2"})),
                    "horatio");
    Exchange summon = given_summoned(t, NULL);
    expect_answerer(t, "over a persona that was summoned aloud",
                    talk_to_persona(t, SMALL_TALK, merged(t, summon.session, J({"persona_id": "horatio"}))),
                    "horatio");
}

SUITE("PERSONA-1/5/unknown-id-kept", .profile = &with_personas)
{
    Exchange exchange = talk_to_persona(t, SMALL_TALK, J({"persona_id": "xyzzy"}));
    expect_match(t, "a later stage runs, and sees it", first_frame(t, exchange.turn, "call second.match"),
                 J({"data": {"session": {"persona_id": "xyzzy"}}}));
    expect_persona_id(t, "the turn ends with it", exchange, J("xyzzy"));
}
