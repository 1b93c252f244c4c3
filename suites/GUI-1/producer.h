/* The two shipped producer classes, driven from inside a real skill's handler, with no GUI service. */
#pragma once

#include "support/skill.h"

typedef struct {
    CaseInfo info;
    const char *interface; /* an expression that gives the GUIInterface of $skill */
} GuiProducer;

extern const GuiProducer gui_producers[2];
extern const GuiProducer gui_api_client[1]; /* it alone has tables and weather cards */

/* A helper of either class, with sample arguments, and the session data that the catalogue wants of them. */
typedef struct {
    const char *method, *args, *keys;
} GuiHelper;

/* What one call sent. */
typedef struct {
    Scope *scope;
    const Frame *page;
    const json_t *values; /* the latest of each key, without __from */
} GuiOutput;

/* A handler of $skill, open in $session, in which `gui` is the producer of the case's row. */
Call *open_producer(Case *t);

bool producer_has(Case *t, Call *handler, const char *method);

/* Calls a method, as a control. `args` may be NULL. */
void call_producer(Case *t, Call *handler, const char *method, const char *args);

/* The same for a method that must show a page. */
GuiOutput produce_page(Case *t, Call *handler, const char *method, const char *args);

/* Calls a method that is free to refuse, and gives a scope in which all that it sent has arrived. */
Scope *try_producer(Case *t, Call *handler, const char *method, const char *args);

/* Shows a page with each helper that this producer has, starting afresh each time. */
void with_each_helper(Case *t, void (*judge)(Case *t, const GuiHelper *helper, GuiOutput output));
