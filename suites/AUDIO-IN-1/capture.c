#include "AUDIO-IN-1/capture.h"

Scope *begin_capture(Case *t, const char *wake_word, const char *context)
{
    return wake_word ? feed_chunk(t, wake_word) : open_microphone(t, context);
}

const Frame *given_utterance(Case *t, const Scope *capture)
{
    return given(t, "the capture gives an utterance", capture, as_spoken(t, capture, ENTRY));
}
