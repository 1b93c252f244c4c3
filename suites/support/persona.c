#include "support/persona.h"

/* A persona that comes with a package may name a remote host, so none of those is loaded. Older releases read
 * the same settings under "persona". */
const Profile with_personas = {
    .name = "personas",
    .needs = CORE,
    .packages = "ovos-persona",
    .loads = PERSONA_PLUGIN,
    .unsplit = true,
    .boot_seconds = 6,
    .cost = 4,
    .setup.config = J({"intents": {
        "ovos-persona-pipeline-plugin":
            {"ignore_plugin_personas": true, "persona_blacklist": ["Remote Llama"],
             "handle_fallback": true, "default_persona": "quentin"},
        "persona": {"ignore_plugin_personas": true, "persona_blacklist": ["Remote Llama"],
                    "handle_fallback": true, "default_persona": "quentin"}}}),
    .setup.puppets = J({"opm.agents.chat": {"chat": "conform_persona:Chat"}}),
    .setup.files = J({
        "config/ovos_persona/marigold.json":
            {"name": "marigold", "tags": ["gardens"], "handlers": ["chat"], "chat": {"persona": "marigold"}},
        "config/ovos_persona/quentin.json":
            {"name": "quentin", "tags": ["films"], "handlers": ["chat"], "chat": {"persona": "quentin"}},
        "config/ovos_persona/horatio.json":
            {"name": "horatio", "tags": ["ships"], "handlers": ["chat"], "chat": {"persona": "horatio"}}}),
};

const Frame *list_personas(Case *t)
{
    return await_frame(t, emit(t, "ovos.persona.list", NULL, NULL), "ovos.persona.list.response");
}

static const char *find_strangers(Case *t)
{
    const char *ours =
        J({"@either": ["@absent", {"@each": {"persona_id": {"@regex": "^(marigold|quentin|horatio)$"}}}]});
    return matches(t, json_at(list_personas(t)->data, "personas"), ours) ? "no" : "yes";
}

void let_engine_reply(Case *t)
{
    always_answer(t, SENTENCE J({"data": {"index": 0}}), J("$word_reply"));
}

Turn *say_to_persona(Case *t, const char *utterance, const char *session)
{
    if (g_str_equal(once(t, "whether other personas are loaded", find_strangers), "yes"))
        cannot_judge(t, "a persona other than the harness's is loaded, and may name a remote host");
    const char *main_stage =
        J({"pipeline": ["ovos-persona-pipeline-plugin-high", "ovos-persona-pipeline-plugin-medium",
                        "second"]});
    return say(t, utterance, merged(t, main_stage, session));
}

static void end_legacy_handler(Case *t, const Turn *turn)
{
    if (!await_frame(t, turn, END_MARKER)->missing || first_frame(t, turn, PERSONA_DISPATCH)->missing)
        return;
    const Frame *latest = NULL; /* it has the handler's writes to the session */
    EACH_FRAME (frame, all_frames(t, turn, text(t, PERSONA_DISPATCH "|%s", in_any_dialect(t, SPEAK))))
        latest = frame;
    complete_handler(t, latest, NULL);
    via_legacy(t);
    /* An older client leaves the bus at an empty persona_id, and must be back before the next case. */
    let_stack_react(t);
}

const Frame *given_end(Case *t, const Turn *turn)
{
    end_legacy_handler(t, turn);
    return given(t, "the turn ends", turn, END_MARKER);
}

static Exchange exchange_of(Case *t, Turn *turn, const Frame *end)
{
    const Frame *dispatch = first_frame(t, turn, PERSONA_DISPATCH);
    if (g_str_has_prefix(dispatch->type, "persona:"))
        via_legacy(t);
    const Frame *asked = first_frame(t, turn, "call " SENTENCE);
    const char *answerer = json_text_at(asked->data, "persona")
                               ?: dispatch->missing ? "nobody"
                                                    : "the plugin";
    return (Exchange){turn, dispatch, asked, end, session_of(t, end), answerer};
}

Exchange talk_to_persona(Case *t, const char *utterance, const char *session)
{
    let_engine_reply(t);
    Turn *turn = say_to_persona(t, utterance, session);
    return exchange_of(t, turn, given_end(t, turn));
}

Exchange expect_talk_ends(Case *t, const char *label, const char *utterance, const char *session)
{
    let_engine_reply(t);
    Turn *turn = say_to_persona(t, utterance, session);
    end_legacy_handler(t, turn);
    return exchange_of(t, turn, expect(t, label, turn, END_MARKER));
}

Exchange given_summoned(Case *t, const char *session)
{
    Exchange summon = talk_to_persona(t, SUMMON_MARIGOLD, session);
    given_match(t, "the persona is summoned", summon.end, nested(t, "context.session", WITH_MARIGOLD));
    return summon;
}

void expect_persona_id(Case *t, const char *label, Exchange exchange, const char *pattern)
{
    expect_match(t, label, exchange.end, nested(t, "context.session.persona_id", pattern));
}

static const char *sentence_in(Case *t, const char *session_id)
{
    return fill(t, SENTENCE J({"data": {"asked_in": $1}}), expand(t, session_id));
}

Stream start_stream(Case *t, const char *session_id)
{
    const char *sentence = sentence_in(t, session_id);
    reserve_calls(t, sentence);
    Turn *turn = say_to_persona(
        t, SMALL_TALK, fill(t, J({"persona_id": "marigold", "session_id": $1}), expand(t, session_id)));
    answer(t, given_call(t, sentence), J("$word_first"));
    const Frame *speech = given(t, "the answer begins", turn, as_spoken(t, turn, SPEAK));
    return (Stream){turn, given_call(t, sentence), session_id, session_of(t, speech)};
}

static const char *find_end_signal(Case *t)
{
    let_engine_reply(t);
    Turn *turn = say_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    bool ends = !await_frame(t, turn, END_MARKER)->missing;
    given_end(t, turn);
    return ends ? "yes" : "no";
}

Scope *expect_stream_ceases(Case *t, const Stream *stream)
{
    Scope *since = watch(t);
    const char *sentence = sentence_in(t, stream->session_id);
    answer(t, stream->next, J("$word_late"));
    if (first_frame(t, stream->turn, END_MARKER)->missing)
        dismiss(t, await_call(t, sentence));
    /* An older handler tells nobody that it has returned, even from a whole answer. */
    if (await_frame(t, stream->turn, END_MARKER)->missing &&
        g_str_equal(once(t, "whether a persona's handler ends its turn", find_end_signal), "no"))
        end_legacy_handler(t, stream->turn);
    else
        expect(t, "the handler returns", stream->turn, END_MARKER);
    expect_none(t, "the next sentence is not spoken", since,
                text(t, "%s" J({"data": {"utterance": "$word_late"}}), in_any_dialect(t, SPEAK)));
    expect_none(t, "no further one is generated", since, text(t, "call %s", sentence));
    return since;
}
