/* What this machine's kernel lets the harness do to confine other people's code. docs/sandbox.md has the
 * model. */
#pragma once

#include "base/json.h"

typedef struct {
    int network;  /* user and network namespaces can be made */
    int view;     /* so can a root that holds only what was granted, with its own processes in /proc */
    int landlock; /* its ABI; 0 if there is none, or one too old to stop `truncate` */
    int seccomp;
} Means;

enum {
    LANDLOCK_FILES = 3,
    LANDLOCK_PORTS = 4,
    LANDLOCK_SIGNALS = 6,
    LANDLOCK_SOCKETS = 9,
};

/* Tries each. With `confining` false, as under --no-sandbox, only `network` can be set. */
Means means_find(bool confining);

bool means_protect_files(Means means);

/* For results.json: {"protects": [...], "means": [...]} */
json_t *means_describe(Means means);

json_t *means_to_json(Means means);
bool means_from_json(json_t *json, Means *means);
