/* Which faults go into each attempt of an audited case, and what is learnt from it. */
#include "audit/private.h"

/* Attempts that went wrong before any fault had begun. */
#define MOST_MISHAPS 3

static void challenge_free(void *data)
{
    g_array_unref(((Challenge *)data)->alterations);
    g_free(data);
}

Audit *audit_new(void)
{
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){.reader = audit_hooks,
                     .challenges = g_ptr_array_new_with_free_func(challenge_free),
                     .computed = json_array(),
                     .absences = json_array(),
                     .topics = json_object(),
                     .looks = g_ptr_array_new()};
    return audit;
}

void audit_free(Audit *audit)
{
    g_clear_pointer(&audit->clean, record_free);
    json_decref(audit->computed);
    json_decref(audit->absences);
    json_decref(audit->topics);
    g_ptr_array_unref(audit->challenges);
    g_ptr_array_unref(audit->looks);
    g_free(audit);
}

static bool alter_other_fields(const Alteration *a, const Alteration *b)
{
    if (!a->edit || !b->edit)
        return false;
    json_auto_t *one = json_loads(a->edit, 0, NULL), *other = json_loads(b->edit, 0, NULL);
    EACH_ITEM (step, json_at(one, "path"))
        if (step_index < field_size(other, "path") &&
            !json_equal(step, json_array_get(json_at(other, "path"), step_index)))
            return true;
    return false;
}

static bool may_be_planted(const Audit *audit, const Challenge *challenge)
{
    const Alteration *own = next_alteration(challenge);
    EACH_OF (const Challenge, other, audit->challenges)
        if (own && other->planted &&
            (audit->one_by_one || other->label == challenge->label ||
             (next_alteration(other)->key == own->key && !alter_other_fields(own, next_alteration(other)))))
            return false;
    return own != NULL;
}

Reader *audit_begin_attempt(Audit *audit)
{
    audit->attempts++;
    audit->last_check = "";
    g_ptr_array_set_size(audit->looks, 0);
    if (audit->stage == STAGE_CLEAN) {
        g_ptr_array_set_size(audit->challenges, 0);
        json_array_clear(audit->computed);
        json_array_clear(audit->absences);
    }
    EACH_OF (Challenge, challenge, audit->challenges) {
        challenge->planted = challenge->landed = challenge->concluded = false;
        challenge->shown = NULL;
    }
    EACH_OF (Challenge, challenge, audit->challenges)
        challenge->planted = audit->stage == STAGE_FAULTED && may_be_planted(audit, challenge);
    return &audit->reader;
}

static void give_up_alteration(Challenge *challenge, const char *outcome)
{
    next_alteration(challenge)->outcome = intern(outcome);
    challenge->next++;
}

/* Only the record counts. False if the attempt did not settle whether the fault works. */
static bool weigh(Challenge *challenge, const Record *record)
{
    const Finding *finding = record_finding(record, challenge->label);
    if (!challenge->landed || !challenge->concluded ||
        (finding ? challenge->wants_frame && g_str_equal(finding->seen, "missing")
                 : record->findings->len > 0))
        return false;
    challenge->met = finding != NULL;
    if (!finding)
        give_up_alteration(challenge, "it held");
    return true;
}

static void learn_from_faults(Audit *audit, const Record *record)
{
    bool learnt = false;
    int landed = 0;
    Challenge *culprit = NULL;
    EACH_OF (Challenge, challenge, audit->challenges) {
        landed += challenge->landed;
        culprit = challenge->landed || (challenge->planted && !culprit) ? challenge : culprit;
        learnt |= challenge->planted && weigh(challenge, record);
    }
    audit->one_by_one = !learnt && landed > 1;
    audit->mishaps = learnt ? 0 : audit->mishaps + !landed;
    if (!culprit || learnt || audit->one_by_one || (!landed && audit->mishaps <= MOST_MISHAPS))
        return;
    g_autofree char *blocked =
        record->blocked_by ? g_strdup_printf("blocked by \"%s\"", record->blocked_by->label) : NULL;
    give_up_alteration(culprit, blocked ?: record->reason ?: landed ? "the frame was missed" : "there was nothing to change");
}

static json_t *alteration_shown(const Alteration *alteration)
{
    static const char *const verbs[] = {"drop", "duplicate", "delay", "alter", "inject"};
    json_auto_t *edit = alteration->edit ? json_loads(alteration->edit, 0, NULL) : NULL;
    g_autoptr(GString) path = g_string_new(NULL);
    EACH_ITEM (step, json_at(edit, "path")) {
        g_autofree char *index = json_line(step);
        g_string_append_printf(path, "%c%s", step_index ? '.' : ' ', json_string_value(step) ?: index);
    }
    return json_sprintf("%s%s %s%s%s", verbs[alteration->effect], path->str, alteration->shown,
                        alteration->outcome ? ": " : "", alteration->outcome ?: "");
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
                                  alteration_shown(&g_array_index(challenge->alterations, Alteration, i)));
        if (!challenge->met)
            json_object_set_new(item, "seen_to_fail", json_false());
    }
    return list;
}

static bool wants_more(const Audit *audit)
{
    bool more = audit->stage == STAGE_MUTED;
    EACH_OF (Challenge, challenge, audit->challenges)
        more |= next_alteration(challenge) != NULL;
    return more && record_passes(audit->clean);
}

Record *audit_advance(Audit *audit, Record *record, bool finished)
{
    g_autoptr(Record) rerun = audit->stage == STAGE_CLEAN ? NULL : record;
    if (audit->stage == STAGE_CLEAN)
        audit->clean = record;
    else if (audit->stage == STAGE_MUTED)
        audit->passes_muted = record_passes(rerun);
    else if (finished)
        learn_from_faults(audit, rerun);
    audit->stage = rerun ? STAGE_FAULTED : STAGE_MUTED;
    if (finished && wants_more(audit))
        return NULL;
    bool passes = record_passes(audit->clean);
    g_clear_pointer(&audit->clean->frames, json_decref);
    audit->clean->audit = json_pack(
        "{s:i, s:b, s:s*, s:o*, s:O*, s:O*, s:O}", "attempts", audit->attempts, "passes_muted",
        audit->passes_muted, "trouble", rerun && !finished ? rerun->reason ?: "the stack failed" : NULL,
        "expectations", passes ? expectations_of(audit) : NULL, "computed", passes ? audit->computed : NULL,
        "absences", passes ? audit->absences : NULL, "topics", audit->topics);
    return g_steal_pointer(&audit->clean);
}
