/* Real work for each kind of plugin, asked of its service as any client would. Nothing here is a control:
 * the plugin may break its service at any step. */
#pragma once

#include "subjects/plugin-visit.h"

void send_utterance(Case *t, Visit *visit);
void send_speech(Case *t, Visit *visit);
void play_to_microphone(Case *t, Visit *visit);
void play_track(Case *t, Visit *visit);
void send_users_message(Case *t, Visit *visit);
void use_toolbox(Case *t, Visit *visit);

/* Calls a transformer directly, one call after another and then on many threads, and notes "at_once". */
void call_at_once(Case *t, Visit *visit);
