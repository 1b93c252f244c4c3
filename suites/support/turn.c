#include "support/turn.h"

#include <string.h>

/* A dispatch holds none of core's threads. Releases with no MATCHED show it by the skill's activation. */
#define LEAVES_CORE MATCHED "|" END_MARKER "|complete_intent_failure|*.activate"

const Profile with_transformers = {
    .name = "transformers",
    .needs = CORE,
    .setup.config = J({"utterance_transformers": {"utterance-a": {"priority": 50}},
                       "metadata_transformers": {"metadata-a": {"priority": 50}},
                       "intent_transformers": {"intent-a": {"priority": 50}}}),
    .setup.puppets = J({
        "opm.transformer.text neon.plugin.text": {"utterance-a": "conform_transformers:utterance__utterance_a"},
        "opm.transformer.metadata neon.plugin.metadata": {"metadata-a": "conform_transformers:metadata__metadata_a"},
        "opm.transformer.intent": {"intent-a": "conform_transformers:intent__intent_a"}}),
};

Turn *say_with(Case *t, const char *data, const char *context)
{
    return emit_turn(t, entry_topic(t), data, context, LEAVES_CORE, END_MARKER);
}

Turn *say(Case *t, const char *utterance, const char *session)
{
    return say_with(t, fill(t, J({"utterances": [$1], "lang": "en-US"}), expand(t, utterance)),
                    nested(t, "session", session));
}

const char *match_of(Case *t, const char *dispatch_topic, const char *fields)
{
    const char *topic = expand(t, dispatch_topic);
    return fill(t, PY(load("ovos_plugin_manager.templates.pipeline:IntentHandlerMatch")(
        **{"match_type": $1, "skill_id": $2, "match_data": {}, "utterance": utterances[0], **$3})), topic,
                text(t, "%.*s", (int)strcspn(topic, ":"), topic), as_python(fields ?: "{}"));
}

void claim_with(Case *t, Call *call, const char *dispatch_topic, const char *fields)
{
    answer(t, call, match_of(t, dispatch_topic, fields));
}

void claim(Case *t, Call *call, const char *dispatch_topic)
{
    claim_with(t, call, dispatch_topic, NULL);
}

const char *edited_session(Case *t, const Call *call, const char *changes)
{
    json_t *session = copy(t, json_at(call->args, "session"));
    json_object_update(session, parse(t, changes));
    return fill(t, PY({"updated_session": load("ovos_bus_client.session:Session").deserialize($1)}), session);
}

const Frame *dispatch_to(Case *t, Turn **turn, const char *dispatch_topic, const char *session)
{
    *turn = say(t, "$word", merged(t, J({"pipeline": ["first"]}), session));
    claim(t, given_call(t, "first.match"), dispatch_topic);
    return given(t, "the claim is dispatched", *turn, dispatch_topic);
}

void complete_handler(Case *t, const Frame *dispatch, const char *changes)
{
    forward_from(t, dispatch, "mycroft.skill.handler.complete", NULL, changes);
}

void fail_handler(Case *t, const Frame *dispatch, const char *exception)
{
    forward_from(t, dispatch, "mycroft.skill.handler.error",
                 fill(t, J({"exception": $1}), expand(t, exception)), NULL);
}

void leave_to_real_handler(Case *t, const char *intent)
{
    json_array_append_new(notes(t, "real handlers"), json_string(expand(t, intent)));
}

static bool has_real_handler(Case *t, const Frame *start)
{
    const char *intent = text(t, "%s:%s", json_text_at(start->data, "skill_id") ?: "",
                              json_text_at(start->data, "intent_name") ?: "");
    const json_t *real = notes(t, "real handlers");
    for (size_t i = 0; i < json_array_size(real); i++)
        if (g_str_equal(json_string_value(json_array_get(real, i)), intent))
            return true;
    return false;
}

const Frame *finish_turn(Case *t, const Turn *turn)
{
    if (!g_str_equal(await_frame(t, turn, HANDLER_START "|" END_MARKER)->type, END_MARKER))
        EACH_FRAME (start, all_frames(t, turn, HANDLER_START))
            if (!has_real_handler(t, start))
                complete_handler(t, start, NULL);
    return await_frame(t, turn, END_MARKER);
}

const Frame *given_unmatched(Case *t, const Turn *turn)
{
    return given(t, "the turn ends unmatched", turn, as_spoken(t, turn, UNMATCHED));
}

const char *session_of(Case *t, const Frame *frame)
{
    return dump(t, copy(t, json_at(frame->context, "session")));
}
