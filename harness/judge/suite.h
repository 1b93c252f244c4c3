/* The one header of a suite; docs/writing-suites.md is its guide.
 *
 * Memory. Whatever these functions return belongs to the case, is never NULL, and lasts until the case ends.
 * Any of them may end the case by longjmp, so a suite allocates nothing itself.
 *
 * Text. Topics, selectors and JSON are templates (base/template.h). Each case has its own $nonce, and its own
 * value for any name that starts with $skill, $session, $peer or $id (these hold the nonce) or $word (an
 * invented word). `let` adds names, and the stack has some (stack/stack.h).
 *
 * Selectors. "[KIND] TOPIC[|TOPIC...] [from SERVICE] [PATTERN]". A topic may hold `*`. The pattern
 * (base/pattern.h) is matched with the whole frame: "ovos.intent.matched" J({"data": {"lang": "de-DE"}}).
 * With no KIND it selects bus frames, but never the harness's own or a legacy twin. The kinds:
 *   call PUPPET.METHOD   data holds the arguments          log SERVICE    data.line, data.level
 *   link opened|closed   a service's bus connection        link ended     a taken call's puppet hung up
 *   socket TOPIC         a frame from connect_socket       twin TOPIC     a legacy twin
 *   echo TOPIC           a frame of the harness's own, as the bus delivered it */
#pragma once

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

/* Notes the suite's line for findings. Lines of suites/support/ are passed over. */
Case *case_at(Case *t, const char *file, int line);
#define HERE(t) case_at(t, __FILE__, __LINE__)

typedef struct {
    bool missing; /* it never came; the rest is then empty */
    size_t seq;   /* its place in the transcript. Only frames of one kind and sender are surely in order */
    double at;    /* when it came, on the clock of `now` */
    const char *type, *sender, *raw;
    size_t size;
    bool strict;                         /* `raw` is JSON as RFC 8259 has it */
    const json_t *json, *data, *context; /* as bus/lenient.h reads it; NULL where absent */
} Frame;

/* ---- Values ---- */

const char *text(Case *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *expand(Case *t, const char *template);
json_t *parse(Case *t, const char *template);   /* the suite may change it */
json_t *copy(Case *t, const json_t *value);     /* likewise; NULL gives an empty object */
const char *dump(Case *t, const json_t *value); /* a template that gives this value; NULL gives "@absent" */
const char *merged(Case *t, const char *base, const char *changes); /* either may be NULL */
void drop_absent_members(json_t *object);                           /* those whose value is "@absent" */
void let(Case *t, const char *name, const json_t *value);
void let_text(Case *t, const char *name, const char *value);
bool first_time(Case *t, const char *what); /* true once in a case, for each text */
void *allocate(Case *t, size_t size);       /* zeroed */
double now(void);                           /* monotonic seconds */
double unix_time(void);

/* ---- Stimuli and scopes ---- */

/* The part of the transcript in which a check looks. A stimulus's scope holds what derives from it (the tag
 * in its context tells), and any later frame with no tag that holds the case's nonce, until the same topic is
 * sent again. For a case that runs alone, every frame counts as holding its nonce. */
typedef struct Scope Scope;

/* `data` and `context` may be NULL. The context gains a tag and a session whose id is $session; a member of
 * it or of its session whose value is "@absent" is left out. */
Scope *emit(Case *t, const char *topic, const char *data, const char *context);

/* MSG-1's derivations of a frame. What follows belongs to the scope that the frame is in. `changes` (may be
 * NULL) is merged into the context. */
void reply_to(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes);
void forward_from(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes);

/* Sends this text as it is, in which $tag is the new scope's tag, on a spare connection, since the bus may
 * drop the sender. The case must run alone. It returns when the bus has delivered the frame or dropped it.
 * `emit_bytes` replaces no names. */
Scope *emit_raw(Case *t, const char *template);
Scope *emit_bytes(Case *t, const char *bytes, size_t size, bool binary);

/* Hands this JSON, in which $tag is the new scope's tag, to one service as if the bus had delivered it: for a
 * frame that the bus would stop. The case must run alone. */
Scope *emit_past_bus(Case *t, ServiceSet service, const char *template);

Scope *watch(Case *t);       /* from now on: what holds any tag of this case, or no tag and its nonce */
Scope *watch_stack(Case *t); /* from now on: everything, other cases' frames too */
Scope *since_boot(Case *t);  /* the same, from the stack's start */
Scope *during_boot(Case *t); /* everything from the stack's start until its first case */
Scope *after(Case *t, const Scope *scope, const Frame *frame); /* the part that follows the frame */
void close_scope(Case *t, Scope *scope);                       /* nothing later belongs to it */
double opened_at(const Scope *scope);
/* A frame that `selector` selects shows that the stack is done: after it, waits in the scope give up sooner.
 */
Scope *ending_at(Case *t, Scope *scope, const char *selector);

/* An `emit` that takes up one of core's threads until a frame that `leaves` selects. It waits for its place
 * in the stack's budget of turns. After a frame that `ends` selects, waits in its scope give up sooner. */
Scope *emit_turn(Case *t, const char *topic, const char *data, const char *context, const char *leaves,
                 const char *ends);

/* ---- Looking, with no verdict ---- */

const Frame *look(Case *t, const Scope *scope,
                  const char *selector); /* waits for the first; may be missing */
const Frame *peek(Case *t, const Scope *scope, const char *selector);          /* the same, with no wait */
const Frame *const *frames(Case *t, const Scope *scope, const char *selector); /* so far; ends in NULL */
size_t count_frames(Case *t, const Scope *scope, const char *selector);        /* so far */
bool matches(Case *t, const json_t *value, const char *pattern);
#define EACH_FRAME(frame, list) \
    for (const Frame *const *frame##_at = (list), *frame; (frame = *frame##_at); frame##_at++)

/* ---- Time ---- */

/* A wait gives up after 2 s, but not while the stack is still using the CPU. This allows the case more. */
void allow_seconds(Case *t, double seconds);
void let_stack_react(Case *t); /* a probe behind all that was sent, and 50 ms */
void settle(Case *t);          /* a probe and the grace time: for a suite that then counts frames itself */
void let_time_pass(Case *t, double seconds); /* only where the clause is about time */

/* For what must reach the stack before one of its timers ends: sends a probe behind it, and voids the attempt
 * if the answer comes later than `seconds` after `since`. A void attempt is run again. */
void guard_timing(Case *t, double since, double seconds);

/* The same for a suite that sees that another case, or a race outside its clause, has got in its way. */
G_GNUC_NORETURN void void_attempt(Case *t, const char *reason);

/* For a part of a service that can hang while its probe is still answered. `diagnose` runs after the body,
 * even a blocked one, and makes no check. If it gives a reason, the attempt is void and the stack replaced.
 */
void guard_against_hang(Case *t, const char *(*diagnose)(Case *t));

/* ---- Controls: if one fails, the case ends as `blocked` ---- */

const Frame *given(Case *t, const char *label, const Scope *scope, const char *selector);
void given_match(Case *t, const char *label, const Frame *frame, const char *pattern);
void given_value(Case *t, const char *label, const json_t *value, const char *pattern);
void given_that(Case *t, const char *label, bool holds, const char *seen);

/* ---- Expectations: if one fails, it is a finding and the case goes on. Labels are unique in a case. ---- */

const Frame *expect(Case *t, const char *label, const Scope *scope, const char *selector); /* at least one */
void expect_match(Case *t, const char *label, const Frame *frame, const char *pattern);
void expect_value(Case *t, const char *label, const json_t *value, const char *pattern);
void expect_that(Case *t, const char *label, bool holds, const char *seen); /* `seen` is stable text */
void expect_order(Case *t, const char *label, const Frame *earlier, const Frame *later);
void expect_none_before(Case *t, const char *label, const Scope *scope, const char *selector,
                        const Frame *frame);

/* These are judged when the body has ended and the grace time has passed. Those that want frames wait for
 * them first, and give the first. */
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
Call *await_call(Case *t, const char *selector);
Call *expect_call(Case *t, const char *label, const char *selector);
Call *look_for_call(Case *t, const char *selector);
void reserve_calls(Case *t, const char *selector); /* they wait until taken, whatever the case waits for */
void always_answer(Case *t, const char *selector, const char *value); /* for those that no step takes */

/* Each returns once the puppet has done it. Values are expressions of harness/puppets/conform_puppet.py. */
void answer(Case *t, Call *call, const char *value);
void answer_by_raising(Case *t, Call *call, const char *message);
void dismiss(Case *t, Call *call); /* the neutral answer */

/* Evaluates inside an open call. The frame has data.value, or data.raised and data.text. `name` (may be NULL)
 * keeps the value for later expressions in that call. */
const Frame *evaluate(Case *t, Call *call, const char *name, const char *expression);
/* The same as a control: it must not raise. Gives the value. */
const json_t *invoke(Case *t, Call *call, const char *name, const char *expression);
/* The two halves of `evaluate`, for an expression that blocks or causes calls. */
void start_evaluating(Case *t, Call *call, const char *name, const char *expression);
const Frame *await_value(Case *t, Call *call);

/* The case's own open call in the skill host, for library calls and for making skills. It needs SKILLS. */
Call *host(Case *t);

/* ---- The stack ---- */

/* For a case that runs alone. `environment` (may be NULL) is JSON; starting does not wait. */
void kill_service(Case *t, ServiceSet service);
void start_service(Case *t, ServiceSet service, const char *environment);
void await_ready(Case *t); /* until every service that is running answers */

void write_file(Case *t, const char *path, const char *content); /* in place; only the path is a template */
const char *read_file(Case *t, const char *path);                /* NULL if it cannot be read */
const Frame *look_at_file(Case *t, const char *path); /* data.value is its text, data.json that parsed */
const char *read_own_file(Case *t, const char *path); /* one that a suite wrote, and so no evidence */
void zip_folder(Case *t, const char *folder, const char *archive); /* which appears whole, or not at all */

/* Whether the case runs for a plugin of `--subject`, in the place of the one that its row names. */
bool judges_subject(Case *t);

/* A value of the stack's mycroft.conf, such as "lang"; NULL if the harness and the user set none. */
const json_t *configured(Case *t, const char *path);

/* A websocket other than the bus. Its frames are "socket TOPIC from NAME". Connecting is a control. */
typedef struct Link Link;
Link *connect_socket(Case *t, const char *name, const char *port, const char *route);
void socket_send(Case *t, Link *socket, const char *json);

/* Finds something out once per stack, as a case of its own, and gives every case the answer. */
const char *once(Case *t, const char *question, const char *(*find_out)(Case *t));

/* Keeps the audit's faults off what a suite reads meanwhile: a set-up that other cases share. True if this
 * attempt is a rerun under faults. */
bool shield_from_audit(Case *t, bool shielded);

/* json_at and json_object_get, which also tell the audit that the suite looked at this field. */
json_t *consult(const json_t *value, const char *path);
json_t *consult_member(const json_t *object, const char *key);

/* ---- Ending ---- */

/* Runs after the verdict, last first. If it cannot finish, the stack is not trusted with a lone case again.
 */
void defer(Case *t, void (*undo)(Case *t, void *data), void *data);

void via_legacy(Case *t);
G_GNUC_NORETURN void absent(Case *t, const char *reason); /* the stack omits an optional feature */
G_GNUC_NORETURN void cannot_judge(Case *t, const char *format, ...) G_GNUC_PRINTF(2, 3);

#ifndef JUDGE_ITSELF
#define json_at consult
#define copy(t, value) copy(t, consult(value, ""))
#define json_object_get consult_member
#define json_text_at(value, path) json_string_value(consult(value, path))
#define given(t, ...) given(HERE(t), __VA_ARGS__)
#define given_match(t, ...) given_match(HERE(t), __VA_ARGS__)
#define given_value(t, ...) given_value(HERE(t), __VA_ARGS__)
#define given_that(t, ...) given_that(HERE(t), __VA_ARGS__)
#define expect(t, ...) expect(HERE(t), __VA_ARGS__)
#define expect_match(t, ...) expect_match(HERE(t), __VA_ARGS__)
#define expect_value(t, ...) expect_value(HERE(t), __VA_ARGS__)
#define expect_that(t, ...) expect_that(HERE(t), __VA_ARGS__)
#define expect_order(t, ...) expect_order(HERE(t), __VA_ARGS__)
#define expect_none_before(t, ...) expect_none_before(HERE(t), __VA_ARGS__)
#define expect_none(t, ...) expect_none(HERE(t), __VA_ARGS__)
#define expect_one(t, ...) expect_one(HERE(t), __VA_ARGS__)
#define expect_count(t, ...) expect_count(HERE(t), __VA_ARGS__)
#define expect_each(t, ...) expect_each(HERE(t), __VA_ARGS__)
#define expect_sequence(t, ...) expect_sequence(HERE(t), __VA_ARGS__)
#define await_call(t, ...) await_call(HERE(t), __VA_ARGS__)
#define expect_call(t, ...) expect_call(HERE(t), __VA_ARGS__)
#define invoke(t, ...) invoke(HERE(t), __VA_ARGS__)
#endif
