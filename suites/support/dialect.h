/* Where a stack still speaks a legacy topic, the clause that names the topic fails, and the clauses about
 * what lies behind it are judged through the legacy one. The dialect is found by trying, never by version. */
#pragma once

#include "support/suite.h"

#define ENTRY "ovos.utterance.handle"
#define SPEAK "ovos.utterance.speak"
#define MATCHED "ovos.intent.matched"
#define UNMATCHED "ovos.intent.unmatched"
#define CANCELLED "ovos.utterance.cancelled"
#define END_MARKER "ovos.utterance.handled"
#define HANDLER_START "ovos.intent.handler.start"
#define HANDLER_COMPLETE "ovos.intent.handler.complete"
#define HANDLER_ERROR "ovos.intent.handler.error"

/* The legacy name of a topic of the specs. A topic that has none is a mistake in the suite. */
const char *legacy_topic(Case *t, const char *topic);

/* "TOPIC|LEGACY", for a selector. An absence should cover both. */
const char *in_any_dialect(Case *t, const char *topic);

/* Waits for the topic in either dialect, and gives the name that the stack used, for the check that follows.
 * The legacy name marks the case `via legacy`. If neither comes, it gives the topic. */
const char *as_spoken(Case *t, const Scope *scope, const char *topic);

/* The topic on which this stack takes utterances; the legacy one marks the case. */
const char *entry_topic(Case *t);
