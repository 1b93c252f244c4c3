#include "support/persona.h"

SUITE("PERSONA-1/3/empty-is-absent", .profile = &with_personas)
{
    const char *empty = J({"persona_id": "", "session_id": "$session2"});
    given_answerer(t, "an active persona answers", talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD), "marigold");
    Exchange served = expect_talk_ends(t, "an utterance with an empty id is served", SMALL_TALK, empty);
    if (served.end->missing)
        return;
    expect_answerer(t, "the main stage declines", served, "nobody");
    expect_answerer(t, "the fallback stage claims",
                    talk_to_persona(t, SMALL_TALK, merged(t, empty, AT_FALLBACK_STAGE)), "quentin");
}

SUITE("PERSONA-1/3/id-is-carried", .profile = &with_personas)
{
    Exchange exchange = talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    given_answerer(t, "the persona answers", exchange, "marigold");
    expect_each(t, "each message has it", exchange.turn,
                MATCHED "|" PERSONA_DISPATCH "|ovos.intent.handler.*|" SPEAK "|" END_MARKER,
                J({"context": {"session": {"persona_id": "marigold"}}}));
}

SUITE("PERSONA-1/3/omitted-when-none", .profile = &with_personas)
{
    Exchange never = talk_to_persona(t, SMALL_TALK, J({"session_id": "$session2"}));
    expect_persona_id(t, "in a session that never had one", never, J("@absent"));
    Exchange released = talk_to_persona(t, RELEASE_PERSONA, WITH_MARIGOLD);
    given_answerer(t, "the release is claimed", released, "the plugin");
    expect_persona_id(t, "after a release", released, J("@absent"));
}

SUITE("PERSONA-1/4/declines-without-persona", .profile = &with_personas)
{
    given_answerer(t, "an active persona answers",
                   talk_to_persona(t, SMALL_TALK, merged(t, WITH_MARIGOLD, J({"session_id": "$session2"}))),
                   "marigold");
    Exchange declined = talk_to_persona(t, SMALL_TALK, NULL);
    expect_answerer(t, "the same words are declined in a fresh session", declined, "nobody");
    expect(t, "the next stage is asked", declined.turn, "call second.match");
    expect_answerer(t, "so is a question", talk_to_persona(t, "why do $word float", NULL), "nobody");
}
