#include "AUDIO-1/clips.h"

#include <string.h>

void queue_speech(Case *t, const char *sentence)
{
    speak_aloud(t, sentence, NULL, NULL);
    dismiss(t, given_call(t, "voice.get_tts"));
    /* Each message has a thread of its own, and nothing shows that one has reached the queue. */
    let_stack_react(t);
    let_stack_react(t);
}

Scope *send_clip(Case *t, const char *topic, const char *sound)
{
    return tell_audio(t, topic, fill(t, J({"uri": $1}), make_clip(t, sound)), NULL);
}

static const guchar *clip_bytes(Case *t, const char *sound, gsize *size)
{
    g_autofree char *wav = NULL;
    if (!g_file_get_contents(make_clip(t, sound), &wav, size, NULL))
        cannot_judge(t, "cannot read a clip");
    return memcpy(allocate(t, *size), wav, *size);
}

const char *clip_in_base64(Case *t, const char *sound)
{
    gsize size;
    const guchar *wav = clip_bytes(t, sound, &size);
    g_autofree char *encoded = g_base64_encode(wav, size);
    return text(t, "%s", encoded);
}

const char *clip_in_hex(Case *t, const char *sound)
{
    gsize size;
    const guchar *wav = clip_bytes(t, sound, &size);
    char *hex = allocate(t, 2 * size + 1);
    for (gsize i = 0; i < size; i++)
        g_snprintf(hex + 2 * i, 3, "%02x", wav[i]);
    return hex;
}
