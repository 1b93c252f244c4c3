/* What the suites of STOP-1 share. */
#pragma once

#include "support/poll.h"

#define BROADCAST "ovos.stop"
#define ANY_BROADCAST "ovos.stop|mycroft.stop"

/* `session` with a pipeline of the plugin's three tiers. */
const char *through_all_tiers(Case *t, const char *session);

/* The words for a global stop, through the high tier unless `session` has a pipeline. */
Turn *say_stop_everything(Case *t, const char *session);
