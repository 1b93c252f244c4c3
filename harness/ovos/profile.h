/* What a stack is made of: a set of services, and changes to their set-up. All of it is static data. */
#pragma once

#include "base/template.h"
#include "judge/registry.h"

enum {
    BUS = 1 << 0,
    CORE = 1 << 1,
    SKILLS = 1 << 2, /* the skill host */
    AUDIO = 1 << 3,
    LISTENER = 1 << 4,
    GUI = 1 << 5,
    MEDIA = 1 << 6,
    PHAL = 1 << 7,
    HIVEMIND = 1 << 8,
    SATELLITES = 1 << 9, /* two clients of HIVEMIND, which they need */
    LAUNCHER = 1 << 10,  /* ovos-skill-launcher, which runs only once a case starts it */
    DESKTOP = 1 << 12,   /* a private session D-Bus, and programs on it */
};

/* Those that `--skill-pins` runs from its lock. */
#define SKILL_SERVICES (SKILLS | LAUNCHER)

/* For a suite's `subjects`. The second is no plugin's: it stands for all the skills of a run together. */
#define SKILL_GROUPS "opm.skill ovos.plugin.skill"
#define FLEET_GROUP "conform.fleet"
#define PHAL_GROUPS "opm.phal ovos.plugin.phal"

typedef struct Stack Stack;

/* Each string is JSON, merged over what the services bring. It may use the stack's names (stack/stack.h). */
typedef struct {
    const char *config;  /* mycroft.conf */
    const char *puppets; /* entry points; see puppets/install.h */
    const char *files;   /* {path below $home: text, or a value to write as JSON} */
    const char *env;     /* {service: {NAME: value}} */
    /* The harness stands in for what is not there: {topic: {"type", "data", "unless": a service's name}}. */
    const char *answers;
    /* Runs when the files are written, before any service starts. */
    bool (*prepare)(Stack *stack, GError **error);
} Setup;

/* Each profile in use costs a boot, about 1 s of CPU: share them. */
struct Profile {
    const char *name;
    ServiceSet needs;
    const char *packages; /* as a suite's */
    const char *loads;    /* the slow pipeline plugins to load after all, parted by spaces */
    const char *denies;   /* the pipeline plugins to deny besides the slow ones, likewise */
    /* Services that may fail to start, or end, with no trouble: they run somebody's plugin. The boot does not
     * wait for them, no probe covers them, and their end is "link exited" with a `code`. */
    ServiceSet unwatched;
    bool unsplit;        /* its boot, or what its cases share, costs too much to repeat on a second stack */
    double boot_seconds; /* how much longer than others it takes to boot */
    double cost;         /* how many times an ordinary case each of its shared cases takes, if over 1 */
    /* Runs once on each stack, as a case of its own, before any other case's body. It gives any text. */
    const char *(*warm_up)(Case *t);
    Setup setup;
};

/* All that a case asks for, by its suite, its row and its profile. */
CaseInfo case_needs(const Suite *suite, size_t index);
