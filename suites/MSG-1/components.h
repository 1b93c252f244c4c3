/* MSG-1 binds whatever is on the bus, so its cases are the services. */
#pragma once

#include "support/carrier.h"

typedef struct {
    CaseInfo info;
    const char *service;
    const char *request, *answer; /* a request that needs no payload, and is answered by a reply */
    void (*work)(Case *t);        /* makes it emit what it usually does; may be NULL */
} Component;

/* Each service; the same, in cases that may give it work to do. */
extern const Component components[7], working_components[7];

/* The former, and the cases "bus" and "bridge", whose component is core. */
extern const Component components_and_relays[9];

/* The case's component, ready to answer its request. */
const Component *component(Case *t);

/* Sends the component's request; `context` is as `emit` takes it. */
Scope *send_request(Case *t, const char *context);

/* The selector of its answer. */
const char *its_answer(Case *t);

/* The control that the component answers a plain request. */
void given_it_answers(Case *t);

/* Expects that `fault` gives NULL for each frame that the component emits while booting, answering and
 * working.
 */
void expect_no_frame_has(Case *t, const char *label, const char *(*fault)(Case *t, const Frame *frame));
