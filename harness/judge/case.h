/* The inside of a case: what the files of judge/ share, and what ovos/, stack/ and audit/ build on. */
#pragma once

#include "judge/judge.h"
#include "judge/suite.h"

#include "base/clock.h"
#include "base/pattern.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>

#define GRACE_SECONDS 0.5
#define REACTION_SECONDS 0.05
#define PATIENCE_SECONDS 2.0
#define NONCE_PREFIX "nq"
#define NONCE_LETTERS "bcdfghjkmpqrstvwxz"
#define WORD_REGEX "(?:[bdfgkmpvz][aeiou]){4}[bdfgkmpvz]" /* the stem of one that names.c invents */
#define NONCE_REGEX NONCE_PREFIX "[" NONCE_LETTERS "]{8}"
#define ID_REGEX NONCE_REGEX "(?:\\.(?:Skill|Session|Peer|Id_site))?" /* likewise, as far as its kind */

struct Judge {
    Target target;
    size_t boot_length;       /* of the transcript */
    _Atomic int begun, ended; /* attempts: they tell whether one had company */
    pthread_mutex_t lock;
    int turns_free;
    GQueue turn_queue;   /* of Case, first come first served */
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

typedef enum {
    CLAIM_COMPUTED, /* the suite worked it out */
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
    bool control;
    Claim claim;
    const char *expected;
    const Scope *scope;
    const Selector *selector;
    const Frame *frame; /* the one that is matched, or that must be the earlier */
    const json_t *pattern;
} Check;

struct Case {
    Judge *judge;
    const Target *target;
    Transcript *transcript;
    CasePlan plan;
    Reader *reader; /* NULL: it sees the truth */
    char nonce[NONCE_SIZE];
    const char *token; /* what marks a call as this case's: the nonce, or "" when alone */
    size_t first_seq;
    int ended_before;
    double started, patience;

    jmp_buf *exit;
    AttemptEnd end;
    Record *record;
    const char *file;
    int line;
    bool has_presence, spoiled;
    bool stopped_bus;         /* so the harness lost its connection by the case's own doing */
    bool for_author, pointed; /* see parts.h */

    GArray *arena;
    json_t *names, *invented, *names_sent, *names_sought;
    GHashTable *frames; /* by entry */
    GPtrArray *scopes, *sent, *deferred_checks, *undos;
    size_t unheard_from; /* 0, or the place of a stimulus to which no reaction has been seen */
    bool unheard_is_order;
    int back_to_back;  /* how many have turned it on */
    bool stack_rested; /* nothing was sent since a wait gave up */
    void (*diagnose)(Case *t);

    GPtrArray *open_turns;
    int turns_held;
    GPtrArray *calls, *call_rules;
    const Selector *awaited_call;
    Call *desk;
};

typedef struct {
    void (*run)(Case *t, void *data);
    void *data;
} Step;

/* case.c */
Case *case_new(Judge *judge, const CasePlan *plan);
void case_free(Case *t);
bool case_try(Case *t, Step step); /* false if the step ended the case */
bool case_tear_down(Case *t);      /* false if something may have been left behind */
void *case_own(Case *t, void *memory, GDestroyNotify destroy);
json_t *case_own_json(Case *t, json_t *value);
GPtrArray *case_list_new(Case *t);
G_GNUC_NORETURN void case_leave(Case *t, Status status, const char *reason);
G_GNUC_NORETURN void case_fail_with(Case *t, GError *error);
double case_scaled(const Case *t, double seconds);
bool case_has_company(const Case *t); /* or had */

/* review.c */
void review_attempt(Case *t, void *data);
void leave_if_troubled(Case *t);
G_GNUC_NORETURN void leave_void(Case *t, Voided cause);

/* values.c. `shown` (may be NULL) receives the source with its values in place. */
const char *python_order(Case *t, const char *source, bool ends_call, const char **shown);
const json_t *parse_pattern(Case *t, const char *pattern);

/* names.c */
TemplateLookup case_look_up;
bool name_is_invented(const char *name);
bool name_is_word(const char *name); /* invented, and with no nonce in its value */
bool holds_accented_name(const char *text);
const char *without_nonces(Case *t, const char *seen);
void note_names_sent(Case *t, const char *stimulus);
void note_names_sought(Case *t, const char *selector);
const char *name_sought_but_never_sent(Case *t); /* or NULL */

/* scope.c */
Scope *scope_open(Case *t, ScopeKind kind);
const Selector *selector_parse(Case *t, const char *source, EntryKind kind);
bool selector_takes_envelope(const Selector *selector, const Entry *entry); /* its pattern aside */
bool selector_takes(Case *t, const Selector *selector, const Entry *entry);
bool entry_is_own(const Case *t, const Entry *entry);
const Frame *frame_of(Case *t, const Entry *entry); /* NULL gives a missing frame */
/* The next match from `*cursor` on, which moves past what was searched; NULL if there is none yet. */
const Entry *scope_next(Case *t, const Scope *scope, const Selector *selector, size_t *cursor);
/* Waits for `count` frames, and reads the first. `check` may be NULL. */
const Frame *scope_await(Case *t, const Scope *scope, const Selector *selector, size_t count,
                         const Check *check);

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
void note_reaction(Case *t, size_t seq);
void await_reaction(Case *t); /* `let_stack_react`, if nothing yet shows that the last stimulus has landed */
void await_probe(Case *t, bool keep_calls);
void await_own_probe(Case *t); /* which waits behind no other, and keeps the calls */

/* budget.c. A turn is a stimulus that holds a thread of the stack's until a frame that `leaves` selects. */
void turns_await_place(Case *t);
void turns_add(Case *t, Scope *turn, const char *leaves);
void turns_update(Case *t);
bool turns_heed(const Case *t, const Entry *entry);
void turns_await_leaving(Case *t);
void turns_give_up(Case *t);

/* stimulus.c */
Scope *open_stimulus(Case *t, const char *topic);
void note_sent(Case *t, const char *what);
const char *note_frame_sent(Case *t, const json_t *frame); /* gives its text */
void send_frame(Case *t, const json_t *frame);
void note_unheard(Case *t);

/* call.c. A desk is a parked call that the case keeps through its teardown; NULL if none comes. */
Call *take_desk(Case *t, const char *selector);
void calls_answer_untaken(Case *t, size_t before); /* a place in the transcript */
bool calls_are_held(const Case *t);
void calls_dismiss_all(Case *t);

/* check.c. `seen` is NULL if it held. `frame` is the offending one, or NULL. A failed control does not
 * return.
 */
Check *check_new(Case *t, Check model);
void conclude(Case *t, const Check *check, const char *seen, const Frame *frame);

/* expect.c. In a case that was cut short nothing is known to hold, so only violations are recorded. */
void judge_deferred_checks(Case *t, bool cut_short);
bool deferred_checks_are_open(const Case *t); /* a frame that comes now could change one */

/* evidence.c */
Finding finding_new(Case *t, const Check *check, const char *seen, const Frame *frame);
void attach_evidence(Case *t);
