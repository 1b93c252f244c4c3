#include "support/speaker.h"

#include <string.h>

#define LOCAL_CONTEXT J({"skill_id": "$skill", "session": {"session_id": "default", "lang": "en-US"}})

/* A WAV header for 8,000 one-byte samples a second, with room for its two sizes. */
static const char wav_header[] =
    "RIFF....WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data....";

const char *make_clip(Case *t, const char *sound)
{
    sound = expand(t, sound);
    const size_t header = sizeof wav_header - 1, size = header + strlen(sound);
    char *wav = memcpy(allocate(t, size + 1), wav_header, header);
    memcpy(wav + 4, &(guint32){GUINT32_TO_LE(size - 8)}, 4);
    memcpy(wav + header - 4, &(guint32){GUINT32_TO_LE(size - header)}, 4);
    g_stpcpy(wav + header, sound);
    const char *path = expand(t, text(t, "$tmp/%s.wav", sound));
    if (!g_file_set_contents(path, wav, (gssize)size, NULL))
        cannot_judge(t, "cannot write %s", path);
    return path;
}

Call *given_clip_playing(Case *t, const char *sound)
{
    return given_call(t, fill(t, "player.play" J({"data": {"sound": $1}}), expand(t, sound)));
}

WORKAROUND(stop_before_the_player_is_known, "audio-stop-misses-a-starting-player");

void given_clip_under_way(Case *t, const char *sound)
{
    given_clip_playing(t, sound);
    let_stack_react(t);
}

const Frame *finish_playing(Case *t, Call *player)
{
    const Scope *rest = watch(t);
    dismiss(t, player);
    return await_frame(t, rest, in_any_dialect(t, OUTPUT_ENDED));
}

static bool plays_on(Case *t, const char *topic)
{
    emit(t, topic, fill(t, J({"utterance": "$nonce", "uri": $1}), make_clip(t, "$nonce")), LOCAL_CONTEXT);
    Call *player = await_call(t, "player.play" J({"data": {"sound": "$nonce"}}));
    if (!player->frame->missing)
        finish_playing(t, player);
    return !player->frame->missing;
}

static const char *dialect_of(Case *t, const char *topic)
{
    return plays_on(t, topic) || !plays_on(t, legacy_topic(t, topic)) ? "spec" : "legacy";
}

static const char *find_speech_dialect(Case *t)
{
    return dialect_of(t, SPEAK);
}

static const char *find_sound_dialect(Case *t)
{
    return dialect_of(t, QUEUE_SOUND);
}

/* The topic of speech was renamed before the others, which were renamed together. */
static const char *topic_heard(Case *t, const char *topic)
{
    const char *dialect = g_str_equal(topic, SPEAK) ? once(t, "which topic takes speech", find_speech_dialect)
                                                    : once(t, "which topics take sounds", find_sound_dialect);
    return g_str_equal(dialect, "spec") ? topic : legacy_topic(t, topic);
}

Scope *tell_audio(Case *t, const char *topic, const char *data, const char *context)
{
    const char *heard = topic_heard(t, topic);
    if (!g_str_equal(heard, topic))
        via_legacy(t);
    return emit(t, heard, data, merged(t, LOCAL_CONTEXT, context));
}

Scope *speak_aloud(Case *t, const char *sentence, const char *data, const char *context)
{
    const char *speech = fill(t, J({"utterance": $1}), expand(t, sentence));
    return tell_audio(t, SPEAK, merged(t, speech, data), context);
}

/* One more sentence goes through all stages, behind whatever is left. */
static void drain_queue(Case *t, G_GNUC_UNUSED void *data)
{
    speak_aloud(t, "$id_last", NULL, NULL);
    finish_playing(t, given_clip_playing(t, "$id_last"));
}

Scope *use_audio_output(Case *t)
{
    /* Finding the dialects out plays clips, which must be over before the suite watches. */
    topic_heard(t, SPEAK);
    topic_heard(t, QUEUE_SOUND);
    reserve_calls(t, "player.play");
    defer(t, drain_queue, NULL);
    return watch(t);
}
