#include "support/persona.h"

SUITE("PERSONA-1/6/self-release", .profile = &with_personas)
{
    Exchange bystander = given_summoned(t, J({"session_id": "$session2"}));
    Exchange release =
        expect_talk_ends(t, "the release is served", RELEASE_PERSONA, given_summoned(t, NULL).session);
    if (release.end->missing)
        return;
    expect_answerer(t, "the plugin takes it, not the persona", release, "the plugin");
    expect_match(t, "the Match clears persona_id", release.dispatch,
                 J({"context": {"session": {"persona_id": "@empty"}}}));
    expect_persona_id(t, "the turn ends without it", release, J("@empty"));
    expect_answerer(t, "the next utterance is declined", talk_to_persona(t, SMALL_TALK, release.session),
                    "nobody");
    expect_answerer(t, "another session keeps the persona", talk_to_persona(t, SMALL_TALK, bystander.session),
                    "marigold");
}

SUITE("PERSONA-1/6/client-dismissal", .profile = &with_personas)
{
    const char *other = J({"session_id": "$session2"});
    given_answerer(t, "the client's persona answers",
                   talk_to_persona(t, SMALL_TALK, merged(t, other, WITH_MARIGOLD)), "marigold");
    expect_answerer(t, "one that the client summoned", talk_to_persona(t, SMALL_TALK, other), "nobody");
    given_summoned(t, NULL);
    expect_answerer(t, "one that was summoned aloud", talk_to_persona(t, SMALL_TALK, NULL), "nobody");
}

static const char default_session[] = J({"session_id": "default"});

static void release_default_session(Case *t, G_GNUC_UNUSED void *data)
{
    talk_to_persona(t, RELEASE_PERSONA, default_session);
}

/* The persona is set from outside, so that only the orchestrator's store can remember it. */
SUITE("PERSONA-1/6/default-session", .profile = &with_personas, .alone = true)
{
    defer(t, release_default_session, NULL);
    given_answerer(t, "the persona is active",
                   talk_to_persona(t, SMALL_TALK, merged(t, default_session, WITH_MARIGOLD)), "marigold");
    expect_answerer(t, "omitting persona_id dismisses nothing",
                    talk_to_persona(t, SMALL_TALK, default_session), "marigold");
    given_answerer(t, "the release is claimed",
                   talk_to_persona(t, RELEASE_PERSONA, merged(t, default_session, WITH_MARIGOLD)),
                   "the plugin");
    expect_answerer(t, "a release does", talk_to_persona(t, SMALL_TALK, default_session), "nobody");
}

/* A held sentence keeps one of core's threads, so the case runs alone. */
SUITE("PERSONA-1/6/generation-ceases", .profile = &with_personas, .alone = true)
{
    Stream stream = start_stream(t, "$session");
    Turn *release = say_to_persona(t, RELEASE_PERSONA, stream.session);
    given_match(t, "the persona is released", given_end(t, release),
                J({"context": {"session": {"persona_id": "@empty"}}}));
    let_stack_react(t); /* the plugin may act on the release after its turn has ended */
    expect_stream_ceases(t, &stream);
}

SUITE("PERSONA-1/6/history-kept", .profile = &with_personas)
{
    Exchange earlier = talk_to_persona(t, "$word4 $word5 $word6", given_summoned(t, NULL).session);
    given_answerer(t, "the persona answers", earlier, "marigold");
    Exchange release = talk_to_persona(t, RELEASE_PERSONA, earlier.session);
    given_answerer(t, "the release is claimed", release, "the plugin");
    Exchange later = talk_to_persona(t, SMALL_TALK, given_summoned(t, release.session).session);
    expect_match(
        t, "the engine is given the earlier exchange", later.asked,
        J({"data": {"said": {"@all": [{"@has": "$word4 $word5 $word6"}, {"@has": "$word_reply"}]}}}));
    expect_match(
        t, "but not in another session",
        talk_to_persona(t, SMALL_TALK, merged(t, WITH_MARIGOLD, J({"session_id": "$session2"}))).asked,
        J({"data": {"said": {"@not": {"@has": "$word4 $word5 $word6"}}}}));
}
