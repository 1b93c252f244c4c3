/* One visit to the subject in its service: it is loaded, put to work and shut down, once for all rows. */
#pragma once

#include "subjects/plugin-kinds.h"

/* The account of the visit:
 *   site, code, place, class   as subjects/loading.h has them, and the class's name
 *   loading, working, closing  the stages that it came to, each {"facts", "exit", "stuck"}: what
 *                              conform_subject.py noted, the service's exit code, and where a call hangs
 *   ready, loaded              the service said so; and it has the plugin, with no fault
 *   said, no_work              what it was given to do, or why nothing
 *   at_once, threads           how a transformer took calls on many threads; what is left at the end */
const json_t *visit_account(Case *t);

/* The same, but the case is `absent` unless the plugin loaded. */
const json_t *loaded_plugin(Case *t);

/* ---- For a kind's `put_to_work` ---- */

struct Visit {
    const Kind *kind;
    json_t *account;
    const Scope *life; /* of the service */
    size_t stage_from; /* in the journal */
    Call *desk;
    const char *lasting; /* NULL, or a method whose calls may go on for now */
};

/* The facts of this stage so far. */
const json_t *stage_facts(Case *t, const Visit *visit);
bool service_has_ended(Case *t, const Visit *visit);

/* Whether a call of the method (NULL: any) begins soon. If so, it waits for the end of all calls. */
bool await_method(Case *t, Visit *visit, const char *method);
bool await_end_of_calls(Case *t, Visit *visit); /* false if one hangs, or the service ends */

/* Runs PY(...) in the service, where `instances` has the plugin. NULL if it raised or the service ended. */
const json_t *in_service(Case *t, Visit *visit, const char *source);
