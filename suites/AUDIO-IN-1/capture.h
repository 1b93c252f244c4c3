/* What the suites of AUDIO-IN-1 share. */
#pragma once

#include "support/microphone.h"

#define NAMED_SESSION J({"session": {"session_id": "$session"}})

/* A pattern for a frame's context: a local listener may leave the default session out. */
#define IN_DEFAULT_SESSION \
    "{\"session\": {\"@either\": [\"@empty\", {\"session_id\": {\"@either\": [\"@absent\", \"default\"]}}]}}"

/* Begins a capture by this wake word or, if it is NULL, by a request with this context. Gives a `watch`. */
Scope *begin_capture(Case *t, const char *wake_word, const char *context);

/* The listener's utterance in either dialect, which is a control. */
const Frame *given_utterance(Case *t, const Scope *capture);
