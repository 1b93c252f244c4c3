/* What the GUI service displays. The spec has it told to adapters. A service that loads none tells the same
 * to clients of its own websocket, so rules that show there too are judged there, via legacy. */
#pragma once

#include "support/suite.h"

/* The adapter puppets screen-a and screen-b (harness/puppets/conform_gui.py). Its cases run alone. */
extern const Profile with_gui_adapters;
#define ON_A_DISPLAY .profile = &with_gui_adapters, .alone = true

typedef struct {
    bool adapters;
    Scope *seen; /* from the opening on */
} Display;

/* Either clears $skill and $skill2 at the end. The second is for what only an adapter can see: a control. */
Display open_display(Case *t);
Display given_adapters(Case *t);

/* Requests from a namespace. `fields` is merged over one SYSTEM_text page for 30 s; "@absent" leaves a
 * member out. `context` is as `emit` takes it. Either may be NULL. */
Scope *request_page(Case *t, const char *namespace, const char *fields, const char *context);
Scope *request_values(Case *t, const char *namespace, const char *values, const char *context);
Scope *request_clear(Case *t, const char *namespace, const char *context);

/* Selectors. */
const char *page_shown(Case *t, Display display, const char *namespace);
const char *namespace_removed(Case *t, Display display, const char *namespace);

/* The control that request_page has its effect. */
const Frame *given_shown(Case *t, Display display, const char *namespace, const char *fields,
                         const char *context);

/* The control that values of $skill arrive, which shows by their new "mark". Gives all its displayed data. */
const json_t *given_values_set(Case *t, Display display, const char *update);

/* Requests pages for $skill, and gives the name of the one that becomes active. */
const json_t *activated_page(Case *t, Display display, const char *fields);
