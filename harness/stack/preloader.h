/* One Python process for a whole run, which has imported the libraries that the services share and forks each
 * service; assets/conform_preloader.py is its other half. */
#pragma once

#include "base/template.h"
#include "sandbox/confined.h"

typedef struct Preloader Preloader;

/* Returns at once: requests wait until the libraries are loaded. `folder` receives its script, and must be
 * readable under `confined`: what it imports is as foreign as the services. */
Preloader *preloader_start(const char *python, const char *folder, const Confined *confined, GError **error);
void preloader_free(Preloader *preloader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preloader, preloader_free)

/* Borrowed. The socket for `preloader_fork`, which any number of processes may share. */
int preloader_socket(const Preloader *preloader);

/* After the last fork: whether it ended early, or a fork failed. */
bool preloader_gave_up(const Preloader *preloader);

/* The variables that Python reads as it starts, which are the same for the preloader and every service. */
#define PYTHON_START_VARIABLES \
    J({"LANG": "C.UTF-8", "TZ": "UTC", "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1", \
       "PYTHONNOUSERSITE": "1", "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"})

/* Whether these further variables (which may be NULL) still take effect after Python has started. */
bool preloader_can_set(const json_t *variables);

typedef struct {
    const char *module, *folder;
    const char *const *env;
    int out, ruleset; /* for both streams, and as in ProcessSpec; they stay the caller's */
    bool isolated;    /* it joins the caller's namespaces */
} ForkSpec;

/* Starts what `python -m MODULE` would. NULL if the preloader has ended or hangs. */
Process *preloader_fork(int socket, const ForkSpec *spec);
