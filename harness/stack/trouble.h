/* Why a stack can no longer be trusted. */
#pragma once

#include "ovos/services.h"

typedef enum {
    TROUBLE_DEATH,
    TROUBLE_HANG,
    TROUBLE_LEFT,       /* a service left the bus, and came back */
    TROUBLE_GONE,       /* a service left the bus for good */
    TROUBLE_LOST_LINK,  /* the bus dropped the harness */
    TROUBLE_FLOOD,      /* the transcript is full */
    TROUBLE_EXHAUSTION, /* the machine's fault, not the stack's */
} TroubleKind;

/* Its texts are static or interned, so a copy outlives the stack. */
typedef struct {
    TroubleKind kind;
    const Service *service; /* NULL for a flood */
    const char *seen;       /* short and stable: "core died" */
    const char *story;      /* in full, with the end of the service's log */
    /* What a case that causes it has broken; NULL if it is no finding. */
    const char *label, *expected;
} Trouble;
