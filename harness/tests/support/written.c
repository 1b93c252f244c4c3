#include "tests/support/written.h"

#include "base/files.h"

#include <string.h>

static const json_t *no_names(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED void *stack)
{
    return NULL;
}

static const char *package_of(const char *sender)
{
    return g_str_equal(sender, "core") ? "the-core" : NULL;
}

static void echo(Stack *stack, const char *frame)
{
    transcript_append(stack->transcript, ENTRY_BUS, HARNESS_SENDER, frame, strlen(frame), NULL);
}

static unsigned share_probe(Stack *stack)
{
    return ++stack->probes;
}

static unsigned probe(Stack *stack, G_GNUC_UNUSED ServiceSet services)
{
    return share_probe(stack);
}

static ServiceSet silent(Stack *stack, ServiceSet services, G_GNUC_UNUSED unsigned number)
{
    return stack->hangs ? services : 0;
}

static double cpu_seconds(G_GNUC_UNUSED Stack *stack)
{
    return 0;
}

static double lateness(Stack *stack, double from, double to)
{
    return stack->machine_lateness * (to - from);
}

static const char *trouble(Stack *stack)
{
    return stack->trouble;
}

static void report_hang(Stack *stack, G_GNUC_UNUSED ServiceSet services)
{
    stack->trouble = "core stopped answering";
}

static void report_lost_link(Stack *stack)
{
    stack->trouble = "the link was lost";
}

static void ignore_value(G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED void *data)
{
}

int written_stack_new(void **state)
{
    Stack *stack = *state = g_new(Stack, 1);
    *stack = (Stack){.transcript = transcript_new(NULL), .home = g_mkdtemp(g_strdup("/tmp/written-XXXXXX"))};
    g_autofree char *socket_path = g_build_filename(stack->home, "puppets.sock", NULL);
    stack->calls = calls_new(socket_path, stack->transcript, ignore_value, NULL, NULL);
    assert_non_null(stack->calls);
    transcript_note(stack->transcript, ENTRY_LINK, "core", "opened", NULL, NULL);
    stack->judge =
        judge_new(&(Target){stack, stack->transcript, stack->calls, stack->home, .time_scale = 0.01,
                            .most_turns = 1, no_names, package_of, echo, probe, silent, share_probe,
                            cpu_seconds, lateness, trouble, report_hang, report_lost_link});
    return 0;
}

int written_stack_free(void **state)
{
    Stack *stack = *state;
    judge_free(stack->judge);
    calls_free(stack->calls);
    transcript_free(stack->transcript);
    tree_remove(stack->home);
    g_free(stack->home);
    g_free(stack);
    return 0;
}

Scope *ask(Case *t)
{
    Scope *scope = open_stimulus(t, "ask");
    let(t, "tag", text_value(t, scope->tag));
    send_frame(t,
               parse(t, J({"type": "ask", "data": {"who": "$session"}, "context": {"conform_tag": "$tag"}})));
    return scope;
}

const Frame *written(Case *t, EntryKind kind, const char *sender, const char *template)
{
    const char *raw = expand(t, template);
    return frame_of(t, transcript_append(t->transcript, kind, sender, raw, strlen(raw), NULL));
}

Attempt attempt_body(Stack *stack, void (*body)(Case *t))
{
    Suite suite = {.clause = "DEMO-1/1/demo", .file = "demo.c", .body = body};
    return judge_attempt(stack->judge, &(CasePlan){&suite, .info = {.needs = 1, .turns = 1}}, NULL);
}

void assert_attempt(Stack *stack, void (*body)(Case *t), AttemptEnd end, Status status, const char *text)
{
    Attempt attempt = attempt_body(stack, body);
    g_autoptr(Record) record = attempt.record;
    g_autofree char *outcome = record_outcome(record), *all = g_strjoin(": ", outcome, record->reason, NULL);
    if (attempt.end != end || record->status != status || !strstr(all, text))
        fail_msg("it ended as %d with: %s", attempt.end, all);
}
