#include "matrix/record.h"

#include <string.h>

static void finding_free(void *data)
{
    Finding *finding = data;
    json_decref(finding->sent);
    json_decref(finding->near);
    json_decref(finding->theft);
    json_decref(finding->turns);
    g_free(finding);
}

Record *record_new(const char *clause, const char *name, const char *file, int line)
{
    Record *record = g_new(Record, 1);
    *record = (Record){.line = line,
                       .bridge = true,
                       .repeats = 1,
                       .held = g_ptr_array_new(),
                       .controls = g_ptr_array_new(),
                       .findings = g_ptr_array_new_with_free_func(finding_free),
                       .voided = g_ptr_array_new_with_free_func(g_free),
                       .parts = record_list_new(),
                       .texts = g_string_chunk_new(256)};
    record->clause = record_keep(record, clause);
    record->name = record_keep(record, name);
    record->file = record_keep(record, file);
    return record;
}

void record_free(Record *record)
{
    g_ptr_array_unref(record->held);
    g_ptr_array_unref(record->controls);
    g_ptr_array_unref(record->findings);
    g_ptr_array_unref(record->voided);
    g_ptr_array_unref(record->parts);
    g_clear_pointer(&record->blocked_by, finding_free);
    json_decref(record->replaced);
    json_decref(record->displaced);
    json_decref(record->frames);
    json_decref(record->audit);
    g_string_chunk_free(record->texts);
    g_free(record);
}

GPtrArray *record_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
}

const char *record_keep(Record *record, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? g_string_chunk_insert(record->texts, valid) : NULL;
}

Record *record_end(Record *record, Status status, const char *reason)
{
    record->status = status;
    record->reason = record_keep(record, reason);
    return record;
}

static void keep_each(Record *record, const char **const *texts)
{
    for (; *texts; texts++)
        **texts = record_keep(record, **texts);
}

static Finding *keep_finding(Record *record, Finding finding)
{
    keep_each(record, (const char **const[]){&finding.label, &finding.seen, &finding.expected, &finding.file,
                                             &finding.sender, &finding.package, NULL});
    return g_memdup2(&finding, sizeof finding);
}

void record_add_finding(Record *record, Finding finding)
{
    g_ptr_array_add(record->findings, keep_finding(record, finding));
}

void record_block(Record *record, Finding control)
{
    g_clear_pointer(&record->blocked_by, finding_free);
    record->blocked_by = keep_finding(record, control);
}

void record_add_voided(Record *record, Voided voided)
{
    keep_each(record, (const char **const[]){&voided.reason, &voided.sender, &voided.gap, &voided.showed,
                                             &voided.stack, NULL});
    g_ptr_array_add(record->voided, g_memdup2(&voided, sizeof voided));
}

const Finding *record_finding(const Record *record, const char *label)
{
    EACH_OF (const Finding, finding, record->findings)
        if (g_str_equal(finding->label, label))
            return finding;
    return NULL;
}

bool labels_have(const GPtrArray *labels, const char *label)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)labels, label, g_str_equal, NULL);
}

bool record_passes(const Record *record)
{
    return record->status == STATUS_JUDGED && !record->findings->len;
}

const char *record_trouble(const Record *record)
{
    if (record->status == STATUS_ERROR)
        return record->reason ?: "the case gave no result";
    return record_passes(record) && !record->held->len && !record->parts->len
               ? "the case evaluated no expectation"
               : NULL;
}

static int by_label_and_seen(const void *a, const void *b)
{
    const Finding *first = *(Finding *const *)a, *second = *(Finding *const *)b;
    return strcmp(first->label, second->label) ?: strcmp(first->seen, second->seen);
}

char *record_outcome(const Record *record)
{
    GString *text = g_string_new(status_name(record->status));
    if (record->legacy)
        g_string_append(text, " via legacy");
    if (record->blocked_by)
        g_string_append_printf(text, " at \"%s\"", record->blocked_by->label);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_ptr_array_extend(findings, record->findings, NULL, NULL);
    g_ptr_array_sort(findings, by_label_and_seen);
    EACH_OF (const Finding, finding, findings)
        g_string_append_printf(text, "; \"%s\" saw %s", finding->label, finding->seen);
    if (record_passes(record))
        g_string_append_printf(text, "; all %u held", record->held->len);
    return g_string_free(text, false);
}
