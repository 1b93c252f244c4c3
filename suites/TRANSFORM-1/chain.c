#include "TRANSFORM-1/chain.h"

#include <string.h>

static const char core_puppets[] = J({
    "opm.transformer.text neon.plugin.text": {
        "utterance-middle": "conform_transformers:utterance__utterance_middle",
        "utterance-late": "conform_transformers:utterance__utterance_late",
        "utterance-early": "conform_transformers:utterance__utterance_early"},
    "opm.transformer.metadata neon.plugin.metadata": {
        "metadata-middle": "conform_transformers:metadata__metadata_middle",
        "metadata-late": "conform_transformers:metadata__metadata_late",
        "metadata-early": "conform_transformers:metadata__metadata_early"},
    "opm.transformer.intent": {"intent-middle": "conform_transformers:intent__intent_middle",
                               "intent-late": "conform_transformers:intent__intent_late",
                               "intent-early": "conform_transformers:intent__intent_early"}});

const Profile core_chains = {
    .name = "chains",
    .setup.puppets = core_puppets,
    .setup.config = J({
        "utterance_transformers": {"utterance-middle": {"active": true}, "utterance-late": {"priority": 100},
                                   "utterance-early": {"priority": 0}},
        "metadata_transformers": {"metadata-middle": {"active": true}, "metadata-late": {"priority": 100},
                                  "metadata-early": {"priority": 0}},
        "intent_transformers": {"intent-middle": {"active": true}, "intent-late": {"priority": 100},
                                "intent-early": {"priority": 0}}}),
};

const Profile explicit_order = {
    .name = "ordered-chains",
    .setup.puppets = core_puppets,
    .setup.config = J({
        "utterance_transformers": {"order": ["utterance-middle", "utterance-early", "utterance-middle"],
                                   "utterance-middle": {"active": true}, "utterance-late": {"priority": 100},
                                   "utterance-early": {"priority": 7}},
        "metadata_transformers": {"order": ["metadata-middle", "metadata-early", "metadata-middle"],
                                  "metadata-middle": {"active": true}, "metadata-late": {"priority": 100},
                                  "metadata-early": {"priority": 7}},
        "intent_transformers": {"order": ["intent-middle", "intent-early", "intent-middle"],
                                "intent-middle": {"active": true}, "intent-late": {"priority": 100},
                                "intent-early": {"priority": 7}},
        "audio_transformers": {"order": ["audio-middle", "audio-early", "audio-middle"]},
        "dialog_transformers": {"order": ["dialog-middle", "dialog-early", "dialog-middle"]},
        "tts_transformers": {"order": ["tts-middle", "tts-early", "tts-middle"]}}),
};

const ChainCase every_chain[] = {{AUDIO_CASE},  {UTTERANCE_CASE}, {METADATA_CASE},
                                 {INTENT_CASE}, {DIALOG_CASE},    {TTS_CASE}};
const ChainCase chains_with_context[] = {
    {AUDIO_CASE}, {UTTERANCE_CASE}, {METADATA_CASE}, {DIALOG_CASE}, {TTS_CASE}};

/* The paths lead to the artifact in a transformer's call, and in the next stage's frame. */
static const struct {
    const char *type, *next_stage, *path_in_call, *path_in_next_stage;
} kinds[] = {
    [AUDIO_CHAIN] = {"audio", "call stt.transcribe", "data.heard", "data.heard"},
    [UTTERANCE_CHAIN] = {"utterance", "call first.match", "data.utterances", "data.utterances"},
    [METADATA_CHAIN] = {"metadata", "call first.match", "context.mark", "context.mark"},
    [INTENT_CHAIN] = {"intent", "$skill:go", "data.intent.match_data", "data"},
    [DIALOG_CHAIN] = {"dialog", "call voice.get_tts", "data.dialog", "data.sentence"},
    [TTS_CHAIN] = {"tts", "call player.play", "data.sound", "data.sound"},
};

Chain chain_of(Case *t)
{
    return ((const ChainCase *)case_row(t))->chain;
}

static bool is_in_audio_service(Chain chain)
{
    return chain == DIALOG_CHAIN || chain == TTS_CHAIN;
}

static const char *callee_of(Case *t, const char *transformer)
{
    return text(t, "%s-%s.transform", kinds[chain_of(t)].type, transformer);
}

const char *prepare_chain(Case *t)
{
    Chain chain = chain_of(t);
    if (chain == AUDIO_CHAIN) {
        use_listener(t);
        always_answer(t, "stt.transcribe", J([["$word", 1.0]]));
    } else if (is_in_audio_service(chain)) {
        use_audio_output(t);
        always_answer(t, "player.play", NULL);
    } else {
        always_answer(
            t, "first.match",
            match_of(t, "$skill:go", J({"match_data": {"mark": "$word"}, "utterance": "$word_said"})));
    }
    return kinds[chain].type;
}

Pass *start_pass(Case *t, const char *data, const char *context)
{
    Chain chain = chain_of(t);
    Pass *pass = allocate(t, sizeof *pass);
    if (chain == AUDIO_CHAIN) {
        pass->scope = open_microphone(t, context);
    } else if (is_in_audio_service(chain)) {
        pass->scope = watch(t);
        speak_aloud(t, "$word", data, context);
    } else {
        const char *base = chain == METADATA_CHAIN ? J({"mark": "$word", "session": {"pipeline": ["first"]}})
                                                   : J({"session": {"pipeline": ["first"]}});
        pass->scope = say_with(t, merged(t, J({"utterances": ["$word"]}), data), merged(t, base, context));
    }
    return pass;
}

Call *given_transformer(Case *t, Pass *pass, const char *transformer)
{
    const char *callee = callee_of(t, transformer);
    if (chain_of(t) != AUDIO_CHAIN || pass->dictated)
        return given_call(t, callee);
    pass->dictated = true;
    return dictate_until(t, "$word", callee);
}

static const Frame *finish_capture(Case *t, Pass *pass)
{
    if (!pass->dictated)
        dictate(t, "$word");
    let_listener_finish(t);
    const Frame *utterance = first_frame(t, pass->scope, in_any_dialect(t, ENTRY));
    if (!utterance->missing && ((const ChainCase *)case_row(t))->info.needs & CORE)
        await_frame(t, pass->scope, END_MARKER);
    return utterance;
}

static const Frame *finish_speech(Case *t, const Pass *pass)
{
    return await_frame(t, pass->scope, text(t, CANCELLED "|%s", in_any_dialect(t, OUTPUT_ENDED)));
}

/* Not every release announces a handler's start, so the dispatch itself is what is completed. */
static const Frame *finish_utterance(Case *t, const Pass *pass)
{
    const Frame *dispatch = await_frame(t, pass->scope, "$skill:*|$skill2:*|" END_MARKER);
    if (!g_str_equal(dispatch->type, END_MARKER)) {
        complete_handler(t, dispatch, NULL);
        await_frame(t, ending_at(t, pass->scope, "$skill:*|$skill2:*|" END_MARKER), END_MARKER);
    }
    return first_frame(t, pass->scope, "$skill:go");
}

Pass *finish_pass(Case *t, Pass *pass)
{
    Chain chain = chain_of(t);
    pass->downstream = chain == AUDIO_CHAIN         ? finish_capture(t, pass)
                       : is_in_audio_service(chain) ? finish_speech(t, pass)
                                                    : finish_utterance(t, pass);
    pass->next_stage = first_frame(t, pass->scope, kinds[chain].next_stage);
    if (chain == AUDIO_CHAIN || is_in_audio_service(chain))
        close_scope(t, pass->scope); /* it would take in the next pass */
    return pass;
}

Pass *run_pass(Case *t, const char *session)
{
    Pass *pass = finish_pass(t, start_pass(t, NULL, nested(t, "session", session)));
    given_match(t, "the lifecycle goes on past the chain", pass->next_stage, J({}));
    return pass;
}

const char *transformers_run(Case *t, const Pass *pass)
{
    const char *names = NULL;
    EACH_FRAME (call, all_frames(t, pass->scope, text(t, "call %s", callee_of(t, "*")))) {
        const char *name = strchr(call->type, '-') + 1;
        names = text(t, "%s%s%.*s", names ?: "", names ? " " : "", (int)strcspn(name, "."), name);
    }
    return names ?: "none";
}

const Frame *call_of(Case *t, const Pass *pass, const char *transformer)
{
    return first_frame(t, pass->scope, text(t, "call %s", callee_of(t, transformer)));
}

const char *output_of(Case *t, const char *word, const char *changes)
{
    Chain chain = chain_of(t);
    const char *artifact = chain == TTS_CHAIN ? make_clip(t, word) : expand(t, word);
    if (chain == INTENT_CHAIN)
        return fill(t, PY(load("dataclasses:replace")(intent, match_data={"mark": $1})), artifact);
    /* The last two chains replace the context, so the changes are laid over the old one. */
    const char *output = chain == AUDIO_CHAIN       ? PY(($1.encode(), $2))
                         : chain == UTTERANCE_CHAIN ? PY(([$1], $2))
                         : chain == METADATA_CHAIN  ? PY(dict($2, mark=$1))
                                                    : PY(($1, dict(context, **$2)));
    return fill(t, output, artifact, parse(t, changes));
}

void always_return(Case *t, const char *transformer, const char *output)
{
    always_answer(t, callee_of(t, transformer), output);
}

void expect_artifact(Case *t, const char *label, const Frame *frame, const char *word)
{
    Chain chain = chain_of(t);
    bool is_call = g_str_has_suffix(frame->type, ".transform");
    const json_t *artifact =
        json_at(frame->json, is_call ? kinds[chain].path_in_call : kinds[chain].path_in_next_stage);
    /* The slots of a dispatch are under `slots`, or in older releases beside its other fields. */
    if (json_is_object(artifact))
        artifact = json_at(artifact, "slots.mark") ?: json_at(artifact, "mark");
    const char *wanted = fill(t, J({"@either": [$1, {"@has": $1}]}), expand(t, word));
    if (chain != AUDIO_CHAIN || frame->missing)
        expect_value(t, label, artifact, wanted);
    else /* how many chunks it holds varies */
        expect_text(t, label, matches(t, artifact, wanted) ? expand(t, word) : "other audio", word);
}
