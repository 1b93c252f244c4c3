#include "subjects/plugin-work.h"

#include "subjects/plugin-faults.h"
#include "support/microphone.h"
#include "support/player.h"

#define SENTENCE "Dr. Smith has 3 apples."
#define GAVE_UP "it gave the track up: it may need a program, or a sound card"
#define CROWD_SECONDS 50
#define TRACK_SECONDS 20

enum {
    BY_VIDEO = 1,
    BY_WEB_VIEW = 5
};

static void note_text(Visit *visit, const char *key, const char *value)
{
    json_object_set_new(visit->account, key, json_text(value));
}

static const char *trigger(Case *t)
{
    return json_string_value(configured(t, "conform.trigger")) ?: SENTENCE;
}

static const char *context_in(Case *t, const char *session_id)
{
    const char *context = fill(t, J({"source": "client", "destination": "skills", "skill_id": "some.skill",
                                     "session": {"session_id": $1, "lang": $2}}),
                               session_id, configured(t, "lang"));
    return configured(t, "conform.context") ? merged(t, context, dump(t, configured(t, "conform.context")))
                                            : context;
}

/* An older service hears only the topic's older name. */
static void send_in_either_dialect(Case *t, Visit *visit, const char *topic, const char *data)
{
    note_text(visit, "said", trigger(t));
    emit(t, topic, data, context_in(t, "default"));
    if (await_method(t, visit, visit->kind->method) || fact_of(stage_facts(t, visit), "began", NULL))
        return;
    emit(t, legacy_topic(t, topic), data, context_in(t, "default"));
    await_method(t, visit, visit->kind->method);
}

void send_utterance(Case *t, Visit *visit)
{
    send_in_either_dialect(t, visit, ENTRY,
                           fill(t, J({"utterances": [$1], "lang": $2}), trigger(t), configured(t, "lang")));
}

void send_speech(Case *t, Visit *visit)
{
    send_in_either_dialect(t, visit, SPEAK,
                           fill(t, J({"utterance": $1, "lang": $2}), trigger(t), configured(t, "lang")));
}

/* A chunk lasts 0.128 s. */
void play_to_microphone(Case *t, Visit *visit)
{
    static const struct {
        const char *label;
        int chunks;
    } sounds[] = {{"", 4}, {WAKE_WORD, 1}, {"", 2}, {"hum", 6}, {"", 14}};
    note_text(visit, "said", "silence, a hum and silence, at 16 kHz");
    for (size_t i = 0; i < G_N_ELEMENTS(sounds); i++)
        for (int chunk = 0; chunk < sounds[i].chunks; chunk++) {
            Call *read = await_call(t, "mic.read");
            if (read->frame->missing && await_end_of_calls(t, visit))
                read = await_call(t, "mic.read");
            if (read->frame->missing || service_has_ended(t, visit))
                return;
            answer(t, read, fill(t, J($1), sounds[i].label));
        }
    await_call(t, "mic.read");
}

static const char *track_for(Case *t, Visit *visit)
{
    const char *users_own = json_string_value(configured(t, "conform.uri"));
    if (users_own || !kind_is(visit->kind, AUDIO_BACKEND))
        return users_own;
    in_service(t, visit,
               fill(t, PY(load("conform_sound:write_clip")("$tmp/silence.wav", chr(127) * 8000 * $1)),
                    TRACK_SECONDS));
    return expand(t, "file://$tmp/silence.wav");
}

static void steer_playback(Case *t, Visit *visit, const Scope *playing)
{
    /* The player does not pause a web page. */
    const char *const *verbs =
        kind_is(visit->kind, WEB_BACKEND) ? NAMES("stop") : NAMES("pause", "resume", "stop");
    for (const char *const *verb = verbs; *verb; verb++) {
        /* The player acts on its own reports, which could undo the next request. */
        let_stack_rest(t, 1);
        if (!first_frame(t, playing, state_report(t, "media", INVALID_MEDIA))->missing) {
            note_text(visit, "no_work", GAVE_UP);
            return;
        }
        ask_player(t, *verb, NULL);
        if (!await_method(t, visit, *verb) && !json_at(visit->account, "no_work"))
            note_text(visit, "no_work", text(t, "the track did not play long enough for a %s", *verb));
    }
}

void play_track(Case *t, Visit *visit)
{
    const char *uri = track_for(t, visit);
    if (!uri) {
        note_text(visit, "no_work", "--config names nothing that it plays: set conform.uri");
        return;
    }
    int playback = kind_is(visit->kind, AUDIO_BACKEND)   ? BY_AUDIO
                   : kind_is(visit->kind, VIDEO_BACKEND) ? BY_VIDEO
                                                         : BY_WEB_VIEW;
    note_text(visit, "said", "play, pause, resume and stop");
    const Scope *playing = ask_player(
        t, "play", fill(t, J({"media": {"uri": $1, "title": "A track", "playback": $2}}), uri, playback));
    /* Some backends stay in `play` until the track ends. */
    visit->lasting = "play";
    if (await_method(t, visit, "play"))
        steer_playback(t, visit, playing);
    else if (!fact_of(stage_facts(t, visit), "began", "load_track"))
        note_text(visit, "no_work",
                  text(t, "it is not chosen for a URI of the scheme %.*s: set conform.uri",
                       (int)strcspn(uri, ":"), uri));
    else if (!first_frame(t, playing, state_report(t, "media", INVALID_MEDIA))->missing)
        note_text(visit, "no_work", GAVE_UP);
    visit->lasting = NULL;
}

void send_users_message(Case *t, Visit *visit)
{
    const json_t *message = configured(t, "conform.message");
    if (!json_text_at(message, "type")) {
        note_text(visit, "no_work", "--config names no message that it handles: set conform.message");
        return;
    }
    note_text(visit, "said", field(message, "type"));
    emit(t, field(message, "type"), json_at(message, "data") ? dump(t, json_at(message, "data")) : NULL,
         context_in(t, "default"));
    if (!await_method(t, visit, NULL))
        note_text(visit, "no_work", text(t, "no method of its class is handed %s", field(message, "type")));
}

/* A tool may do anything, so none is run unasked. */
void use_toolbox(Case *t, Visit *visit)
{
    const char *discover = "ovos.persona.tools.discover";
    const json_t *tool = configured(t, "conform.tool");
    note_text(visit, "said",
              tool ? text(t, "%s, and a call of %s", discover, field(tool, "name")) : discover);
    emit(t, discover, NULL, NULL);
    if (!await_method(t, visit, "discover_tools") || !tool)
        return;
    emit(t, "ovos.tools.invoke", dump(t, tool), NULL);
    if (!await_method(t, visit, "call_tool"))
        note_text(visit, "no_work",
                  text(t, "it has no tool named '%s', which conform.tool asks for", field(tool, "name")));
}

/* Each call has a session and an artifact of its own, so that state which leaks between them shows. */
void call_at_once(Case *t, Visit *visit)
{
    const char *call =
        kind_is(visit->kind, METADATA_TRANSFORMER) ? PY(plugin.transform(context(n)))
        : kind_is(visit->kind, DIALOG_TRANSFORMER) ? PY(plugin.transform(said + " " * n, context=context(n)))
        : kind_is(visit->kind, TTS_TRANSFORMER)    ? PY(plugin.transform(clip(n), context=context(n)))
                                                   : PY(plugin.transform(bytes([n, 1]) * 2048));
    json_object_set(visit->account, "at_once",
                    (json_t *)in_service(t, visit,
                                         fill(t, PY(
                                             import copy, concurrent.futures as futures; from conform_sound import write_clip;
                                             plugin, said, base, rounds = instances[-1], $1, $2, [];
                                             context = lambda n: copy.deepcopy(base) | {"session": base["session"] | {"session_id": "session-" + str(n)}};
                                             path = lambda n: $tmp + "/clip-" + str(n) + ".wav";
                                             clip = lambda n: write_clip(path(n), said * 40 + " " * n) or path(n);
                                             call = lambda n: watcher.described($3);
                                             outcome = lambda done: {"raised": type(done.exception()).__name__} if done.exception() else done.result();
                                             run = lambda pool: ([outcome(done) for done in [pool.submit(call, n) for n in range(16)]], pool.shutdown())[0];
                                             watcher.witness.finishes(lambda: rounds.extend(run(futures.ThreadPoolExecutor(n)) for n in (1, 8, 1)), $4);
                                             rounds), trigger(t), parse(t, context_in(t, "default")),
                                              as_python(call), CROWD_SECONDS * timeout_scale(t))));
}
