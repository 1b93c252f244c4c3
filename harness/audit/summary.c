#include "audit/summary.h"

#include "base/embedded.h"
#include "base/files.h"
#include "judge/registry.h"
#include "matrix/fields.h"

#define BUILT_IN_REASONS "suites/survivors.json"
#define LARGEST_REASONS ((size_t)1 << 20)

static bool check_reason(const char *reason, GError **error)
{
    return reason[strspn(reason, " \t\n")] || fail_input(error, "the reason is empty");
}

static const Shape reason_members[] = {{"clause", .type = JSON_STRING},
                                       {"case", JSON_STRING, .optional = true},
                                       {"label", .type = JSON_STRING},
                                       {"reason", JSON_STRING, .check = check_reason},
                                       {0}};

static const Shape reasons_shape = {
    "a file of reasons", JSON_OBJECT,
    .members = (const Shape[]){{"survivors", JSON_ARRAY, .members = reason_members, .closed = true}, {0}}};

json_t *reasons_load(const char *path, GError **error)
{
    g_autofree char *text =
        path ? file_read_text(path, LARGEST_REASONS, error) : g_strdup(embedded_text(BUILT_IN_REASONS));
    return text ? shape_read(text, path ?: BUILT_IN_REASONS, &reasons_shape, error) : NULL;
}

static void count(json_t *summary, const char *name, int more)
{
    json_object_set_new(summary, name, json_integer(field_int(summary, name) + more));
}

/* Appends an item that names the record's case, and gives it borrowed. */
static json_t *add_case(json_t *summary, const char *list, const Record *record)
{
    json_t *item = json_pack("{s:s, s:s, s:s, s:i}", "clause", record->clause, "case", record->name, "file",
                             record->file, "line", record->line);
    json_array_append_new(json_object_get(summary, list), item);
    return item;
}

static void add_expectation(json_t *summary, const Record *record, json_t *expectation)
{
    bool seen = json_is_true(json_at(expectation, "seen_to_fail"));
    count(summary, "expectations", 1);
    count(summary, "seen_to_fail", seen);
    json_t *item = add_case(summary, seen ? "failed" : "survivors", record);
    fields_copy(item, expectation, NAMES("label", "kind", "file", "line", "failed_under", "survived"));
}

/* A case that is blocked or has findings has no pass to challenge. One with no verdict may have had. */
static void add_record(json_t *summary, const Record *record)
{
    const char *trouble =
        record->status >= STATUS_UNSTABLE ? record->reason : json_text_at(record->audit, "trouble");
    if (trouble)
        json_object_set_new(add_case(summary, "unaudited", record), "reason", json_string(trouble));
    if (json_is_true(json_at(record->audit, "passes_muted")))
        add_case(summary, "pass_muted", record);
    count(summary, "attempts", field_int(record->audit, "attempts"));
    count(summary, "cases", json_at(record->audit, "expectations") != NULL);
    EACH_ITEM (expectation, json_at(record->audit, "expectations"))
        add_expectation(summary, record, expectation);
    EACH_ITEM (computed, json_at(record->audit, "computed"))
        json_object_update(add_case(summary, "not_challenged", record), computed);
}

static bool explains(const json_t *reason, const json_t *survivor)
{
    return fields_equal(reason, survivor, NAMES("clause")) &&
           g_pattern_match_simple(json_text_at(reason, "case") ?: "*", field(survivor, "case")) &&
           g_pattern_match_simple(field(reason, "label"), field(survivor, "label"));
}

/* A reason for a clause that was not selected is not stale. */
static void give_reasons(json_t *summary, const GPtrArray *records, const json_t *reasons)
{
    EACH_ITEM (reason, json_at(reasons, "survivors")) {
        bool used = false;
        EACH_ITEM (survivor, json_at(summary, "survivors")) {
            if (explains(reason, survivor)) {
                fields_copy(survivor, reason, NAMES("reason"));
                used = true;
            }
        }
        bool selected = !suite_find(field(reason, "clause"));
        EACH_OF (const Record, record, records)
            selected |= field_is(reason, "clause", record->clause);
        if (selected && !used)
            json_array_append(json_at(summary, "stale_reasons"), reason);
    }
}

static bool is_vouched_for(const json_t *absence, json_t *topics)
{
    EACH_MEMBER (topic, marked, topics)
        if (g_pattern_match_simple(field(absence, "topic"), topic) &&
            (json_is_true(marked) || !json_is_true(json_at(absence, "marked"))))
            return true;
    return false;
}

static void list_unseen_topics(json_t *summary, const GPtrArray *records)
{
    json_auto_t *topics = json_object();
    EACH_OF (const Record, record, records)
        EACH_MEMBER (topic, marked, json_at(record->audit, "topics"))
            if (!json_is_true(json_object_get(topics, topic)))
                json_object_set(topics, topic, marked);
    json_t *unseen = json_at(summary, "unseen_topics");
    EACH_OF (const Record, record, records) {
        EACH_ITEM (absence, json_at(record->audit, "absences")) {
            if (item_like(unseen, absence, NAMES("topic", "file", "line")) || is_vouched_for(absence, topics))
                continue;
            json_t *item = add_case(summary, "unseen_topics", record);
            fields_copy(item, absence, NAMES("topic", "file", "line"));
            json_object_set_new(item, "seen_unmarked",
                                json_boolean(json_object_get(topics, field(absence, "topic"))));
        }
    }
}

static int by_clause_and_case(const void *a, const void *b)
{
    const Record *first = *(Record *const *)a, *second = *(Record *const *)b;
    return strcmp(first->clause, second->clause) ?: strcmp(first->name, second->name);
}

json_t *audit_summary(const GPtrArray *unsorted, const json_t *reasons)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    g_ptr_array_extend(records, (GPtrArray *)unsorted, NULL, NULL);
    g_ptr_array_sort(records, by_clause_and_case);
    json_t *summary =
        json_pack("{s:i, s:i, s:i, s:i, s:i, s:[], s:[], s:[], s:[], s:[], s:[], s:[]}", "format", 1, "cases",
                  0, "attempts", 0, "expectations", 0, "seen_to_fail", 0, "pass_muted", "survivors",
                  "stale_reasons", "unaudited", "unseen_topics", "failed", "not_challenged");
    EACH_OF (const Record, record, records)
        add_record(summary, record);
    give_reasons(summary, records, reasons);
    list_unseen_topics(summary, records);
    return summary;
}

ExitCode audit_exit_code(const json_t *summary)
{
    bool sound =
        !field_size(summary, "pass_muted") &&
        100 * field_int(summary, "seen_to_fail") >= AUDIT_LEAST_PERCENT * field_int(summary, "expectations");
    EACH_ITEM (survivor, json_at(summary, "survivors"))
        sound &= json_at(survivor, "reason") != NULL;
    if (!sound)
        return EXIT_FINDINGS;
    return field_size(summary, "unaudited") || !field_int(summary, "cases") ? EXIT_TROUBLE : EXIT_CLEAN;
}
