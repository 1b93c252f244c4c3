/* What makes an attempt's verdict worthless, whatever its checks found. */
#include "judge/case.h"

#include <string.h>

/* An answer that a puppet could not build was never given, whatever the case went on to see. */
void refuse_broken_answers(Case *t, G_GNUC_UNUSED void *data)
{
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++)
        if (entry->kind == ENTRY_VALUE && g_str_equal(entry->type, "broken") && entry_is_own(t, entry))
            cannot_judge(t, "%s could not build its answer: %s", entry->cause->type,
                         json_text_at(frame_of(t, entry)->data, "text"));
}

void refuse_lost_frames(Case *t, G_GNUC_UNUSED void *data)
{
    bool lost = false;
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++)
        lost |= entry->kind == ENTRY_LINK && g_str_equal(entry->sender, HARNESS_SENDER);
    if (t->end == ATTEMPT_INTERRUPTED || !lost)
        return;
    t->end = ATTEMPT_VOID;
    case_leave(t, "error", "the bus dropped the harness's connection, so frames may have been missed");
}

/* The bus client's filter for duplicates (ovos_spec_tools.messages, is_mirror) has no lock. When two of a
 * service's threads meet in it, one raises and its frame is never handled; the log does not say whose it was.
 */
void refuse_dropped_frames(Case *t, G_GNUC_UNUSED void *data)
{
    bool went_wrong =
        json_object_get(t->record, "blocked_by") || json_array_size(json_object_get(t->record, "findings"));
    if (!went_wrong || t->end == ATTEMPT_INTERRUPTED)
        return;
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->kind == ENTRY_LOG && strstr(entry->raw, ", in is_mirror")) {
            t->end = ATTEMPT_VOID;
            case_leave(t, "error",
                       text(t, "%s dropped a frame in a race between its threads", entry->sender));
        }
    }
}

/* Core's manifest, padatious and others walk their tables with no lock, so another case's registration can
 * break off a match or a dispatch. That fails a presence and passes an absence, whatever the clause. A case
 * that meets the race with no company has caused it, and keeps its verdict. */
void refuse_broken_walks(Case *t, G_GNUC_UNUSED void *data)
{
    const Entry *entry;
    for (size_t seq = t->first_seq;
         t->end != ATTEMPT_INTERRUPTED && (entry = transcript_at(t->transcript, seq)); seq++) {
        if ((entry->kind == ENTRY_LOG || entry->kind == ENTRY_VALUE) &&
            strstr(entry->raw, " during iteration")) {
            t->end = ATTEMPT_VOID;
            case_leave(t, "error", text(t, "a table of %s changed under one of its threads", entry->sender));
        }
    }
}

void guard_against_hang(Case *t, const char *(*diagnose)(Case *t))
{
    t->diagnose_hang = diagnose;
}

void refuse_hung_stack(Case *t, G_GNUC_UNUSED void *data)
{
    if (!t->diagnose_hang || t->stack_hangs || t->end == ATTEMPT_INTERRUPTED)
        return;
    t->stack_rested = false;
    const char *reason = t->diagnose_hang(t);
    if (!reason)
        return;
    t->stack_hangs = true;
    t->end = ATTEMPT_VOID;
    case_leave(t, "error", reason);
}
