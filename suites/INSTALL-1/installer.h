/* The five installers as cases, and requests to them. */
#pragma once

#include "INSTALL-1/sandbox.h"

typedef struct {
    CaseInfo info; /* named as its service */
    const char *service_name;
} Installer;

extern const Installer all_installers[5];
#define AT_EACH_INSTALLER .profile = &with_gate_open, CASES(all_installers)

#define EACH_VERB(verb)                                                  \
    for (const char *verb = "install", *verb##_next = "uninstall"; verb; \
         verb = verb##_next, verb##_next = NULL)

/* Sends ovos.pip.VERB from $peer. `packages` is JSON; it and `service_name` are left out if NULL. */
Scope *request_pip_of(Case *t, const char *verb, const char *packages, const char *service_name);

/* The same to the case's installer. */
Scope *request_pip(Case *t, const char *verb, const char *packages);

/* A selector for whatever the case's installer says on the topics of this spec. */
const char *pip_replies(Case *t);
