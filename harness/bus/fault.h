/* A fault that the taps plant in what services send, to see whether the suites notice:
 *
 *   drop TOPIC      duplicate TOPIC      delay SECONDS TOPIC      alter PATH=JSON TOPIC
 *
 * A topic may hold `*`, and be followed by "from SERVICE". Readiness probes are left alone. */
#pragma once

#include "base/json.h"

typedef struct Fault Fault;

Fault *fault_parse(const char *text, GError **error);
void fault_free(Fault *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fault, fault_free)

/* Borrowed, or NULL. */
const char *fault_service(const Fault *fault);

typedef struct {
    int copies;
    double delay;
    char *replacement; /* the caller's; NULL: the frame as it is */
} Tampering;

Tampering fault_apply(const Fault *fault, const char *service, const char *raw, size_t size);
