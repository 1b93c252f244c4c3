/* For each service beside core, one request that it answers in any session, with no effect on other cases. */
#pragma once

#include "support/dialect.h"

/* One row per service for a table of cases; the arguments are the rest of each row. */
#define SERVICE_CASES(...)                                                                            \
    {CASE("audio", .needs = AUDIO), __VA_ARGS__}, {CASE("listener", .needs = LISTENER), __VA_ARGS__}, \
        {CASE("gui", .needs = GUI), __VA_ARGS__}, {CASE("media", .needs = MEDIA), __VA_ARGS__},       \
    {                                                                                                 \
        CASE("phal", .needs = PHAL, .packages = "ovos-phal-plugin-tools"), __VA_ARGS__                \
    }
#define SERVICE_CASE_COUNT 5

typedef struct {
    ServiceSet service;
    const char *name, *topic, *data;
    const char *answer; /* a selector */
} ServiceRequest;

/* The request for the case's row, or NULL if that is not one of SERVICE_CASES. */
const ServiceRequest *service_request(Case *t);

/* Sends it, with `context` as for `emit`, and waits for the answer, which may be missing. */
const Frame *service_answer(Case *t, const char *context);
