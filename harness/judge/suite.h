/* What every suite is written in, whatever it judges. suites/support/suite.h adds what is OVOS's.
 * docs/suite-reference.md explains names, selectors and patterns, and lists these functions.
 *
 * Whatever they return belongs to the case, and lasts until the case ends. A frame that never came is
 * `missing`, not NULL; JSON that is not there is NULL. Any of them may end the case by longjmp, so a suite
 * allocates nothing itself. */
#pragma once

#include "bus/transcript.h"
#include "judge/filling.h"
#include "judge/registry.h"

/* SUITE("SPEC/SECTION/slug", .needs = CORE, ...) { body, which has `Case *t` }. The fields are CASE_NEEDS. */
#define SUITE(...) SUITE_NAMED(G_PASTE(suite_, __LINE__), __VA_ARGS__)
#define SUITE_NAMED(function, ...)                                                        \
    static void function(Case *t);                                                        \
    __attribute__((constructor)) static void G_PASTE(function, _register)(void)           \
    {                                                                                     \
        static const Suite suite = {                                                      \
            .file = __FILE__, .line = __LINE__, .body = function, .clause = __VA_ARGS__}; \
        suite_register(&suite);                                                           \
    }                                                                                     \
    static void function(Case *t)

/* Runs the suite once per row of an array of structs, each starting with a CaseInfo made by CASE. */
#define CASES(rows) .table = (rows), .table_rows = G_N_ELEMENTS(rows), .row_size = sizeof((rows)[0])
#define CASE(...)           \
    {                       \
        .name = __VA_ARGS__ \
    }
const void *case_row(Case *t);
int repeat_number(Case *t); /* under `--repeat`, from 0 */

/* Notes the suite's line for findings. Lines of suites/support/ are passed over. */
Case *case_at(Case *t, const char *file, int line);
#define HERE(t) case_at(t, __FILE__, __LINE__)

typedef struct {
    bool missing; /* it never came; the rest is then empty */
    size_t seq;   /* its place in the transcript. Only frames of one kind and sender are surely in order */
    double at;    /* when it came, on the clock of `now` */
    EntryKind kind;
    const char *type, *sender, *raw;
    size_t size;
    bool strict;                         /* `raw` is JSON as RFC 8259 has it */
    const json_t *json, *data, *context; /* as bus/lenient.h reads it; NULL where absent */
} Frame;

/* ---- Values ---- */

const char *text(Case *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *expand(Case *t, const char *template);
json_t *parse(Case *t, const char *template);   /* the suite may change it; NULL gives an empty object */
json_t *copy(Case *t, const json_t *value);     /* likewise */
const char *dump(Case *t, const json_t *value); /* a template that gives this value; NULL gives "@absent" */
const json_t *text_value(Case *t, const char *text); /* for `fill`, of a text that may hold a `$` */
const char *as_template(Case *t, const char *text);  /* one that expands to this text */
const char *merged(Case *t, const char *base, const char *changes); /* either may be NULL */
const char *nested(Case *t, const char *path, const char *literal); /* "a.b" gives {"a": {"b": literal}} */
void drop_absent_members(json_t *object);                           /* those whose value is "@absent" */
void let(Case *t, const char *name, const json_t *value); /* only in a file of suites, for its own literals */
bool names_another_case(Case *t, const char *text);
bool first_time(Case *t, const char *what); /* true once in a case, for each text */
json_t *notes(Case *t, const char *what);   /* a list that lasts for the case, one for each text */
void *allocate(Case *t, size_t size);       /* zeroed */
double now(void);                           /* monotonic seconds */
double unix_time(void);

/* ---- Scopes ---- */

/* The part of the transcript in which a check looks. A stimulus's scope holds what derives from it (the tag
 * in its context tells), and any later frame with no tag that holds the case's nonce, until the same topic is
 * sent again. For a case that runs alone, every frame counts as holding its nonce. */
typedef struct Scope Scope;

Scope *watch(Case *t);       /* from now on: what holds any tag of this case, or no tag and its nonce */
Scope *watch_stack(Case *t); /* from now on: everything, other cases' frames too */
Scope *since_boot(Case *t);  /* the same, from the stack's start */
Scope *during_boot(Case *t); /* everything from the stack's start until its first case */
Scope *after(Case *t, const Scope *scope, const Frame *frame); /* the part that follows the frame */
Scope *between(Case *t, double from, double to); /* everything that came then, by the clock of `now` */
void close_scope(Case *t, Scope *scope);         /* nothing later belongs to it */
const char *tag_of(const Scope *scope);          /* in the context of what derives from its stimulus */
double opened_at(const Scope *scope);
/* A frame that `selector` selects shows that the stack is done: after it, waits in the scope give up sooner.
 */
Scope *ending_at(Case *t, Scope *scope, const char *selector);

/* ---- Looking, with no verdict ---- */

const Frame *await_frame(Case *t, const Scope *scope,
                         const char *selector); /* waits for the first; may be missing */
const Frame *await_frame_for(Case *t, const Scope *scope, const char *selector,
                             double seconds);                                /* at most so long */
const Frame *first_frame(Case *t, const Scope *scope, const char *selector); /* the same, with no wait */
const Frame *const *all_frames(Case *t, const Scope *scope, const char *selector); /* so far; ends in NULL */
size_t count_frames(Case *t, const Scope *scope, const char *selector);            /* so far */
bool matches(Case *t, const json_t *value, const char *pattern);
#define EACH_FRAME(frame, list) \
    for (const Frame *const *frame##_at = (list), *frame; (frame = *frame##_at); frame##_at++)

/* ---- Time ---- */

/* A wait gives up after 2 s, but not while the stack is still using the CPU. This allows the case more. */
void allow_seconds(Case *t, double seconds);
/* The harness does this itself whenever nothing yet shows that the last message or order has landed, before
 * it sends a new message, opens or closes a scope, looks with no wait, or follows a message with Python in
 * the host. A reply, and an answer to a call, go at once, as a timer may be running. A suite needs it only
 * for what goes on after an event that it has seen. */
void let_stack_react(Case *t);  /* a probe behind all that was sent, and 50 ms */
void let_stack_finish(Case *t); /* a probe and the grace time: for a suite that then counts frames itself */
bool let_stack_rest(Case *t, double seconds); /* until it uses no CPU; false if it still does after so long */
void back_to_back(Case *t, bool on); /* while on, the harness adds no such wait: for a burst or a race */
void let_time_pass(Case *t, double seconds); /* only where the clause is about time */

/* For what must reach the stack before one of its timers ends: sends a probe behind it, which must be
 * answered within `seconds` of `since`. If the machine was too late for that, the attempt is void; if the
 * stack was, the case is blocked. */
void guard_timing(Case *t, double since, double seconds);

/* For a clause that itself sets a time. The attempt is void if only the machine's lateness makes this false.
 */
bool came_within(Case *t, double since, double at, double seconds);
double machine_lateness(Case *t, double from, double to);

/* For a suite that has proof that a known race has struck in the service `sender`. The case is run again. */
G_GNUC_NORETURN void void_attempt(Case *t, const Workaround *race, const char *sender, const char *reason);

/* `diagnose` runs after the body, even a blocked one, and makes no check. If it voids the attempt, the stack
 * is replaced. */
void diagnose_afterwards(Case *t, void (*diagnose)(Case *t));

/* ---- Controls: if one fails, the case ends as `blocked` ---- */

const Frame *given(Case *t, const char *label, const Scope *scope, const char *selector);
void given_match(Case *t, const char *label, const Frame *frame, const char *pattern);
void given_value(Case *t, const char *label, const json_t *value, const char *pattern);
void given_text(Case *t, const char *label, const char *seen, const char *expected);

/* ---- Expectations: if one fails, it is a finding and the case goes on. Labels are unique in a case. ---- */

const Frame *expect(Case *t, const char *label, const Scope *scope, const char *selector); /* at least one */
void expect_match(Case *t, const char *label, const Frame *frame, const char *pattern);
void expect_value(Case *t, const char *label, const json_t *value, const char *pattern);
/* For what no pattern can say. `seen` is stable text and `expected` a template; NULL is shown as "none". */
void expect_text(Case *t, const char *label, const char *seen, const char *expected);
/* These two take only frames whose order is sure. To show that a frame waits for a call, hold the call and
 * use the third, which sends a probe first. */
void expect_order(Case *t, const char *label, const Frame *earlier, const Frame *later);
void expect_none_before(Case *t, const char *label, const Scope *scope, const char *selector,
                        const Frame *frame);
void expect_none_yet(Case *t, const char *label, const Scope *scope, const char *selector);

/* These are judged when the body has ended, even early, and the grace time has passed. Those that want frames
 * wait for them first, and give the first. */
void expect_none(Case *t, const char *label, const Scope *scope, const char *selector);
const Frame *expect_one(Case *t, const char *label, const Scope *scope, const char *selector);
const Frame *expect_count(Case *t, const char *label, const Scope *scope, const char *selector, size_t count);
/* There is one at least, and each matches. */
void expect_each(Case *t, const char *label, const Scope *scope, const char *selector, const char *pattern);
/* The selected frames have exactly these topics, parted by spaces, in this order. */
void expect_sequence(Case *t, const char *label, const Scope *scope, const char *selector,
                     const char *topics);

/* ---- Puppets ---- */

/* A call of this case waits until the case takes it, or gets its neutral answer when the case waits for
 * something else. So await a call before any frame that could come after it, or reserve it. */
typedef struct {
    const Frame *frame;
    const json_t *args;
} Call;

/* The selectors here need no "call". The first is a control. Answering a call that is missing does nothing.
 */
Call *given_call(Case *t, const char *selector);
Call *expect_call(Case *t, const char *label, const char *selector);
Call *await_call(Case *t, const char *selector);
void reserve_calls(Case *t, const char *selector); /* they wait until taken, whatever the case waits for */
void always_answer(Case *t, const char *selector, const char *value); /* for those that no step takes */

/* Each returns once the puppet has done it. A value is J(...) or PY(...). */
void answer(Case *t, Call *call, const char *value);
void answer_by_raising(Case *t, Call *call, const char *message);
void dismiss(Case *t, Call *call); /* the neutral answer */

/* Runs PY(...) inside an open call, where it sees the call's arguments and what earlier source has assigned.
 * The first is a control, and gives the value of the last statement. The second gives a frame with
 * data.value, or data.raised and data.text. The others are its halves, for source that blocks or causes
 * calls. */
const json_t *run_python(Case *t, Call *call, const char *source);
const Frame *try_python(Case *t, Call *call, const char *source);
void start_python(Case *t, Call *call, const char *source);
const Frame *await_python(Case *t, Call *call);

/* ---- The stack ---- */

void await_ready(Case *t); /* until every service that is running answers */

void write_file(Case *t, const char *path, const char *content); /* in place; only the path is a template */
const char *read_file(Case *t, const char *path);                /* NULL if it cannot be read */
const Frame *file_as_frame(Case *t, const char *path); /* data.value is its text, data.json that parsed */
void zip_folder(Case *t, const char *folder, const char *archive); /* which appears whole, or not at all */

/* Finds something out once per stack, as a case of its own, and gives every case the answer. Whatever
 * ends that case early ends the one that asked. */
const char *once(Case *t, const char *question, const char *(*find_out)(Case *t));
const char *once_about(Case *t, const char *question, const char *(*find_out)(Case *t, const void *data),
                       const void *data);

/* ---- Ending ---- */

/* Runs after the verdict, last first. If it cannot finish, the stack is not trusted with a lone case again.
 */
void defer(Case *t, void (*undo)(Case *t, void *data), void *data);

void via_legacy(Case *t);
G_GNUC_NORETURN void absent(Case *t, const char *reason); /* the stack omits an optional feature */
/* Ends the case as absent if `--service` has put there something that hosts no puppets. To name a puppet's
 * call does that by itself. */
void needs_puppets(Case *t, ServiceSet services);
G_GNUC_NORETURN void cannot_judge(Case *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
