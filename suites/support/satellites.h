/* The bridge under test and its participants, "kitchen", "porch" and "hall"
 * (harness/ovos/service_hivemind.c). What one receives is the call "NAME.received", whose data.message is the
 * message. */
#pragma once

#include "support/carrier.h"

#define NOTE "conform.note"

/* The id with which all greet the hub. */
#define GREETING_SESSION J({"session": {"session_id": "shared"}})

extern const Profile bridged;

/* Runs PY(...) in the satellites' process, as a control. It has `kitchen`, `porch` and `hall`. */
void run_on_satellites(Case *t, const char *source);

/* Sends a message up. Its context is as for `emit`, but has "conform_mark": "$id_mark" in place of the tag.
 * Gives a scope that is open from then on. */
Scope *send_up(Case *t, const char *satellite, const char *topic, const char *data, const char *context);

/* HiveMind's ways to bring an utterance to the hub's bus. The first is "main", a plain bus message. */
typedef struct {
    CaseInfo info;
    const char *envelope, *topic; /* each NULL for the usual one */
} WayIn;
extern const WayIn ways_in[6];

/* Sends an utterance up that way, with a context as for `send_up`, and lets its turn end. Gives it as the
 * bridge put it on the bus, which is a control. */
const Frame *utterance_from(Case *t, const char *satellite, const WayIn *way, const char *context);

/* Sends a NOTE up, and gives it as the bridge put it on the bus, which is a control. */
const Frame *note_from(Case *t, const char *satellite, const char *context);

/* The `source` that the bridge gives this satellite's messages. */
const json_t *address_of(Case *t, const char *satellite);

/* Emits a NOTE with this destination. */
Scope *note_to(Case *t, const json_t *destination, const char *data, const char *context);

/* The control that a NOTE to this satellite arrives, and so that all before it on that path have. */
void given_reachable(Case *t, const char *satellite);

/* For a case that runs alone. The first returns when the hub has noticed, and gives a scope that is open from
 * before; the satellite is connected again when the case ends, if it is not by then. */
Scope *disconnect_satellite(Case *t, const char *satellite);
void reconnect_satellite(Case *t, const char *satellite);
