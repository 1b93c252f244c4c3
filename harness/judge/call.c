/* A case's side of puppet calls. */
#include "judge/reader.h"

#include <string.h>

typedef struct {
    Call call;
    const Entry *entry; /* NULL if the call never came */
    size_t cursor;      /* what the puppet reported before this has been read */
    bool answered, parked;
    const char *evaluating;
} TakenCall;

/* What becomes of the untaken calls that it selects. With no order, they wait. */
typedef struct {
    const Selector *selector;
    const char *order;
} CallRule;

static const char *order_new(Case *t, json_t *order)
{
    return case_own(t, json_exact_line(case_own_json(t, order)), g_free);
}

static void add_rule(Case *t, const char *selector, const char *order)
{
    CallRule *rule = allocate(t, sizeof *rule);
    *rule = (CallRule){selector_parse(t, selector, ENTRY_CALL), order};
    g_ptr_array_add(t->call_rules, rule);
    note_names_sent(t, order ?: "");
}

void reserve_calls(Case *t, const char *selector)
{
    add_rule(t, selector, NULL);
}

void always_answer(Case *t, const char *selector, const char *value)
{
    add_rule(t, selector, value ? python_order(t, value, true, NULL) : ORDER_DISMISS);
}

static const char *order_for(Case *t, const Entry *entry)
{
    if (t->awaited_call && selector_takes(t, t->awaited_call, entry))
        return NULL;
    for (guint i = t->call_rules->len; i-- > 0;) {
        const CallRule *rule = t->call_rules->pdata[i];
        if (selector_takes(t, rule->selector, entry))
            return rule->order;
    }
    return ORDER_DISMISS;
}

void calls_answer_untaken(Case *t, size_t before)
{
    Calls *calls = t->target->calls;
    g_autoptr(GPtrArray) waiting = calls_waiting(calls, t->token, false);
    for (guint i = 0; i < waiting->len; i++) {
        const Entry *call = waiting->pdata[i];
        const char *order = call->seq < before ? order_for(t, call) : NULL;
        if (order && calls_take(calls, call, false))
            calls_order(calls, call, order);
    }
}

static bool take_awaited(Case *t, void *data)
{
    TakenCall *taken = data;
    Calls *calls = t->target->calls;
    g_autoptr(GPtrArray) waiting = calls_waiting(calls, t->token, true);
    for (guint i = 0; i < waiting->len && !taken->entry; i++)
        if (selector_takes(t, t->awaited_call, waiting->pdata[i]) &&
            calls_take(calls, waiting->pdata[i], true))
            taken->entry = waiting->pdata[i];
    return taken->entry != NULL;
}

/* A parked call names no case. */
static bool may_be_awaited(const Case *t, const Entry *entry, G_GNUC_UNUSED const void *data)
{
    return selector_takes_envelope(t->awaited_call, entry) &&
           (entry->parked || entry_mentions(entry, t->token));
}

/* The turn that a call would come from: once that has ended, there is less to wait for. */
static const Scope *latest_stimulus(const Case *t)
{
    for (guint i = t->scopes->len; i-- > 0;)
        if (((const Scope *)t->scopes->pdata[i])->kind == SCOPE_STIMULUS)
            return t->scopes->pdata[i];
    return NULL;
}

static TakenCall *take_entry(Case *t, const Selector *selector)
{
    TakenCall *taken = allocate(t, sizeof *taken);
    t->awaited_call = selector;
    wait_patiently(t, &(Wait){take_awaited, taken, 1U << ENTRY_CALL, may_be_awaited, .any_entry = true},
                   latest_stimulus(t));
    t->awaited_call = NULL;
    taken->cursor = taken->entry ? taken->entry->seq : 0;
    taken->answered = !taken->entry;
    taken->parked = taken->entry && taken->entry->parked;
    if (taken->entry && !taken->parked)
        note_reaction(t, taken->entry->seq);
    g_ptr_array_add(t->calls, taken);
    return taken;
}

static Call *take_call(Case *t, const Selector *selector, const Check *check)
{
    TakenCall *taken = take_entry(t, selector);
    taken->call.frame = read_entry(t, (Query){.selector = selector, .check = check}, taken->entry);
    taken->call.args = taken->call.frame->data;
    if (taken->entry && taken->call.frame->missing) { /* the reader has hidden it */
        calls_order(t->target->calls, g_steal_pointer(&taken->entry), ORDER_DISMISS);
        taken->answered = true;
    }
    return &taken->call;
}

Call *await_call(Case *t, const char *selector)
{
    return take_call(t, selector_parse(t, selector, ENTRY_CALL), NULL);
}

static Call *check_call(Case *t, const char *label, const char *source)
{
    const Selector *selector = selector_parse(t, source, ENTRY_CALL);
    const Check *check =
        check_new(t, (Check){label ?: text(t, "%s is called", selector->topics[0]), .control = !label,
                             CLAIM_PRESENCE, selector->shown, latest_stimulus(t), selector});
    Call *call = take_call(t, selector, check);
    conclude(t, check, call->frame->missing ? "missing" : NULL, NULL);
    return call;
}

Call *given_call(Case *t, const char *selector)
{
    return check_call(t, NULL, selector);
}

Call *expect_call(Case *t, const char *label, const char *selector)
{
    return check_call(t, label, selector);
}

Call *take_desk(Case *t, const char *selector)
{
    if (!t->desk) {
        t->stack_rested = false;
        TakenCall *taken = take_entry(t, selector_parse(t, selector, ENTRY_CALL));
        taken->call.frame = frame_of(t, taken->entry);
        t->desk = &taken->call;
    }
    return t->desk->frame->missing ? NULL : t->desk;
}

typedef struct {
    TakenCall *call;
    bool only_its_end;
    const Entry *found;
} Listening;

static bool puppet_reported(Case *t, void *data)
{
    Listening *listening = data;
    TakenCall *call = listening->call;
    for (const Entry *entry; !listening->found && (entry = transcript_at(t->transcript, call->cursor));) {
        if (entry->cause == call->entry && (entry->kind == ENTRY_LINK || !listening->only_its_end))
            listening->found = entry;
        if (entry->cause == call->entry && entry->kind == ENTRY_LINK)
            break; /* its end stays to be read again */
        call->cursor++;
    }
    return listening->found != NULL;
}

static bool is_of_call(G_GNUC_UNUSED const Case *t, const Entry *entry, const void *listening)
{
    return entry->cause == ((const Listening *)listening)->call->entry;
}

static const Entry *await_report(Case *t, TakenCall *call, bool only_its_end)
{
    Listening listening = {call, only_its_end, NULL};
    t->stack_rested = false;
    /* The call that follows an answer is often the next one that the suite takes. */
    wait_patiently(t,
                   &(Wait){puppet_reported, &listening, 1U << ENTRY_VALUE | 1U << ENTRY_LINK, is_of_call,
                           .any_entry = true, .keep_calls = only_its_end},
                   NULL);
    return listening.found;
}

static void give_order(Case *t, TakenCall *call, const char *order, const char *shown)
{
    if (call->answered)
        cannot_judge(t, "%s has been answered already", call->entry->type);
    note_sent(t, text(t, "to %s: %s", call->entry->type, shown));
    note_unheard(t);
    t->unheard_is_order = true;
    calls_order(t->target->calls, call->entry, order);
}

static void end_call(Case *t, Call *call, const char *order, const char *shown)
{
    TakenCall *taken = (TakenCall *)call;
    if (!taken->entry)
        return;
    give_order(t, taken, order, shown);
    taken->answered = true;
    if (!await_report(t, taken, true))
        cannot_judge(t, "%s did not acknowledge its answer", taken->entry->type);
}

void answer(Case *t, Call *call, const char *value)
{
    const char *shown, *order = python_order(t, value, true, &shown);
    end_call(t, call, order, text(t, "return %s", shown));
}

void answer_by_raising(Case *t, Call *call, const char *message)
{
    const char *order = order_new(t, json_pack("{s:s}", "raise", expand(t, message)));
    end_call(t, call, order, text(t, "raise %s", expand(t, message)));
}

void dismiss(Case *t, Call *call)
{
    end_call(t, call, ORDER_DISMISS, "go on");
}

/* Stable text: the last statement, up to its first argument. */
static const char *name_of_source(Case *t, const char *code)
{
    const char *last = strrchr(code, ';') ? strrchr(code, ';') + 1 : code;
    g_autoptr(GRegex) values = g_regex_new("\\b_[0-9]+\\b", 0, 0, NULL);
    char *name = g_regex_replace_literal(values, last, (gssize)strcspn(last, "("), 0, "…", 0, NULL);
    return *g_strstrip(case_own(t, name, g_free)) ? name : "the expression";
}

void start_python(Case *t, Call *call, const char *source)
{
    TakenCall *taken = (TakenCall *)call;
    /* The orders of puppets are done in turn, but a frame may still be on its way to this one. */
    if (taken->parked && !t->unheard_is_order)
        await_reaction(t);
    const char *shown, *order = python_order(t, source, false, &shown);
    taken->evaluating =
        name_of_source(t, json_text_at(case_own_json(t, json_loads(order, JSON_ALLOW_NUL, NULL)), "python"));
    if (taken->entry)
        give_order(t, taken, order, shown);
}

const Frame *await_python(Case *t, Call *call)
{
    TakenCall *taken = (TakenCall *)call;
    const Entry *entry = taken->entry ? await_report(t, taken, false) : NULL;
    /* Were it taken for the stack's exception, it could pass a check. */
    if (entry && g_str_equal(entry->type, "broken"))
        cannot_judge(t, "the suite's Python is wrong: %s", json_text_at(frame_of(t, entry)->data, "text"));
    return read_entry(t, (Query){.name = taken->evaluating ?: "a value"},
                      entry && entry->kind == ENTRY_VALUE ? entry : NULL);
}

const Frame *try_python(Case *t, Call *call, const char *source)
{
    start_python(t, call, source);
    return await_python(t, call);
}

const json_t *run_python(Case *t, Call *call, const char *source)
{
    const Frame *outcome = try_python(t, call, source);
    const char *raised = json_text_at(outcome->data, "raised");
    const char *seen = outcome->missing ? "missing" : raised ? text(t, "raised %s", raised) : NULL;
    const char *label = text(t, "%s returns", ((TakenCall *)call)->evaluating);
    conclude(t, check_new(t, (Check){label, .control = true, .expected = "a value"}), seen, outcome);
    return json_at(outcome->data, "value");
}

bool calls_are_held(const Case *t)
{
    for (guint i = 0; i < t->calls->len; i++) {
        const TakenCall *call = t->calls->pdata[i];
        if (!call->answered && !call->parked)
            return true;
    }
    return false;
}

void calls_dismiss_all(Case *t)
{
    for (guint i = 0; i < t->calls->len; i++) {
        TakenCall *call = t->calls->pdata[i];
        if (!call->answered)
            calls_order(t->target->calls, call->entry, ORDER_DISMISS);
        call->answered = true;
    }
}
