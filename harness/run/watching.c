#include "run/watching.h"

#include "judge/case.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "monitor/watch.h"

typedef struct {
    char *name, nonce[NONCE_SIZE];
    size_t from;
    bool provokes;
} Owner;

struct Watching {
    char *source;
    Watch *watch;
    GHashTable *owners; /* by nonce */
    GQueue lone;        /* of Owner, borrowed */
    const Owner *alone;
};

static void owner_free(void *owner)
{
    g_free(((Owner *)owner)->name);
    g_free(owner);
}

Watching *watching_new(const char *stack)
{
    Watching *watching = g_new(Watching, 1);
    *watching = (Watching){g_strdup_printf("transcripts/%s.jsonl, seq", stack), watch_new(NULL, NULL),
                           .owners = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, owner_free)};
    watch_begin(watching->watch, watching->source, false);
    return watching;
}

void watching_add_attempt(Watching *watching, const Attempt *attempt, bool alone, bool provokes)
{
    Owner *owner = g_new(Owner, 1);
    /* A void attempt, or one that met trouble, is no evidence here either. */
    *owner = (Owner){g_strjoin(" ", attempt->record->clause, attempt->record->name, NULL),
                     .from = attempt->first_seq,
                     provokes || attempt->end == ATTEMPT_VOID || attempt->end == ATTEMPT_INTERRUPTED};
    g_strlcpy(owner->nonce, attempt->nonce, sizeof owner->nonce);
    g_hash_table_insert(watching->owners, owner->nonce, owner);
    if (alone)
        g_queue_push_tail(&watching->lone, owner);
}

static const Owner *owner_of(Watching *watching, const Entry *entry)
{
    while (watching->lone.head && ((Owner *)watching->lone.head->data)->from <= entry->seq)
        watching->alone = g_queue_pop_head(&watching->lone);
    for (const char *at = entry->tag ?: entry->raw; (at = strstr(at, NONCE_PREFIX)); at++) {
        char nonce[NONCE_SIZE] = "";
        memcpy(nonce, at, strnlen(at, sizeof nonce - 1));
        if (g_hash_table_contains(watching->owners, nonce))
            return g_hash_table_lookup(watching->owners, nonce);
    }
    return watching->alone;
}

void watching_read(const Entry *entry, const json_t *frame, json_t *line, void *data)
{
    Watching *watching = data;
    /* A service that is gone leaves its turns unfinished. */
    if (entry->kind == ENTRY_LINK && g_str_equal(entry->type, "closed"))
        watch_begin(watching->watch, watching->source, false);
    if (entry->kind != ENTRY_BUS)
        return;
    const Owner *owner = owner_of(watching, entry);
    json_object_set_new(line, "twin", json_boolean(entry->twin));
    if (owner)
        json_object_update_new(line,
                               json_pack("{s:s, s:s, s:o*}", "case", owner->name, "attempt", owner->nonce,
                                         "provoked", owner->provokes ? json_true() : NULL));
    if (frame)
        watch_hear(watching->watch,
                   &(Sighting){frame, (json_int_t)entry->seq, entry->at, entry->sender, !entry->strict,
                               entry->twin, !entry->twin, owner ? owner->name : NULL,
                               owner ? owner->nonce : NULL, owner && owner->provokes});
}

json_t *watching_finish(Watching *watching)
{
    g_autoptr(GPtrArray) records = watch_records(watching->watch);
    json_t *list = json_array();
    EACH_OF (const Record, record, records)
        json_array_append_new(list,
                              record->findings->len ? record_to_json(record) : json_string(record->clause));
    watch_free(watching->watch);
    g_queue_clear(&watching->lone);
    g_hash_table_unref(watching->owners);
    g_free(watching->source);
    g_free(watching);
    return list;
}

/* Of the row or, with NULL, of any. */
static bool was_judged(const GPtrArray *records, const char *clause)
{
    EACH_OF (const Record, record, records)
        if (record->status == STATUS_JUDGED && !g_str_equal(record->name, MONITOR_CASE) &&
            (!clause || g_str_equal(record->clause, clause)))
            return true;
    return false;
}

static Record *record_of(json_t *monitored)
{
    const Monitor *passed = json_is_string(monitored) ? monitor_find(json_string_value(monitored)) : NULL;
    Record *record = passed ? record_new(passed->clause, MONITOR_CASE, passed->file, passed->line)
                            : record_from_json(monitored);
    if (passed)
        g_ptr_array_add(record->held, (void *)passed->label);
    EACH_ITEM (finding, json_at(monitored, "findings"))
        json_object_del(finding, "turns");
    return record;
}

static bool hosts_a_skill(const json_t *stack)
{
    return strstr(field(stack, "kind"), "skill-");
}

/* A subject's own suite words its findings for the author, so a monitor does not repeat them. And a plugin is
 * one voice among many in its service: there, only the rows that bind it are heard. */
static bool tells_the_author(const GPtrArray *records, const Record *monitored, const json_t *stack)
{
    bool binds_it = false, is_advice = true;
    EACH_OF (const Finding, finding, monitored->findings)
        is_advice &= finding->advice;
    EACH_OF (const Record, record, records) {
        if (!g_str_equal(record->clause, monitored->clause))
            continue;
        binds_it = true;
        if (record->findings->len && (is_advice || field_is(stack, "name", record->stack ?: "")))
            return false;
    }
    return binds_it || hosts_a_skill(stack);
}

void watching_add_records(GPtrArray *records, const json_t *stacks, const json_t *rows,
                          const json_t *subjects)
{
    g_autoptr(GPtrArray) own = record_list_new();
    json_auto_t *by_id = results_by_id(rows);
    EACH_ITEM (stack, stacks) {
        EACH_ITEM (monitored, json_at(stack, "monitored")) {
            Record *record = record_of(monitored);
            if (!record)
                continue;
            record->bridge = !field_is(stack, "bridge", "off");
            EACH_OF (Finding, finding, record->findings)
                finding->advice =
                    subjects && (g_strcmp0(finding->sender, "skills") != 0 || !hosts_a_skill(stack));
            if (subjects && !tells_the_author(records, record, stack))
                record_free(record);
            else
                monitor_records_add(own, record);
        }
    }
    while (own->len) {
        g_autoptr(Record) record = g_ptr_array_steal_index(own, 0);
        const json_t *row = json_object_get(by_id, record->clause);
        /* Traffic that happens to keep a rule does not stand in for a suite that could not be run. */
        if (row && !json_at(row, "exempt") &&
            (record->findings->len || was_judged(records, subjects ? NULL : record->clause)))
            g_ptr_array_add(records, g_steal_pointer(&record));
    }
}
