/* The process that judges one batch. It reads its job from a file, and writes a JSON line to its standard
 * output for each boot, {"booted": true}; for each finished case, {"case": NUMBER, "record": RECORD}; for
 * each stack, {"stack": STACK}; and last, if the whole run should end, {"hopeless": REASON}. Its standard
 * input is the socket of the preloader, if there is one, or under --debug the user's. */
#pragma once

#include "base/error.h"

#define WORKER_COMMAND "worker"

ExitCode worker_main(char **argv);
