/* What the monitors have found: each fault once, with how often it came, and the first turns that show it. */
#include "monitor/private.h"

#include "matrix/faults.h"
#include "matrix/fields.h"
#include "ovos/services.h"

#define MOST_FINDINGS 100 /* of one monitor */
#define MOST_SHOWN 3      /* turns of one finding */
#define MORE "further faults, of which no more are told apart"

Record *record_of_monitor(Watch *w, const Monitor *monitor)
{
    Record *record = g_hash_table_lookup(w->records, monitor);
    if (!record)
        g_hash_table_insert(w->records, (void *)monitor,
                            record = record_new(monitor->clause, MONITOR_CASE, monitor->file, monitor->line));
    return record;
}

static Finding *find(const Record *record, const char *seen)
{
    EACH_OF (Finding, finding, record->findings)
        if (g_str_equal(finding->seen, seen))
            return finding;
    return NULL;
}

/* Only the offending frame keeps its text. The others are there by their topics. */
static json_t *diagram_of(const Watch *w, const HeardTurn *turn, json_int_t number)
{
    json_t *frames = json_array();
    bool loose = !turn->facts.utterances;
    for (GList *link = loose ? turn->steps.tail : turn->steps.head; link; link = link->next) {
        const TurnStep *step = link->data, *first = loose ? step : turn->steps.head->data;
        g_autofree char *text = w->sighting && w->turns.frames == number && step->number == number
                                    ? masked_text(w->sighting->json)
                                    : NULL;
        json_array_append_new(frames,
                              json_pack("{s:I, s:o*, s:s, s:o, s:o, s:o*}", "seq", step->number, "at",
                                        step->at < 0 ? NULL : json_real(step->at - first->at), "kind", "bus",
                                        "sender", json_text(step->sender ?: ""), "type",
                                        json_text(step->type), "text", text ? json_text(text) : NULL));
    }
    return json_pack("{s:I, s:o}", "frame", number, "frames", frames);
}

/* A long turn may have let it go. */
static const TurnStep *step_at(const HeardTurn *turn, json_int_t number)
{
    GList *link = turn->steps.tail;
    while (link->prev && ((TurnStep *)link->data)->number > number)
        link = link->prev;
    return link->data;
}

static void note_fault(Watch *w, const Monitor *monitor, const HeardTurn *turn, json_int_t number,
                       Finding fault)
{
    Record *record = record_of_monitor(w, monitor);
    fault.seen = record->findings->len >= MOST_FINDINGS && !find(record, fault.seen) ? MORE : fault.seen;
    Finding *finding = find(record, fault.seen);
    if (!finding) {
        fault.sent = json_array();
        fault.near = json_array();
        fault.turns = json_array();
        record_add_finding(record, fault);
        finding = record->findings->pdata[record->findings->len - 1];
    }
    /* In a run, a frame that no case owns says less than one that some case does. */
    const char *owner = w->sighting && w->turns.frames == number ? w->sighting->owner : turn->owner;
    if (json_array_size(finding->turns) < MOST_SHOWN && (owner || !fault.sender || !finding->times)) {
        size_t at = owner ? 0 : json_array_size(finding->turns);
        json_array_insert_new(finding->turns, at, diagram_of(w, turn, number));
        json_array_insert_new(finding->near, at,
                              json_sprintf("in %s%s%s:%lld%s%s", owner ?: "", owner ? ", at " : "", w->source,
                                           step_at(turn, number)->place, fault.sender ? ", from " : "",
                                           fault.sender ?: ""));
    }
    finding->times++;
    if (finding->times == 1 && w->on_finding)
        w->on_finding(monitor, finding, w->data);
}

void finding_note(Watch *w, const Monitor *monitor, const HeardTurn *turn, json_int_t number,
                  const char *expected, const char *seen)
{
    const char *sender = step_at(turn, number)->sender;
    g_autofree char *valid = g_utf8_make_valid(seen, -1);
    json_auto_t *faults = faults_in(valid);
    EACH_ITEM (fault, faults)
        note_fault(w, monitor, turn, number,
                   (Finding){monitor->label, field(fault, ""), expected, monitor->file, monitor->line,
                             .frame = NO_FRAME, sender, service_package(sender)});
}

GPtrArray *watch_records(Watch *w)
{
    GPtrArray *records = record_list_new();
    EACH_OF (const Monitor, monitor, monitors_all()) {
        Record *record = NULL;
        if (!g_hash_table_steal_extended(w->records, monitor, NULL, (void **)&record))
            continue;
        if (!record->findings->len)
            g_ptr_array_add(record->held, (void *)monitor->label);
        g_ptr_array_add(records, record);
    }
    return records;
}

static int by_seen(const void *a, const void *b)
{
    return strcmp((*(Finding *const *)a)->seen, (*(Finding *const *)b)->seen);
}

static void absorb(Record *kept, const Finding *other)
{
    Finding *finding = find(kept, other->seen);
    if (!finding) {
        json_incref(other->sent);
        json_incref(other->near);
        json_incref(other->turns);
        record_add_finding(kept, *other);
        return;
    }
    finding->times += other->times;
    finding->advice &= other->advice;
    EACH_ITEM (where, other->near)
        if (json_array_size(finding->near) < MOST_SHOWN)
            json_array_append(finding->near, where);
}

void monitor_records_add(GPtrArray *records, Record *record)
{
    Record *kept = NULL;
    EACH_OF (Record, other, records)
        if (g_str_equal(other->name, MONITOR_CASE) && g_str_equal(other->clause, record->clause) &&
            other->bridge == record->bridge)
            kept = other;
    if (kept) {
        EACH_OF (const Finding, finding, record->findings)
            absorb(kept, finding);
        record_free(record);
    } else {
        g_ptr_array_add(records, kept = record);
    }
    g_ptr_array_sort(kept->findings, by_seen);
    if (kept->findings->len)
        g_ptr_array_set_size(kept->held, 0);
}
