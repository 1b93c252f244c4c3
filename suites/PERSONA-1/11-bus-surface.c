#include "support/persona.h"

#include <string.h>

#define SIGNALS "ovos.persona.activated|ovos.persona.dismissed"

SUITE("PERSONA-1/11/transition-signals", .profile = &with_personas)
{
    Scope *all = watch(t);
    Exchange summon = given_summoned(t, NULL);
    Exchange release = talk_to_persona(t, RELEASE_PERSONA, summon.session);
    let_stack_react(t); /* a signal may follow the end marker */
    if (first_frame(t, all, SIGNALS)->missing)
        absent(t, "the persona plugin signals no transitions");
    expect_each(t, "each names the persona and the session", all, SIGNALS,
                J({"data": {"persona_id": "marigold", "session_id": "$session"}}));
    expect_none(t, "a summon is no dismissal", summon.turn, "ovos.persona.dismissed");
    expect_none(t, "a release is no activation", release.turn, "ovos.persona.activated");

    Scope *later = watch(t);
    const char *other = J({"session_id": "$session2"});
    given_answerer(t, "the client's persona answers",
                   talk_to_persona(t, SMALL_TALK, merged(t, other, WITH_MARIGOLD)), "marigold");
    talk_to_persona(t, SMALL_TALK, other);
    expect_none(t, "a client's summon and dismissal raise none", later, SIGNALS);
    Exchange query = talk_to_persona(t, ASK_ABOUT_WORD("horatio"), J({"session_id": "$session3"}));
    expect_none(t, "nor does a one-off query", query.turn, SIGNALS);
}

SUITE("PERSONA-1/11/lifecycle", .profile = &with_personas)
{
    const char *trio = "ovos.intent.handler.*|" END_MARKER,
               *order = HANDLER_START " " HANDLER_COMPLETE " " END_MARKER;
    let_engine_reply(t);
    Turn *summon = say_to_persona(t, SUMMON_MARIGOLD, NULL);
    if (g_str_has_prefix(given(t, "the plugin claims", summon, PERSONA_DISPATCH)->type, "persona:"))
        via_legacy(t);
    expect_sequence(t, "for a command", summon, trio, order);
    Turn *chat = say_to_persona(t, SMALL_TALK, merged(t, WITH_MARIGOLD, J({"session_id": "$session2"})));
    given(t, "the persona answers", chat, "call " SENTENCE J({"data": {"persona": "marigold"}}));
    expect_sequence(t, "for an answer", chat, trio, order);

    static const char *const others[][3] = {
        {"for a release", RELEASE_PERSONA, WITH_MARIGOLD},
        {"for the list", LIST_PERSONAS, NULL},
        {"for a check", CHECK_PERSONA, NULL},
        {"for a one-off query", ASK_ABOUT_WORD("horatio"), NULL},
        {"at the fallback stage", SMALL_TALK, AT_FALLBACK_STAGE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        const char *own_id = fill(t, J({"session_id": "$session-$1"}), i);
        Turn *turn = say_to_persona(t, others[i][1], merged(t, others[i][2], own_id));
        /* Which utterances the plugin claims is for section 7 to judge. */
        if (!g_str_equal(await_frame(t, turn, PERSONA_DISPATCH "|" END_MARKER)->type, END_MARKER))
            expect_sequence(t, others[i][0], turn, trio, order);
    }
}

SUITE("PERSONA-1/11/intents-list", .profile = &with_personas, .seconds = 3)
{
    Exchange chat = talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    given_match(t, "the plugin claims", chat.dispatch, J({}));
    let(t, "intent", strchr(chat.dispatch->type, ':') + 1);
    Scope *asked = emit(t, "ovos.pipeline." PERSONA_PLUGIN ".intents.list", NULL, NULL);
    expect_match(t, "it lists the intent that it dispatched on",
                 await_frame(t, asked, "ovos.pipeline." PERSONA_PLUGIN ".intents.list.response"),
                 J({"data": {"pipeline_id": "ovos-persona-pipeline-plugin",
                             "intents": {"@has": {"intent_name": "$intent"}}}}));
}
