#include "matrix/results.h"

#include "base/files.h"
#include "matrix/faults.h"
#include "matrix/fields.h"
#include "matrix/packages.h"

#define LARGEST_RESULTS ((size_t)256 << 20)

static void describe_gaps(json_t *described, const json_t *mentions, const Gaps *gaps)
{
    EACH_ITEM (mention, mentions) {
        const char *id = json_text_at(mention, "gap") ?: json_text_at(mention, "near_gap");
        if (!id || !gaps || json_object_get(described, id))
            continue;
        json_t *gap = json_object();
        fields_copy(gap, gaps_find(gaps, id), NAMES(GAP_DESCRIPTION));
        json_object_set_new(described, id, gap);
    }
}

json_t *results_build(const json_t *rows, const GPtrArray *records, const Gaps *gaps, const json_t *facts)
{
    json_t *clauses = json_array(), *specs = json_object(), *described = json_object();
    EACH_ITEM (clause, rows) {
        json_t *row = results_row(clause, records, gaps, facts);
        json_array_append_new(clauses, row);
        for (const char *const *list = NAMES("findings", "blocked_by", "closed"); *list; list++)
            describe_gaps(described, json_object_get(row, *list), gaps);
        json_object_set(specs, field(clause, "source.spec"), json_object_get(clause, "source"));
    }
    json_auto_t *voided = results_voided(clauses);
    describe_gaps(described, voided, gaps);
    describe_gaps(described, json_object_get(facts, "workarounds"), gaps);
    json_t *results = json_pack("{s:i, s:s, s:{}}", "format", 1, "harness", CONFORM_VERSION, "pins");
    json_object_update(results, (json_t *)facts);
    json_object_update_new(results, json_pack("{s:o, s:o, s:o, s:o}", "totals", results_totals(clauses),
                                              "specs", specs, "gaps", described, "clauses", clauses));
    json_object_set_new(results, "legacy_passes", json_integer((json_int_t)results_legacy_passes(clauses)));
    json_auto_t *practices = results_practices(clauses);
    if (json_array_size(practices))
        json_object_set_new(results, "practice_totals", results_totals(practices));
    packages_tally(results, gaps);
    return results;
}

bool row_is_legacy_pass(const json_t *row)
{
    return verdict_of(row) == VERDICT_PASS && field_is(row, "via", "legacy");
}

size_t results_legacy_passes(const json_t *rows)
{
    size_t count = 0;
    EACH_ITEM (row, rows)
        count += row_is_legacy_pass(row);
    return count;
}

json_t *results_practices(const json_t *rows)
{
    json_t *practices = json_array();
    EACH_ITEM (row, rows)
        if (field_is(row, "level", "PRACTICE"))
            json_array_append(practices, row);
    return practices;
}

bool results_are_whole(const json_t *results)
{
    return !field_size(results, "selectors") && !json_at(results, "tier") && !json_at(results, "shard") &&
           !json_at(results, "subject") && !json_at(results, "trace") && !json_at(results, "package");
}

bool row_was_judged(const json_t *row)
{
    bool judged = verdict_is_judged(verdict_of(row));
    EACH_ITEM (item, json_object_get(row, "cases"))
        judged |= verdict_is_judged(verdict_of(item));
    return judged;
}

ExitCode results_exit_code(const json_t *results, bool strict)
{
    bool judged = false, troubled = false;
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        if (verdict_is_unexplained(row) ||
            (strict && (verdict_of(row) == VERDICT_XPASS || field_size(row, "closed"))))
            return EXIT_FINDINGS;
        troubled |= verdict_of(row) == VERDICT_ERROR;
        judged |= row_was_judged(row);
    }
    return troubled || !judged || field_size(results, "unjudged_replacements") ? EXIT_TROUBLE : EXIT_CLEAN;
}

static const Shape fault_shape[] = {{"case", .type = JSON_STRING},
                                    {"label", .type = JSON_STRING},
                                    {"seen", .type = JSON_STRING},
                                    {"gap", JSON_STRING, .optional = true},
                                    {0}};

static const Shape case_shape[] = {
    {"case", .type = JSON_STRING}, {"verdict", JSON_STRING, .choices = verdict_names}, {0}};

static const Shape row_shape[] = {{"id", .type = JSON_STRING},
                                  {"verdict", JSON_STRING, .choices = verdict_names},
                                  {"findings", JSON_ARRAY, .optional = true, .members = fault_shape},
                                  {"blocked_by", JSON_ARRAY, .optional = true, .members = fault_shape},
                                  {"cases", JSON_ARRAY, .optional = true, .members = case_shape},
                                  {0}};

static const Shape results_shape = {"a results file", JSON_OBJECT,
                                    .members = (const Shape[]){{"pins", JSON_OBJECT, .optional = true},
                                                               {"selectors", JSON_ARRAY, .optional = true},
                                                               {"clauses", JSON_ARRAY, .members = row_shape},
                                                               {0}}};

json_t *results_load(const char *path, GError **error)
{
    g_autofree char *file =
        g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "results.json" : NULL, NULL);
    g_autofree char *text = file_read_text(file, LARGEST_RESULTS, error);
    json_auto_t *results = text ? shape_read(text, file, &results_shape, error) : NULL;
    json_auto_t *taken = json_object();
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        if (json_object_get(taken, field(row, "id"))) {
            fail_input(error, "%s: %s is there twice", file, field(row, "id"));
            return NULL;
        }
        json_object_set(taken, field(row, "id"), row);
        faults_split(json_object_get(row, "findings"));
    }
    return json_incref(results);
}

json_t *results_totals(const json_t *rows)
{
    int counts[VERDICT_COUNT + 1] = {0};
    EACH_ITEM (row, rows)
        counts[verdict_of(row)]++;
    json_t *totals = json_object();
    for (int i = 0; i < VERDICT_COUNT; i++)
        json_object_set_new(totals, verdict_name(verdict_columns[i]),
                            json_integer(counts[verdict_columns[i]]));
    return totals;
}

static void count_voided(json_t *causes, const json_t *row, const json_t *voided)
{
    const char *key = json_text_at(voided, "gap") ?: field(voided, "reason");
    if (!json_object_get(causes, key))
        json_object_set_new(causes, key,
                            json_pack("{s:s, s:s?, s:[], s:[], s:{}}", "reason", field(voided, "reason"),
                                      "gap", json_text_at(voided, "gap"), "ids", "attempts", "times"));
    json_t *cause = json_object_get(causes, key);
    g_autofree char *place = g_strdup_printf("%s %d", field(voided, "stack"), field_int(voided, "seq"));
    json_object_set_new(json_at(cause, "times"), place, json_true());
    json_array_append_new(json_at(cause, "attempts"), json_true());
    if (!has_text(json_at(cause, "ids"), field(row, "id")))
        json_array_append(json_at(cause, "ids"), json_at(row, "id"));
}

json_t *results_voided(const json_t *rows)
{
    json_auto_t *causes = json_object();
    EACH_ITEM (row, rows)
        EACH_ITEM (item, json_object_get(row, "cases"))
            EACH_ITEM (voided, json_object_get(item, "voided"))
                count_voided(causes, row, voided);
    json_t *list = json_array();
    EACH_MEMBER (key, cause, causes) {
        int attempts = (int)field_size(cause, "attempts"),
            times = (int)json_object_size(json_at(cause, "times"));
        json_object_update_new(cause, json_pack("{s:i, s:i}", "attempts", attempts, "times", times));
        size_t place = 0;
        while (field_int(json_array_get(list, place), "attempts") >= attempts)
            place++;
        json_array_insert(list, place, cause);
    }
    return list;
}

json_t *results_by_spec(const json_t *rows)
{
    json_t *specs = json_object();
    EACH_ITEM (row, rows) {
        g_autofree char *spec = g_strndup(field(row, "id"), strcspn(field(row, "id"), "/"));
        json_array_append(list_at(specs, spec), row);
    }
    return specs;
}

json_t *results_by_id(const json_t *rows)
{
    json_t *by_id = json_object();
    EACH_ITEM (row, rows)
        json_object_set(by_id, field(row, "id"), row);
    return by_id;
}
