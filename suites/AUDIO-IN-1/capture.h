/* What the suites of AUDIO-IN-1 share. */
#pragma once

#include "support/microphone.h"

#define RECORD_ENDED "ovos.listener.record.ended"
#define LISTENER_SLEEP "ovos.listener.sleep"
#define LEGACY_WAKE "recognizer_loop:wake_up"
#define FRENCH_WAKE_WORD "salut_pantin" /* bound to fr-FR */

/* A pattern for a frame: a local listener may leave the default session out. */
#define IN_DEFAULT_SESSION \
    J({"context": {"session": {"@either": ["@empty", {"session_id": {"@either": ["@absent", "default"]}}]}}})

/* The control that the listener emits an utterance, in either dialect. */
#define given_utterance(t, capture) \
    given(t, "the capture gives an utterance", capture, as_spoken(t, capture, ENTRY))

void put_to_sleep(Case *t);

/* The topic that ends sleep. Finding it out puts the listener to sleep and wakes it, so a suite asks first.
 */
const char *wake_topic(Case *t);
