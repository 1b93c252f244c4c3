#include "AUDIO-1/clips.h"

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

const char *clip_in_base64(Case *t, const char *sound)
{
    g_autofree char *wav = NULL;
    gsize size;
    if (!g_file_get_contents(make_clip(t, sound), &wav, &size, NULL))
        cannot_judge(t, "cannot read a clip");
    g_autofree char *encoded = g_base64_encode((const guchar *)wav, size);
    return text(t, "%s", encoded);
}
