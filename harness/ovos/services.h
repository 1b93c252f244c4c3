/* The table of services. Adding one takes an entry here, and its puppets. All of it is static data. */
#pragma once

#include "ovos/profile.h"

#define BUS_ROUTE "/core"

typedef struct {
    const char *name;
    ServiceSet bit;
    const char *package; /* whose absence from the lock makes its cases `absent`, and who is blamed */
    const char *module;  /* started as `python -m MODULE` */
    /* Topics that are answered on TOPIC.response with a true `status` once it is ready. Releases differ, so
     * any of them will do. A service with none is no part of the boot: a case starts it. */
    const char *probes[3];
    const char *calls;        /* globs for the calls of its puppets, parted by spaces; may be NULL */
    const char *errands[3];   /* a request that it can serve with no plugin, in each dialect */
    const char *companion[5]; /* a command to start before any service, which prints once it is ready */
    Setup setup;
} Service;

/* Ends in NULL; the bus comes first. */
extern const Service *const service_table[];

/* NULL if there is none. */
const Service *service_named(const char *name);
const char *service_package(const char *name);

/* Those whose puppets make this call, which may itself be a glob. */
ServiceSet services_calling(const char *call);

/* A new context for the probe with this number; and the topic among the service's that a frame answers, or
 * NULL.
 */
json_t *probe_context(unsigned number);
const char *probe_answered(const Service *service, const json_t *frame);
