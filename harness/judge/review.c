/* What makes an attempt's verdict worthless, whether it passed or failed. docs/running.md has the rule. */
#include "judge/case.h"

void leave_if_troubled(Case *t)
{
    const char *trouble = t->target->trouble(t->target->stack);
    if (!trouble)
        return;
    t->end = ATTEMPT_INTERRUPTED;
    case_leave(t, STATUS_ERROR, trouble);
}

void leave_void(Case *t, Voided cause)
{
    t->end = ATTEMPT_VOID;
    record_add_voided(t->record, cause);
    case_leave(t, STATUS_ERROR, cause.reason);
}

void void_attempt(Case *t, const Workaround *race, const char *sender, const char *reason)
{
    leave_void(t, (Voided){reason, sender, race->gap, .seq = (json_int_t)transcript_length(t->transcript)});
}

void diagnose_afterwards(Case *t, void (*diagnose)(Case *t))
{
    t->diagnose = diagnose;
}

void review_attempt(Case *t, G_GNUC_UNUSED void *data)
{
    leave_if_troubled(t);
    if (t->end == ATTEMPT_VOID)
        return;
    const Entry *race = NULL, *lost_link = NULL, *broken = NULL, *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->kind == ENTRY_RACE)
            race = race ?: entry;
        else if (entry->kind == ENTRY_LINK && g_str_equal(entry->sender, HARNESS_SENDER))
            lost_link = entry;
        else if (entry->kind == ENTRY_VALUE && g_str_equal(entry->type, "broken") && entry_is_own(t, entry))
            broken = entry;
    }
    /* Nothing says whose frame the race lost, so it voids every attempt in flight. */
    if (race)
        leave_void(t, (Voided){text(t, "a known race struck in %s", race->sender), race->sender, race->type,
                               case_own(t, record_outcome(t->record), g_free), .seq = (json_int_t)race->seq});
    if (lost_link && !t->stopped_bus) {
        t->target->report_lost_link(t->target->stack);
        await_probe(t, true);
    }
    /* An answer that a puppet could not build was never given, whatever the case went on to see. */
    if (broken)
        cannot_judge(t, "%s could not build its answer: %s", broken->cause->type,
                     json_text_at(frame_of(t, broken)->data, "text"));
}
