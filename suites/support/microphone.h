/* The audio input service. A suite that uses it needs LISTENER, runs alone, and begins with use_listener.
 *
 * Audio is a series of chunks, each a label; the empty label is silence. The listener's time moves only when
 * the suite feeds it. The calls at the end of a capture:
 *   audio-early, audio-middle and audio-late .transform    heard (labels), format
 *   stt.transcribe                                         heard, lang; it gives [[text, confidence]...] */
#pragma once

#include "support/speaker.h"

#define RECORD_STARTED "ovos.listener.record.started"
#define LISTENER_WAKE "ovos.listener.wake"

#define WAKE_WORD "hey_puppet" /* the label on which it fires */

/* When the case ends, the listener is left awake and idle. Gives a `watch`. */
Scope *use_listener(Case *t);

/* Feeds one chunk, and returns once the listener has dealt with it. Gives a `watch` from before. */
Scope *feed_chunk(Case *t, const char *label);

/* Asks for a capture by MIC_LISTEN, with this context as `emit` takes it. The second then waits until the
 * capture is open, which is a control. Each gives a `watch` from before. */
Scope *ask_to_listen(Case *t, const char *context);
Scope *open_microphone(Case *t, const char *context);

/* Feeds speech with this label and then silence: a whole command, if a capture is open. STT, if it is asked,
 * gives the label as its transcript. */
void dictate(Case *t, const char *label);

/* The same as far as the call that `callee` selects, which is a control and is the suite's to answer. */
Call *dictate_until(Case *t, const char *label, const char *callee);

/* Waits until the listener has dealt with all that it was fed, and what it emitted has arrived. */
void let_listener_finish(Case *t);

/* The wake word and a command. Gives the utterance that the listener emits, which is a control. */
const Frame *capture_command(Case *t, const char *label);

/* Whether it soon says that it is "wakeword" (idle), "before_cmd" (a capture is open) or "sleeping". No spec
 * has this query, so it is only for waiting. */
bool await_listener_state(Case *t, const char *wanted);
