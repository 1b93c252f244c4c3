/* What the suites of AUDIO-1 share. */
#pragma once

#include "support/speaker.h"

#define SPEAK_B64 "ovos.utterance.speak.b64"
#define PLAY_SOUND "ovos.audio.play_sound"
#define STOP_AUDIO "ovos.audio.stop"

/* Has the sentence spoken behind a clip that is held, and returns once it is in the queue. */
void queue_speech(Case *t, const char *sentence);

/* Sends a new clip by its URI, on QUEUE_SOUND or PLAY_SOUND. */
Scope *send_clip(Case *t, const char *topic, const char *sound);

const char *clip_in_base64(Case *t, const char *sound);
const char *clip_in_hex(Case *t, const char *sound);
