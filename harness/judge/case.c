/* A case's memory, the ways in which it ends, and its teardown. */
#include "judge/case.h"

#include <string.h>

typedef struct {
    void *memory;
    GDestroyNotify destroy;
} Owned;

void *case_own(Case *t, void *memory, GDestroyNotify destroy)
{
    Owned owned = {memory, destroy};
    if (memory)
        g_array_append_val(t->arena, owned);
    return memory;
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *case_own_json(Case *t, json_t *value)
{
    return case_own(t, value, release_json);
}

void *allocate(Case *t, size_t size)
{
    return case_own(t, g_malloc0(size), g_free);
}

GPtrArray *case_list_new(Case *t)
{
    return case_own(t, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

Record *record_for_case(const Suite *suite, size_t index)
{
    return record_new(suite->clause, suite_case_name(suite, index), suite->file, suite->line);
}

Case *case_new(Judge *judge, const CasePlan *plan)
{
    Case *t = g_new(Case, 1);
    *t = (Case){.judge = judge,
                .target = &judge->target,
                .transcript = judge->target.transcript,
                .plan = *plan,
                .record = record_for_case(plan->suite, plan->index),
                .nonce = NONCE_PREFIX,
                .started = clock_now(),
                .patience = PATIENCE_SECONDS,
                .file = plan->suite->file,
                .line = plan->suite->line,
                .arena = g_array_new(false, false, sizeof(Owned))};
    for (size_t i = strlen(t->nonce); i < sizeof t->nonce - 1; i++)
        t->nonce[i] = NONCE_LETTERS[g_random_int_range(0, sizeof NONCE_LETTERS - 1)];
    t->token = t->plan.info.alone ? "" : t->nonce;
    t->first_seq = transcript_length(t->transcript);
    t->names = case_own_json(t, json_pack("{s:s}", "nonce", t->nonce));
    t->invented = copy(t, NULL);
    t->names_sent = copy(t, NULL);
    t->names_sought = copy(t, NULL);
    t->frames = case_own(t, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    GPtrArray **lists[] = {&t->scopes,     &t->sent,  &t->deferred_checks, &t->undos,
                           &t->open_turns, &t->calls, &t->call_rules};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = case_list_new(t);
    calls_attend(t->target->calls, t->token);
    return t;
}

void case_free(Case *t)
{
    calls_dismiss_all(t);
    calls_leave(t->target->calls, t->token);
    turns_give_up(t);
    for (guint i = t->arena->len; i-- > 0;)
        g_array_index(t->arena, Owned, i).destroy(g_array_index(t->arena, Owned, i).memory);
    g_array_unref(t->arena);
    record_free(t->record);
    g_free(t);
}

bool case_try(Case *t, Step step)
{
    jmp_buf exit;
    t->exit = &exit;
    if (setjmp(exit) != 0)
        return false;
    step.run(t, step.data);
    return true;
}

void case_leave(Case *t, Status status, const char *reason)
{
    record_end(t->record, status, reason);
    longjmp(*t->exit, 1);
}

void cannot_judge(Case *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = case_own(t, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    case_leave(t, STATUS_ERROR, text(t, "%s (near %s:%d)", reason, t->file, t->line));
}

void case_fail_with(Case *t, GError *error)
{
    case_own(t, error, (GDestroyNotify)g_error_free);
    cannot_judge(t, "%s", error->message);
}

void absent(Case *t, const char *reason)
{
    if (!t->record->controls->len)
        cannot_judge(t, "a feature was called absent with no control");
    case_leave(t, STATUS_ABSENT, reason);
}

void needs_puppets(Case *t, ServiceSet services)
{
    const Target *target = t->target;
    const char *service = target->without_puppets ? target->without_puppets(target->stack, services) : NULL;
    if (!service)
        return;
    target->given_sign_of_life(t, service);
    case_leave(t, STATUS_ABSENT,
               text(t, "it needs the harness's Python puppets in %s, whose replacement hosts none", service));
}

static void let_turns_leave(Case *t, G_GNUC_UNUSED void *data)
{
    turns_await_leaving(t);
}

static void await_last_reaction(Case *t, G_GNUC_UNUSED void *data)
{
    if (!t->unheard_is_order)
        await_reaction(t);
}

bool case_tear_down(Case *t)
{
    g_ptr_array_set_size(t->call_rules, 0);
    t->awaited_call = NULL;
    t->stack_rested = false;
    t->back_to_back = 0;
    t->unheard_from = 0;
    Call *desk = t->desk;
    g_ptr_array_remove(t->calls, desk);
    calls_dismiss_all(t);
    if (desk)
        g_ptr_array_add(t->calls, desk);

    if (t->spoiled || t->end == ATTEMPT_INTERRUPTED)
        return false;
    bool clean = case_try(t, (Step){let_turns_leave, NULL});
    while (t->undos->len)
        clean &= case_try(t, *(Step *)g_ptr_array_steal_index(t->undos, t->undos->len - 1));
    /* What a lone case has put back must be back when the next begins. */
    return clean && (!t->plan.info.alone || case_try(t, (Step){await_last_reaction, NULL}));
}

void defer(Case *t, void (*undo)(Case *t, void *data), void *data)
{
    Step *step = allocate(t, sizeof *step);
    *step = (Step){undo, data};
    g_ptr_array_add(t->undos, step);
}

const void *case_row(Case *t)
{
    return suite_case_row(t->plan.suite, t->plan.index);
}

int repeat_number(Case *t)
{
    return t->plan.repeat;
}

bool case_has_company(const Case *t)
{
    return t->judge->begun - t->ended_before > 1;
}

Case *case_at(Case *t, const char *file, int line)
{
    if (!t->pointed && !g_str_has_prefix(file, "suites/support/")) {
        t->file = file;
        t->line = line;
    }
    return t;
}

void via_legacy(Case *t)
{
    t->record->legacy = true;
}

double case_scaled(const Case *t, double seconds)
{
    return seconds * t->target->time_scale;
}
