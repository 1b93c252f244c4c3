/* What the suites of STOP-1 share. */
#pragma once

#include "support/poll.h"

#define BROADCAST "ovos.stop"
#define ANY_BROADCAST "ovos.stop|mycroft.stop"
#define ALL_TIERS STOP_PLUGIN "-high " STOP_PLUGIN "-medium " STOP_PLUGIN "-low"

/* The words for a global stop, through the high tier unless `session` has a pipeline. */
Turn *say_stop_everything(Case *t, const char *session);
