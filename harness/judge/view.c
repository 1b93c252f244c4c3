/* An audited case's view of the evidence: the transcript, as its planted faults leave it. */
#include "judge/trial.h"

/* The harness's own means of reaching the skill host, and no evidence. */
#define DESK "host.desk"

/* Further than any frame of the same case. */
#define DELAY_PLACES 100000

/* A reading under a fault, and how far the true transcript has been searched for what it selects. */
typedef struct {
    const Reading *reading;
    size_t cursor;
    int found;
} Binding;

#define EACH_AT_WORK(fault, trial)                                                                 \
    for (Planted **fault##_at = (Planted **)(trial)->planted->pdata, *fault;                       \
         fault##_at && fault##_at < (Planted **)(trial)->planted->pdata + (trial)->planted->len && \
         (fault = *fault##_at);                                                                    \
         fault##_at++)                                                                             \
        if (!fault->lifted)

bool shield_from_audit(Case *t, bool shielded)
{
    if (t->trial)
        t->trial->shielded = shielded;
    return t->trial && t->trial->kind != TRIAL_CLEAN;
}

/* A later fault's change includes an earlier one's. */
static const Entry *as_shown(const Trial *trial, const Entry *entry)
{
    if (trial->kind == TRIAL_MUTED)
        return g_str_equal(entry->sender, HARNESS_SENDER) && !trial->judges_bus ? entry : NULL;
    const Entry *shown = entry;
    EACH_AT_WORK (fault, trial)
        if (g_hash_table_contains(fault->shown, entry))
            shown = g_hash_table_lookup(fault->shown, entry);
    return shown;
}

static void show_extra(Planted *fault, const Entry *extra, size_t at)
{
    fault->extra = extra;
    fault->extra_at = at;
}

/* It is shown behind all that has come so far, and counts as later than what is yet to come. Gives what stays
 * in its place. */
static const Entry *hold_back(Case *t, Planted *fault, Entry *delayed, const Scope *scope)
{
    size_t end = scope ? MIN(scope->to, delayed->tag ? SIZE_MAX : scope->untagged_to) : SIZE_MAX;
    delayed->seq = MIN(delayed->seq + DELAY_PLACES, end - 1);
    show_extra(fault, scope ? delayed : NULL, transcript_length(t->transcript));
    return scope ? NULL : delayed;
}

static void strike(Case *t, Planted *fault, const Entry *entry, const Scope *scope)
{
    const Ploy *ploy = fault->ploy;
    const Entry *shown = as_shown(t->trial, entry);
    if (!shown)
        return;
    if (ploy->effect == EFFECT_DUPLICATE)
        show_extra(fault, shown, entry->seq + 1);
    else
        shown = ploy->effect == EFFECT_DROP ? NULL : forge_altered(t, shown, ploy);
    if (ploy->effect == EFFECT_DELAY && ploy->nth != EVERY)
        shown = hold_back(t, fault, (Entry *)shown, scope);
    else if (ploy->effect == EFFECT_DELAY && fault->challenge->claim == CLAIM_ORDER)
        shown = hold_back(t, fault, (Entry *)shown, NULL);
    g_hash_table_insert(fault->shown, (void *)entry, (void *)shown);
    fault->landed = true;
}

size_t view_refresh(Case *t)
{
    size_t length = transcript_length(t->transcript);
    EACH_AT_WORK (fault, t->trial) {
        for (guint i = 0; fault->ploy->effect != EFFECT_INJECT && i < fault->bindings->len; i++) {
            Binding *binding = fault->bindings->pdata[i];
            const Scope *scope = binding->reading->scope;
            const Entry *entry;
            while (scope && (entry = scope_next_true(t, scope, binding->reading->selector, &binding->cursor)))
                if (binding->found++ == fault->ploy->nth || fault->ploy->nth == EVERY)
                    strike(t, fault, entry, scope);
        }
    }
    return length;
}

/* The cursor counts two places to an entry: that of an extra one, then its own. */
const Entry *view_next(Case *t, size_t from, size_t length, size_t *cursor)
{
    for (*cursor = MAX(*cursor, 2 * from); *cursor <= 2 * length;) {
        size_t place = (*cursor)++;
        const Entry *entry = place % 2 ? as_shown(t->trial, transcript_at(t->transcript, place / 2)) : NULL;
        EACH_AT_WORK (fault, t->trial)
            if (fault->extra && 2 * fault->extra_at == place)
                entry = fault->extra;
        if (entry)
            return entry;
    }
    return NULL;
}

static void bind_faults(Case *t, const Reading *reading)
{
    EACH_AT_WORK (fault, t->trial) {
        const Ploy *ploy = fault->ploy;
        const Binding *first = fault->bindings->len ? fault->bindings->pdata[0] : NULL;
        bool begins = ploy->key == reading->key && ploy->ordinal == reading->ordinal;
        if (!begins && !(ploy->onwards && first && first->reading->shown == reading->shown))
            continue;
        Binding *binding = allocate(t, sizeof *binding);
        binding->reading = reading;
        g_ptr_array_add(fault->bindings, binding);
        if (ploy->effect == EFFECT_INJECT && reading->scope) {
            show_extra(fault, forge_selected(t, reading, fault->ploy), reading->scope->from);
            fault->landed |= fault->extra != NULL;
        }
    }
}

/* A suite that polls makes one reading, however often it looks. */
static Reading *begin_reading(Case *t, Reading model)
{
    Trial *trial = t->trial;
    for (guint i = 0; i < trial->readings->len; i++) {
        Reading *earlier = trial->readings->pdata[i];
        if (earlier->key != model.key)
            continue;
        if (model.scope && model.selector && earlier->scope == model.scope &&
            earlier->controls_before == trial->controls &&
            g_str_equal(earlier->selector->shown, model.selector->shown))
            return earlier;
        model.ordinal++;
    }
    EACH_OF (Reading, earlier, trial->readings) {
        earlier->repeated |= earlier->shown == model.shown;
        if (!model.first && earlier->shown == model.shown && earlier->step == trial->step)
            model.first = earlier;
    }
    model.step = trial->step;
    Reading *reading = allocate(t, sizeof *reading);
    *reading = model;
    reading->controls_before = trial->controls;
    reading->frames = case_list_new(t);
    g_ptr_array_add(trial->readings, reading);
    bind_faults(t, reading);
    return reading;
}

Reading *view_read(Case *t, const Scope *scope, const Selector *selector, const char *name)
{
    if (!trial_of(t) || (selector && g_str_equal(selector->topics[0], DESK)))
        return NULL;
    g_autofree char *topics = selector ? g_strjoinv("|", selector->topics) : NULL;
    const char *what = selector ? text(t, "%s %s", entry_kind_name(selector->kind), topics) : name;
    const char *step = selector && name ? text(t, "for %s", without_nonces(t, name))
                                        : text(t, "%s\n%s", t->trial->step, t->trial->control);
    const char *shown = intern(without_nonces(t, what));
    int age = !scope ? 0 : name || scope->opened_at < t->trial->step_began ? 2 : 1;
    const char *key = intern(text(t, "%s\n%s\n%d", step, shown, age));
    Reading *reading =
        begin_reading(t, (Reading){.key = key, .shown = shown, .scope = scope, .selector = selector});
    if (t->trial->kind == TRIAL_CLEAN)
        clues_note_reading(t, reading);
    return reading;
}

const Frame *view_gave(Reading *reading, const Frame *frame)
{
    if (reading && !frame->missing && !reading->frames->len)
        g_ptr_array_add(reading->frames, (void *)frame);
    return frame;
}

const Frame *const *view_listed(Reading *reading, const Frame *const *list)
{
    if (!reading)
        return list;
    reading->listed = true;
    g_ptr_array_set_size(reading->frames, 0);
    EACH_FRAME (frame, list)
        g_ptr_array_add(reading->frames, (void *)frame);
    return list;
}

const Entry *view_report(Case *t, Reading *reading, const Entry *entry)
{
    if (!reading)
        return entry;
    const Entry *injected = NULL;
    EACH_AT_WORK (fault, t->trial) {
        GPtrArray *bindings = fault->bindings;
        if (!bindings->len || ((Binding *)bindings->pdata[bindings->len - 1])->reading != reading)
            continue;
        if (entry && fault->ploy->effect != EFFECT_INJECT)
            strike(t, fault, entry, NULL);
        else if (!entry && fault->ploy->effect == EFFECT_INJECT)
            fault->landed |= (injected = forge_selected(t, reading, fault->ploy)) != NULL;
    }
    entry = entry ? as_shown(t->trial, entry) : injected;
    if (entry && reading->selector && !selector_takes(t, reading->selector, entry))
        return NULL;
    view_gave(reading, frame_of(t, entry));
    return entry;
}
