/* The two shipped producer classes, driven from inside a real skill's handler, with no GUI service. */
#pragma once

#include "support/skill.h"

typedef struct {
    CaseInfo info;
    const char *interface; /* an expression that gives the GUIInterface of $skill */
} GuiProducer;

extern const GuiProducer gui_producers[2];
extern const GuiProducer gui_api_client[1]; /* it alone has tables and weather cards */

/* What one call sent. */
typedef struct {
    Scope *scope;
    const Frame *page;
    const json_t *values; /* the latest of each key, without __from */
} GuiOutput;

/* A handler of $skill, open in $session, in which `gui` is the producer of the case's row. */
Call *open_producer(Case *t);

/* In these, `call` is PY(gui.METHOD(...)). The first gives METHOD. */
const char *method_of(Case *t, const char *call);

/* The control that the call shows a page. */
GuiOutput produce_page(Case *t, Call *handler, const char *call);

/* For a call that is free to refuse. Gives a closed scope with all that it sent. */
Scope *try_producer(Case *t, Call *handler, const char *call);
