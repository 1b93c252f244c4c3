/* The table of services. Adding one takes an entry here, and its puppets. All of it is static data. */
#pragma once

#include "stack/profile.h"

typedef struct {
    const char *name;
    ServiceSet bit;
    const char *package; /* whose absence from the lock makes its cases `absent`, and who is blamed */
    const char *module;  /* started as `python -m MODULE` */
    /* Topics that are answered on TOPIC.response with a true `status` once it is ready. Releases differ, so
     * any of them will do. */
    const char *probes[3];
    Setup setup;
} Service;

/* Ends in NULL; the bus comes first. */
extern const Service *const service_table[];

/* NULL if there is none. */
const Service *service_named(const char *name);
const Service *service_of(ServiceSet bit);
