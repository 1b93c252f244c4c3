/* Which faults go into each attempt of an audited case, and what is learnt from it. */
#include "judge/trial.h"

/* Attempts that went wrong before any fault had begun. */
#define MOST_MISHAPS 3
#define MOST_PLACEBOS 2

struct Audit {
    TrialKind next;
    json_t *clean, *absences, *topics;
    GPtrArray *challenges;
    int attempts, attempts_recorded, mishaps;
    bool passes_muted, unfinished, judges_bus;
    bool one_by_one; /* the last attempt's faults got in each other's way */
    bool was_void;
    int placebos; /* reruns with no fault */
};

static void challenge_free(void *data)
{
    g_array_unref(((Challenge *)data)->ploys);
    g_free(data);
}

Audit *audit_new(void)
{
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){.absences = json_array(),
                     .topics = json_object(),
                     .challenges = g_ptr_array_new_with_free_func(challenge_free)};
    return audit;
}

void audit_free(Audit *audit)
{
    json_decref(audit->clean);
    json_decref(audit->absences);
    json_decref(audit->topics);
    g_ptr_array_unref(audit->challenges);
    g_free(audit);
}

static const Ploy *next_ploy(const Challenge *challenge)
{
    bool open = !challenge->met && challenge->next < challenge->ploys->len;
    return open ? &g_array_index(challenge->ploys, Ploy, challenge->next) : NULL;
}

/* It has failed under a fault, but for all that is known it fails in every rerun. */
static bool is_in_doubt(const Challenge *challenge)
{
    return challenge->met && challenge->computed && !challenge->held_again;
}

static bool has_doubts(const Audit *audit)
{
    EACH_OF (Challenge, challenge, audit->challenges)
        if (is_in_doubt(challenge))
            return true;
    return false;
}

static bool alter_other_fields(const Ploy *a, const Ploy *b)
{
    if (a->effect != EFFECT_ALTER || b->effect != EFFECT_ALTER)
        return false;
    json_auto_t *one = json_loads(a->edit, 0, NULL), *other = json_loads(b->edit, 0, NULL);
    EACH_ITEM (step, json_at(one, "path"))
        if (step_index < field_size(other, "path") &&
            !json_equal(step, json_array_get(json_at(other, "path"), step_index)))
            return true;
    return false;
}

static bool is_independent(const Trial *trial, const Challenge *challenge)
{
    const Ploy *ploy = next_ploy(challenge);
    EACH_OF (Planted, other, trial->planted) {
        bool same_reading = other->ploy->key == ploy->key &&
                            (other->ploy->ordinal == ploy->ordinal ||
                             (ploy->ordinal < other->ploy->ordinal ? ploy : other->ploy)->onwards);
        if (other->challenge->label == challenge->label || other->challenge->wants_solitude ||
            challenge->wants_solitude || (same_reading && !alter_other_fields(ploy, other->ploy)))
            return false;
    }
    return true;
}

static void plant(Case *t, Challenge *challenge)
{
    Planted *fault = allocate(t, sizeof *fault);
    *fault =
        (Planted){.challenge = challenge,
                  .ploy = next_ploy(challenge),
                  .bindings = case_list_new(t),
                  .shown = case_own(t, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref)};
    g_ptr_array_add(t->trial->planted, fault);
}

void trial_begin(Case *t, Audit *audit)
{
    if (!audit)
        return;
    t->trial = allocate(t, sizeof *t->trial);
    *t->trial = (Trial){.kind = audit->next,
                        .audit = audit,
                        .step = "",
                        .control = "",
                        .judges_bus = audit->judges_bus,
                        .readings = case_list_new(t),
                        .clues = case_list_new(t),
                        .planted = case_list_new(t),
                        .challenges = audit->challenges,
                        .absences = audit->absences,
                        .topics = audit->topics};
    clues_listen(t);
    if (audit->next == TRIAL_CLEAN) {
        g_ptr_array_set_size(audit->challenges, 0);
        json_array_clear(audit->absences);
    }
    EACH_OF (Challenge, challenge, audit->challenges)
        if (audit->next == TRIAL_FAULTED && next_ploy(challenge) && is_independent(t->trial, challenge) &&
            !(audit->one_by_one && t->trial->planted->len))
            plant(t, challenge);
}

bool trial_has_faults(const Case *t)
{
    return trial_of(t) && t->trial->kind != TRIAL_CLEAN;
}

void trial_note_control(Case *t, const Check *check, const Frame *frame)
{
    Trial *trial = trial_of(t);
    if (!trial)
        return;
    trial->controls++;
    trial->control = check->label;
    EACH_OF (Reading, reading, trial->readings)
        reading->controlled |= (check->selector && reading->selector == check->selector) ||
                               (frame && g_ptr_array_find(reading->frames, frame, NULL));
    if (trial->kind == TRIAL_CLEAN)
        topics_note_check(t, check);
}

static bool another_has_landed(const Trial *trial, const Planted *fault)
{
    EACH_OF (Planted, other, trial->planted)
        if (other != fault && other->landed)
            return true;
    return false;
}

/* An attempt under faults ends as soon as it has nothing more to show. */
void trial_note_expectation(Case *t, const Check *check, bool held)
{
    Trial *trial = trial_of(t);
    if (!trial)
        return;
    if (trial->kind == TRIAL_CLEAN)
        topics_note_check(t, check);
    if (trial->kind == TRIAL_CLEAN && held)
        challenges_add(t, check);
    trial->step = check->label;
    trial->control = "";
    trial->step_began = now();
    EACH_OF (Challenge, challenge, trial->challenges)
        challenge->held_again |=
            trial->kind == TRIAL_FAULTED && held && g_str_equal(challenge->label, check->label);
    bool done = trial->kind == TRIAL_FAULTED ? trial->planted->len || !has_doubts(trial->audit)
                                             : trial->kind == TRIAL_MUTED && !held;
    EACH_OF (Planted, fault, trial->planted) {
        if (g_str_equal(fault->challenge->label, check->label)) {
            fault->lifted = true;
            fault->had_company = another_has_landed(trial, fault);
        }
        done &= fault->lifted;
    }
    if (done)
        case_leave(t, "judged", NULL);
}

static bool record_passes(const json_t *record)
{
    return field_is(record, "status", "judged") && !field_size(record, "findings");
}

static void give_up_ploy(Challenge *challenge, const char *outcome)
{
    g_array_index(challenge->ploys, Ploy, challenge->next++).outcome = intern(outcome);
}

static const char *why_in_vain(Case *t, bool landed)
{
    const char *control = json_text_at(t->record, "blocked_by.label");
    if (control)
        return text(t, "blocked by \"%s\"", control);
    return json_text_at(t->record, "reason")
               ?: landed ? "the frame was missed"
                         : "there was nothing to change";
}

/* Only the record counts. False if the attempt did not settle whether the ploy works. */
static bool weigh(const Planted *fault, const json_t *record)
{
    Challenge *challenge = fault->challenge;
    const char *seen = NULL;
    EACH_ITEM (finding, json_at(record, "findings"))
        if (field_is(finding, "label", challenge->label))
            seen = field(finding, "seen");
    if (!fault->landed || !fault->lifted || (seen && challenge->wants_frame && g_str_equal(seen, "missing")))
        return false;
    /* After a finding the suite may have taken another path, so a last ploy gets a try of its own. */
    if (!seen && challenge->ploys->len <= 2 && field_size(record, "findings"))
        return false;
    /* A lifted fault counts as company too: the suite may still hold what it was shown. */
    if (seen && challenge->computed && fault->had_company) {
        challenge->wants_solitude = true;
        return true;
    }
    challenge->met = seen != NULL;
    if (!seen)
        give_up_ploy(challenge, "it held");
    return true;
}

static void learn_from_faults(Case *t, Audit *audit, const GPtrArray *planted)
{
    bool learnt = false;
    int landed = 0;
    Planted *culprit = planted->pdata[0];
    EACH_OF (Planted, fault, planted) {
        landed += fault->landed;
        culprit = fault->landed ? fault : culprit;
        learnt |= t->end == ATTEMPT_DONE && weigh(fault, t->record);
    }
    /* A fault changes only the case's view, so it cannot have caused a race in the stack. */
    if (t->met_a_race)
        return;
    /* Any other void attempt is run again too, but only once if a fault may be the cause. */
    audit->was_void = t->end == ATTEMPT_VOID && !(landed && audit->was_void);
    if (audit->was_void)
        return;
    t->end = ATTEMPT_DONE;
    audit->one_by_one = !learnt && landed > 1;
    if (learnt)
        audit->mishaps = 0;
    if (learnt || audit->one_by_one)
        return;
    /* A suite that polls may need fewer readings than it did the first time. */
    Ploy *ploy = (Ploy *)culprit->ploy;
    if (!landed && culprit->lifted && ploy->ordinal) {
        ploy->ordinal = 0;
        ploy->onwards = true;
    } else if (landed || culprit->lifted || audit->mishaps++ >= MOST_MISHAPS)
        give_up_ploy(culprit->challenge, why_in_vain(t, landed));
}

Trial *trial_lift(Case *t)
{
    if (t->trial && t->trial->kind == TRIAL_CLEAN)
        topics_note_entries(t);
    clues_listen(NULL);
    return g_steal_pointer(&t->trial);
}

static bool reads_only_echoes(const Trial *trial)
{
    EACH_OF (Reading, reading, trial->readings)
        if (!reading->selector || !reading->selector->echo)
            return false;
    return true;
}

void trial_end(Case *t, const Trial *trial)
{
    if (!trial)
        return;
    Audit *audit = trial->audit;
    audit->attempts++;
    if (trial->kind == TRIAL_CLEAN)
        audit->judges_bus = reads_only_echoes(trial);
    if (trial->kind == TRIAL_FAULTED && trial->planted->len)
        learn_from_faults(t, audit, trial->planted);
    else if (trial->kind == TRIAL_FAULTED)
        audit->placebos += t->end == ATTEMPT_DONE;
    if (trial->kind == TRIAL_MUTED && t->end == ATTEMPT_DONE) {
        audit->passes_muted = record_passes(t->record);
        audit->next = TRIAL_FAULTED;
    }
    audit->unfinished = trial->kind != TRIAL_CLEAN && t->end != ATTEMPT_DONE;
}

static json_t *ploy_shown(const Ploy *ploy)
{
    static const char *const verbs[] = {"drop",   "duplicate", "delay",   "hasten", "alter",
                                        "garble", "grow",      "corrupt", "inject"};
    json_auto_t *edit = ploy->edit ? json_loads(ploy->edit, 0, NULL) : NULL;
    g_autoptr(GString) path = g_string_new(NULL);
    EACH_ITEM (step, json_at(edit, "path")) {
        g_autofree char *index = json_line(step);
        g_string_append_printf(path, "%c%s", step_index ? '.' : ' ', json_string_value(step) ?: index);
    }
    return json_sprintf("%s%s %s%s%s", verbs[ploy->effect], path->str, ploy->shown, ploy->outcome ? ": " : "",
                        ploy->outcome ?: "");
}

/* An expectation was seen to fail if each of its challenges was met. */
static json_t *expectations_of(const Audit *audit)
{
    static const char *const claims[] = {"computed", "presence", "absence", "count",
                                         "pattern",  "each",     "order",   "sequence"};
    json_t *list = json_array(), *item = NULL;
    EACH_OF (Challenge, challenge, audit->challenges) {
        if (!field_is(item, "label", challenge->label)) {
            item = json_pack("{s:s, s:s, s:s, s:i, s:b, s:[], s:[]}", "label", challenge->label, "kind",
                             claims[challenge->claim], "file", challenge->file, "line", challenge->line,
                             "seen_to_fail", true, "failed_under", "survived");
            json_array_append_new(list, item);
        }
        for (guint i = 0; i < challenge->next + challenge->met; i++)
            json_array_append_new(json_at(item, i < challenge->next ? "survived" : "failed_under"),
                                  ploy_shown(&g_array_index(challenge->ploys, Ploy, i)));
        if (!challenge->met)
            json_object_set_new(item, "seen_to_fail", json_false());
    }
    return list;
}

static void withdraw_doubted(Audit *audit)
{
    EACH_OF (Challenge, challenge, audit->challenges) {
        if (is_in_doubt(challenge)) {
            challenge->met = false;
            give_up_ploy(challenge, "it held in no rerun, even with no fault");
        }
    }
}

/* With no ploy left, an attempt is a placebo: the same rerun, with nothing planted. */
static bool wants_more(const Audit *audit)
{
    bool more = audit->next == TRIAL_MUTED || (has_doubts(audit) && audit->placebos < MOST_PLACEBOS);
    EACH_OF (Challenge, challenge, audit->challenges)
        more |= next_ploy(challenge) != NULL;
    return more && !audit->unfinished && record_passes(audit->clean);
}

json_t *audit_advance(Audit *audit, json_t *record)
{
    json_auto_t *latest = record;
    audit->unfinished |= audit->clean && audit->attempts == audit->attempts_recorded;
    audit->attempts_recorded = audit->attempts;
    if (!audit->clean) {
        audit->clean = json_incref(latest);
        audit->next = TRIAL_MUTED;
        json_object_del(latest, "frames");
    }
    if (wants_more(audit))
        return NULL;
    withdraw_doubted(audit);
    bool passes = record_passes(audit->clean);
    json_object_set_new(audit->clean, "audit",
                        json_pack("{s:i, s:b, s:s*, s:o*, s:O*, s:O}", "attempts", audit->attempts,
                                  "passes_muted", audit->passes_muted, "trouble",
                                  audit->unfinished ? field(latest, "reason") : NULL, "expectations",
                                  passes ? expectations_of(audit) : NULL, "absences",
                                  passes ? audit->absences : NULL, "topics", audit->topics));
    return json_incref(audit->clean);
}
