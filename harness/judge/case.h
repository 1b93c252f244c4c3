/* What the files of judge/ share. */
#pragma once

#define JUDGE_ITSELF
#include "judge/court.h"
#include "judge/suite.h"

#include "base/clock.h"
#include "base/pattern.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>

#define GRACE_SECONDS 0.5
#define PATIENCE_SECONDS 2.0
#define NONCE_PREFIX "nq"
#define NONCE_LETTERS "bcdfghjkmpqrstvwxz"
#define NONCE_REGEX NONCE_PREFIX "[" NONCE_LETTERS "]{8}"

/* Core has six threads on two cores, and a poll's answers need free ones. Past four turns it picks wrong
 * winners, with no error. */
#define TURN_BUDGET 4

struct Court {
    Stack *stack;
    size_t boot_length; /* of the transcript */
    pthread_mutex_t lock;
    int begun, ended; /* attempts, counted atomically: they tell whether one had company */
    int turns_free;
    GQueue turn_queue;   /* of Case, first come first served */
    Link *spare;         /* for raw frames, which only lone cases send */
    GHashTable *answers; /* of `once`; a NULL answer is being found */
};

typedef struct {
    EntryKind kind;
    bool twin, echo;
    GStrv topics;
    const char *sender, *shown;
    const json_t *pattern;
} Selector;

typedef enum {
    SCOPE_STIMULUS,
    SCOPE_CASE,
    SCOPE_STACK,
} ScopeKind;

struct Scope {
    ScopeKind kind;
    size_t from, to, untagged_to;
    const Scope *whole; /* the scope that this is a part of, or NULL */
    double opened_at;
    const char *tag, *topic;
    const Selector *leaves, *ends;
    size_t left_cursor;
};

/* What a check asserts, which tells the audit how to contradict it. */
typedef enum {
    CLAIM_COMPUTED,
    CLAIM_PRESENCE,
    CLAIM_ABSENCE,
    CLAIM_COUNT,
    CLAIM_PATTERN,
    CLAIM_EACH,
    CLAIM_ORDER,
    CLAIM_SEQUENCE,
} Claim;

/* One control or expectation. */
typedef struct {
    const char *label, *file;
    int line;
    const char *expected;
    const Scope *scope;
    const Selector *selector;
    Claim claim;
    const Frame *frame; /* the one that is matched, or that must be the earlier */
    const json_t *value, *pattern;
} Check;

typedef struct Trial Trial;
typedef struct Reading Reading;

struct Case {
    Court *court;
    Stack *stack;
    Transcript *transcript;
    const Suite *suite;
    const void *row;
    CaseInfo info;
    char nonce[11];
    const char *token; /* what marks a call as this case's: the nonce, or "" when alone */
    size_t first_seq;
    double started, patience;

    jmp_buf *exit;
    AttemptEnd end;
    json_t *record;
    const char *file;
    int line;
    bool has_control, has_presence;
    GHashTable *labels;

    GArray *arena;
    json_t *names;
    GHashTable *frames; /* by entry */
    GPtrArray *scopes, *sent, *deferred_checks, *undos;
    bool stack_rested; /* nothing was sent since a wait gave up */

    bool stack_hangs, killed_a_service;
    bool met_a_race; /* its attempt is void for what the transcript shows, not for what its suite saw */
    const char *(*diagnose_hang)(Case *t);

    GPtrArray *turns_in_core;
    int turns_held;
    GPtrArray *calls, *call_rules;
    const Selector *awaited_call;
    Call *desk;

    Trial *trial; /* NULL unless the case is audited, and once its body has ended */
};

/* case.c */
void *case_own(Case *t, void *memory, GDestroyNotify destroy);
json_t *case_own_json(Case *t, json_t *value);
GPtrArray *case_list_new(Case *t);
G_GNUC_NORETURN void case_leave(Case *t, const char *status, const char *reason);
G_GNUC_NORETURN void case_fail_with(Case *t, GError *error);
double case_scaled(const Case *t, double seconds);

/* refusals.c. Each voids or spoils an attempt whose verdict cannot be trusted, and then does not return. */
void refuse_hung_stack(Case *t, void *data);
void refuse_lost_frames(Case *t, void *data);
void refuse_dropped_frames(Case *t, void *data);
void refuse_broken_walks(Case *t, void *data);
void refuse_broken_answers(Case *t, void *data);

/* names.c */
const json_t *parse_pattern(Case *t, const char *pattern);
const char *without_nonces(Case *t, const char *seen);

/* scope.c */
Scope *scope_open(Case *t, ScopeKind kind);
const Selector *selector_parse(Case *t, const char *source, EntryKind kind);
bool selector_takes_envelope(const Selector *selector, const Entry *entry); /* its pattern aside */
bool selector_takes(Case *t, const Selector *selector, const Entry *entry);
bool entry_is_own(const Case *t, const Entry *entry);
bool scope_holds(const Case *t, const Scope *scope, const Entry *entry);
const Frame *frame_of(Case *t, const Entry *entry); /* NULL gives a missing frame */
/* The next match from `*cursor` on, which moves past what was searched; NULL if there is none yet. */
const Entry *scope_next(Case *t, const Scope *scope, const Selector *selector, size_t *cursor);
/* The same, whatever an audit's faults have done. */
const Entry *scope_next_true(Case *t, const Scope *scope, const Selector *selector, size_t *cursor);
const Frame *const *scope_frames(Case *t, const Scope *scope, const Selector *selector);
const Frame *scope_await(Case *t, const Scope *scope, const Selector *selector, size_t count);

/* wait.c */
typedef bool Condition(Case *t, void *data);
typedef struct {
    Condition *holds; /* NULL: wait for the deadline */
    void *data;
    unsigned kinds; /* a bit for each kind of entry that may make it hold */
    /* Whether this one may; NULL: yes. It runs on another thread, while the case sleeps. */
    bool (*heeds)(const Case *t, const Entry *entry, const void *data);
    bool any_entry;  /* what it waits for need not hold the nonce */
    bool keep_calls; /* leave the case's calls unanswered meanwhile */
} Wait;
bool wait_until(Case *t, const Wait *wait, double deadline);
bool wait_patiently(Case *t, const Wait *wait, const Scope *scope);
void await_probe(Case *t);
void let_bus_forget_client(Case *t);

/* links.c */
void await_dropped_links(Case *t);
void refuse_dropped_links(Case *t, void *data);
bool service_left_the_bus(Case *t);                   /* of its own accord, during the case */
void blame_lasting_drops(Case *t, ServiceSet silent); /* ends the case if that is why a service is silent */

/* turns.c */
void turns_update(Case *t);
bool turns_heed(const Case *t, const Entry *entry);
void turns_await_leaving(Case *t);
void turns_give_up(Case *t);

/* stimulus.c */
void note_sent(Case *t, const char *what);

/* call.c */
void calls_answer_untaken(Case *t, size_t before); /* a place in the transcript */
bool calls_are_held(const Case *t);
void calls_dismiss_all(Case *t);

/* check.c */
Check *check_new(Case *t, const char *label, const char *expected, const Scope *scope,
                 const Selector *selector);
/* `seen` is NULL if it held. `frame` is the offending one, or NULL. A failed control does not return. */
void conclude_control(Case *t, const Check *check, const char *seen, const Frame *frame);
void conclude_expectation(Case *t, const Check *check, const char *seen, const Frame *frame);

/* expect.c */
void judge_deferred_checks(Case *t);

/* evidence.c */
json_t *finding_new(Case *t, const Check *check, const char *seen, const Frame *frame);
void attach_evidence(Case *t);

/* audit.c. These, and those that follow, do nothing for a case that is not audited. */
void trial_begin(Case *t, Audit *audit);
bool trial_has_faults(const Case *t);
void trial_note_control(Case *t, const Check *check, const Frame *frame);
void trial_note_expectation(Case *t, const Check *check, bool held); /* may end the case */
Trial *trial_lift(Case *t);                                          /* the case now sees the truth */
void trial_end(Case *t, const Trial *trial);

/* view.c. Each time that a suite looks at the evidence is a reading; it is NULL where there is no audit.
 * `name` says what is read if there is no selector, and else ties the reading to a label; it may be NULL. */
Reading *view_read(Case *t, const Scope *scope, const Selector *selector, const char *name);
const Frame *view_gave(Reading *reading, const Frame *frame);
const Frame *const *view_listed(Reading *reading, const Frame *const *list);
const Entry *view_report(Case *t, Reading *reading, const Entry *entry); /* of a puppet; either may be NULL */
/* Only under faults. The first brings them up to date, and gives the transcript's length for the second. */
size_t view_refresh(Case *t);
const Entry *view_next(Case *t, size_t from, size_t length, size_t *cursor);

/* clues.c */
void clues_note_match(Case *t, const json_t *value, const json_t *pattern);
