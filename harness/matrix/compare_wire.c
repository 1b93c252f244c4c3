/* Whether a frame comes can hang on timing and on other cases. So a difference counts only if one run shows
 * the thing in answer to a case that both judged, and the other run has it nowhere at all. */
#include "matrix/compare_stacks.h"

#include "matrix/fields.h"

/* A frame that bears no mark of its case may be a timer's, unless it comes with several. */
#define LEAST_UNMARKED_CASES 3

typedef struct {
    json_t *anywhere; /* {KEY: true}, where a key is "PACKAGE\nTOPIC", then "\nFIELD", then "\nTYPE" */
    json_t *shown;    /* {KEY: "CLAUSE CASE"} */
} Traffic;

static void traffic_clear(Traffic *traffic)
{
    json_decref(traffic->anywhere);
    json_decref(traffic->shown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traffic, traffic_clear)

/* The topic's, and then each field's and its type's. */
static json_t *keys_of(const json_t *shape)
{
    json_t *keys = json_pack("[s++]", field(shape, "package"), "\n", field(shape, "topic"));
    EACH_ITEM (typed, json_object_get(shape, "fields")) {
        const char *text = field(typed, ""), *space = strrchr(text, ' ') ?: text + strlen(text);
        json_t *key = json_sprintf("%s\n%.*s", field(keys, "0"), (int)(space - text), text);
        json_array_append_new(keys, key);
        json_array_append_new(keys, json_sprintf("%s\n%s", field(key, ""), space + !!*space));
    }
    return keys;
}

/* {"CLAUSE CASE MODE": true} */
static json_t *judged_cases(const json_t *results)
{
    json_t *judged = json_object();
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        EACH_ITEM (item, json_object_get(row, "cases")) {
            g_autofree char *key =
                g_strjoin(" ", field(row, "id"), field(item, "case"), field(item, "bridge"), NULL);
            if (field_is(item, "status", "judged"))
                json_object_set_new(judged, key, json_true());
        }
    }
    return judged;
}

/* {KEY: true} for all that a case drew. A field that had several types in it gives none, since a case that
 * asks until it gets an answer sees the first of them only sometimes. */
static json_t *keys_of_case(const json_t *keys_by_shape, const char *ids)
{
    json_t *keys = json_object();
    json_auto_t *types = json_object(); /* by field: its one type's key, or null */
    g_auto(GStrv) each = g_strsplit(ids, " ", -1);
    for (char **id = each; *id; id++) {
        const json_t *own = json_object_get(keys_by_shape, *id);
        for (size_t i = 0; i < json_array_size(own); i += i ? 2 : 1) {
            const char *key = json_string_value(json_array_get(own, i));
            json_t *type = json_array_get(own, i + 1), *known = json_object_get(types, key);
            json_object_set_new(keys, key, json_true());
            if (i)
                json_object_set(types, key, !known || json_equal(known, type) ? type : json_null());
        }
    }
    EACH_MEMBER (key, type, types)
        if (json_is_string(type))
            json_object_set_new(keys, json_string_value(type), json_true());
    return keys;
}

/* Notes each key that has been seen in `least` of the cases of one list. */
static void note_shown(json_t *shown, const json_t *results, const json_t *keys_by_shape,
                       const json_t *comparable, const char *list, int least)
{
    json_auto_t *counts = json_object();
    EACH_ITEM (stack, json_object_get(results, "stacks")) {
        EACH_MEMBER (name, ids, json_object_get(stack, list)) {
            g_autofree char *judged = g_strjoin(" ", name, field(stack, "bridge"), NULL);
            json_auto_t *keys =
                json_object_get(comparable, judged) ? keys_of_case(keys_by_shape, field(ids, "")) : NULL;
            EACH_MEMBER (key, seen, keys) {
                json_int_t count = json_integer_value(json_object_get(counts, key)) + 1;
                json_object_set_new(counts, key, json_integer(count));
                if (count == least && !json_object_get(shown, key))
                    json_object_set_new(shown, key, json_string(name));
            }
        }
    }
}

static Traffic traffic_of(const json_t *results, const json_t *comparable)
{
    Traffic traffic = {json_object(), json_object()};
    json_auto_t *keys_by_shape = json_object();
    EACH_MEMBER (id, shape, json_object_get(results, "shapes")) {
        json_object_set_new(keys_by_shape, id, keys_of(shape));
        EACH_ITEM (key, json_object_get(keys_by_shape, id))
            json_object_set_new(traffic.anywhere, field(key, ""), json_true());
    }
    note_shown(traffic.shown, results, keys_by_shape, comparable, "sent", 1);
    note_shown(traffic.shown, results, keys_by_shape, comparable, "sent_unmarked", LEAST_UNMARKED_CASES);
    return traffic;
}

static json_t *types_of(const Traffic *traffic, const char *field_key)
{
    g_autoptr(GString) types = g_string_new(NULL);
    for (const char *const *type = NAMES("null", "boolean", "number", "string", "array", "object"); *type;
         type++) {
        g_autofree char *key = g_strjoin("\n", field_key, *type, NULL);
        if (json_object_get(traffic->anywhere, key))
            g_string_append_printf(types, "%s%s", types->len ? " or " : "", *type);
    }
    return json_string(types->str);
}

/* The key without its type; else without its field's last step, or its field. NULL for a topic's. */
static char *outer_key(const char *key, char **parts)
{
    if (!parts[2])
        return NULL;
    const char *last = strrchr(key, '\n'), *dot = parts[3] ? NULL : strrchr(last, '.');
    return g_strndup(key, (size_t)((dot ?: last) - key));
}

/* What `one` shows and `other` lacks, though it shows the thing around it. */
static void add_differences(json_t *wire, const Traffic *one, const Traffic *other, bool one_is_later)
{
    EACH_MEMBER (key, name, one->shown) {
        if (json_object_get(other->anywhere, key))
            continue;
        g_auto(GStrv) parts = g_strsplit(key, "\n", 4);
        g_autofree char *outer = outer_key(key, parts);
        bool retyped = parts[2] && parts[3];
        if (outer && !json_object_get(other->shown, outer))
            continue;
        g_auto(GStrv) place = g_strsplit(field(name, ""), " ", 2);
        json_auto_t *entry = json_pack("{s:s, s:s, s:s?, s:s, s:s, s:s?}", "package", parts[0], "topic",
                                       parts[1], "field", parts[2], "change",
                                       retyped        ? "retyped"
                                       : one_is_later ? "added"
                                                      : "gone",
                                       "clause", place[0], "case", place[1]);
        if (retyped)
            json_object_update_new(entry,
                                   json_pack("{s:o, s:o}", "was", types_of(one_is_later ? other : one, outer),
                                             "now", types_of(one_is_later ? one : other, outer)));
        if (!item_like(wire, entry, NAMES("package", "topic", "field", "change")))
            json_array_append(wire, entry);
    }
}

json_t *compare_wire(const json_t *before, const json_t *after)
{
    json_t *wire = json_array();
    if (!field_size(before, "stacks") || !field_size(after, "stacks"))
        return wire;
    json_auto_t *earlier = judged_cases(before), *later = judged_cases(after), *both = json_object();
    EACH_MEMBER (name, judged, earlier)
        if (json_object_get(later, name))
            json_object_set(both, name, judged);
    g_auto(Traffic) was = traffic_of(before, both);
    g_auto(Traffic) now = traffic_of(after, both);
    add_differences(wire, &was, &now, false);
    add_differences(wire, &now, &was, true);
    EACH_ITEM (entry, wire) {
        json_t *replacement = json_object_get(json_at(after, "replaced"), field(entry, "package"));
        if (json_is_string(replacement))
            json_object_set(entry, "package", replacement);
    }
    items_sort(wire, NAMES("package", "topic", "field"));
    return wire;
}
