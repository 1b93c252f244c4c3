/* MSG-1 binds whatever is on the bus, so its cases are the services. */
#pragma once

#include "support/turn.h"

typedef struct {
    CaseInfo info;
    const char *service;
    const char *request, *answer; /* a request that needs no payload, and is answered by a reply */
    void (*work)(Case *t);        /* makes it emit what it usually does; may be NULL */
} Party;

/* Each service; the same, in cases that may give it work to do. */
extern const Party parties[7], working_parties[7];

/* The case's party, ready to answer its request. */
const Party *party(Case *t);

/* Sends the party's request; `context` is as `emit` takes it. */
Scope *request(Case *t, const char *context);

/* The selector of its answer. */
const char *its_answer(Case *t);

/* The control that the party answers a plain request. */
void given_party_answers(Case *t);

/* Expects that `fault` gives NULL for each frame that the party emits while booting, answering and working.
 */
void expect_no_frame_has(Case *t, const char *label, const char *(*fault)(Case *t, const Frame *frame));

/* An object's keys as stable text. */
const char *sorted_keys(Case *t, const json_t *object);
