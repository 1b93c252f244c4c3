/* The audio output service. A suite that uses it needs AUDIO, runs alone, and begins with use_audio_output.
 *
 * A clip's sound is text: what was spoken, or what make_clip was given. The calls, in the order of rendering:
 *   dialog-early, dialog-middle and dialog-late .transform    dialog, context
 *   voice.get_tts; spare-voice.get_tts if that raises         sentence, lang
 *   tts-early, tts-middle and tts-late .transform             path, sound, context
 *   player.play                                               path, sound, played_as (wav, mp3 or ogg)
 * A clip plays for as long as the suite holds its player's call, and `dismiss` lets it finish. */
#pragma once

#include "support/dialect.h"

#define OUTPUT_STARTED "ovos.audio.output.started"
#define OUTPUT_ENDED "ovos.audio.output.ended"
#define MIC_LISTEN "ovos.mic.listen"
#define QUEUE_SOUND "ovos.audio.queue"

/* Selects the end of a held player. Before the suite has dismissed it, that means that it was killed. */
#define PLAYER_ENDED "link ended" J({"data": {"call": "player.play"}})

/* From now on every clip plays until the suite takes and dismisses it. When the case ends, the queue is left
 * to run empty. Gives a `watch`. */
Scope *use_audio_output(Case *t);

/* `emit` of one of the service's topics, in the dialect that it hears, from $skill in the default session
 * unless `context` says otherwise. */
Scope *tell_audio(Case *t, const char *topic, const char *data, const char *context);

/* Has it speak the sentence. `data` and `context` (either may be NULL) are merged in. */
Scope *speak_aloud(Case *t, const char *sentence, const char *data, const char *context);

/* The control that a clip with this sound is playing, which holds it. */
Call *given_clip_playing(Case *t, const char *sound);
void given_clip_under_way(Case *t, const char *sound); /* and for long enough to be stopped */

/* Lets the clip play out, and waits for the end of playback, which may be missing. */
const Frame *finish_playing(Case *t, Call *player);

/* Writes a WAV with this sound, and gives its path. */
const char *make_clip(Case *t, const char *sound);
