#include "judge/parts.h"

#include "judge/case.h"
#include "matrix/fields.h"

#define MOST_SAID 6

static Record *record_of(Case *t, const char *name)
{
    if (!name)
        return t->record;
    EACH_OF (Record, part, t->record->parts)
        if (g_str_equal(part->name, name))
            return part;
    Record *part = record_new(t->record->clause, name, t->record->file, t->record->line);
    g_ptr_array_add(t->record->parts, record_end(part, STATUS_ABSENT, NULL));
    return part;
}

/* The results split a finding at these, which an exception's text may hold too. */
static const char *as_one_fault(Case *t, const char *seen)
{
    g_autoptr(GRegex) separators = g_regex_new("; | \\| ", G_REGEX_RAW, 0, NULL);
    return without_nonces(
        t, case_own(t, g_regex_replace_literal(separators, seen, -1, 0, ", ", 0, NULL), g_free));
}

static Finding *finding_for(Case *t, Record *record, const char *label, const Defect *defect)
{
    const char *seen = as_one_fault(t, defect->seen);
    EACH_OF (Finding, finding, record->findings)
        if (g_str_equal(finding->label, label) &&
            (g_str_equal(finding->seen, seen) || (defect->by_place && finding->line == defect->line &&
                                                  g_strcmp0(finding->file, defect->file) == 0)))
            return finding;
    record_add_finding(record, (Finding){label, seen, defect->expected, defect->file, defect->line,
                                         json_array(), json_array(), NO_FRAME, .advice = defect->advice,
                                         .theft = json_deep_copy(defect->theft)});
    return record->findings->pdata[record->findings->len - 1];
}

void judge_part(Case *t, const char *part, const char *label, const Defect *defect)
{
    Record *record = record_of(t, part);
    record->status = STATUS_JUDGED;
    t->has_presence = t->for_author = true;
    guint at;
    bool held = g_ptr_array_find_with_equal_func(record->held, label, g_str_equal, &at);
    if (!defect && !held && !record_finding(record, label))
        g_ptr_array_add(record->held, (void *)record_keep(record, label));
    if (!defect)
        return;
    if (held)
        g_ptr_array_remove_index(record->held, at);
    Finding *finding = finding_for(t, record, label, defect);
    if (defect->said && json_array_size(finding->sent) < MOST_SAID && !has_text(finding->sent, defect->said))
        json_array_append_new(finding->sent, json_text(defect->said));
    record->traceback = record->traceback ?: record_keep(record, defect->traceback);
}

bool part_is_judged(Case *t, const char *part)
{
    return record_of(t, part)->status == STATUS_JUDGED;
}

void skip_part(Case *t, const char *part, const char *reason)
{
    Record *record = record_of(t, part);
    t->has_presence = t->for_author = true;
    if (!record->reason || !strstr(record->reason, reason))
        record->reason =
            record_keep(record, record->reason ? text(t, "%s; %s", record->reason, reason) : reason);
    if (!part && !record->held->len && !record->findings->len)
        record->status = STATUS_ABSENT;
}

void point_at(Case *t, const char *file, int line)
{
    t->file = file;
    t->line = line;
    t->for_author = t->pointed = true;
}
