#include "report/causes.h"

#include "matrix/faults.h"
#include "matrix/fields.h"
#include "matrix/verdict.h"

/* Takes the text. */
static void add(json_t *causes, char *text, const char *word, json_t *row, const char *list, json_t *fault)
{
    g_autofree char *key = g_strjoin(" ", word, text, NULL);
    if (!json_object_get(causes, key))
        json_object_set_new(causes, key,
                            json_pack("{s:o, s:s, s:[], s:O, s:s*, s:O*}", "text", json_text(text), "word",
                                      word, "ids", "row", row, "list", list, "fault", fault));
    json_t *ids = json_at(json_object_get(causes, key), "ids");
    if (!has_text(ids, field(row, "id")))
        json_array_append(ids, json_at(row, "id"));
    g_free(text);
}

static size_t count_new_rows(const json_t *cause, const json_t *covered)
{
    size_t count = 0;
    EACH_ITEM (id, json_object_get(cause, "ids"))
        count += !json_object_get(covered, json_string_value(id));
    return count;
}

/* Empties `causes`. */
static json_t *ranked(json_t *causes)
{
    json_auto_t *covered = json_object();
    json_t *list = json_array();
    for (;;) {
        const char *best = NULL;
        size_t most = 0;
        EACH_MEMBER (key, cause, causes) {
            size_t count = count_new_rows(cause, covered);
            best = count > most ? key : best;
            most = MAX(most, count);
        }
        if (!best)
            break;
        json_array_append(list, json_object_get(causes, best));
        EACH_ITEM (id, json_at(json_object_get(causes, best), "ids"))
            json_object_set_new(covered, json_string_value(id), json_true());
        json_object_del(causes, best);
    }
    EACH_MEMBER (key, cause, causes)
        json_array_append(list, cause);
    json_object_clear(causes);
    return list;
}

static void add_faults(json_t *causes, json_t *row, const char *list, const char *word)
{
    EACH_ITEM (fault, json_object_get(row, list)) {
        if (json_text_at(fault, "gap"))
            continue;
        char *text = json_text_at(fault, "near_gap")
                         ? g_strdup_printf("as in the gap %s, which does not apply to this run",
                                           field(fault, "near_gap"))
                         : fault_cause(fault);
        bool only_advises = json_at(fault, "advice") && verdict_of(row) == VERDICT_ADVICE;
        add(causes, text, only_advises ? "advice" : word, row, list, fault);
    }
}

json_t *causes_of_rows(const json_t *rows)
{
    json_auto_t *failing = json_object(), *others = json_object();
    EACH_ITEM (row, rows) {
        bool fails = verdict_is_unexplained(row);
        if (fails || verdict_of(row) == VERDICT_ADVICE) {
            add_faults(fails ? failing : others, row, "findings", "fail");
            add_faults(fails ? failing : others, row, "blocked_by", "blocked");
        }
        EACH_ITEM (item, json_object_get(row, "cases"))
            if (verdict_of(item) == VERDICT_UNSTABLE)
                add(failing, g_strndup(field(item, "reason"), strcspn(field(item, "reason"), "\n")),
                    "unstable", row, NULL, NULL);
        EACH_ITEM (closed, json_object_get(row, "closed"))
            add(others, g_strdup_printf("what the gap %s names now holds", field(closed, "gap")), "xpass",
                row, "closed", closed);
    }
    json_t *causes = ranked(failing);
    json_auto_t *rest = ranked(others);
    json_array_extend(causes, rest);
    return causes;
}

json_t *causes_of_changes(const json_t *comparison, const char *class)
{
    json_auto_t *causes = json_object();
    EACH_ITEM (change, json_object_get(comparison, class)) {
        json_t *fault = json_at(change, "findings.0");
        char *text = json_text_at(change, "cause") ? g_strdup(field(change, "cause"))
                     : fault                       ? fault_cause(fault)
                                                   : g_strdup(field(change, "why.0"));
        add(causes, text, class, change, "findings", fault);
    }
    if (!g_str_equal(class, "worse"))
        return ranked(causes);
    /* The comparison has put first what had passed. */
    json_t *list = json_array();
    EACH_MEMBER (key, cause, causes)
        json_array_append(list, cause);
    return list;
}
