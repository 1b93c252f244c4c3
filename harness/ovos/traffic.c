#include "ovos/traffic.h"

#include "judge/case.h"
#include "ovos/renamed.h"
#include "ovos/services.h"

#include <math.h>
#include <string.h>

#define TURN_START "ovos.utterance.handle"
#define TURN_END "ovos.utterance.handled"
#define DEEPEST 3
#define MOST_FIELDS 200
#define LETTERS "[\\w\\x80-\\xff-]*"
#define INVENTED "(?i)" LETTERS "(?:" ID_REGEX "|" WORD_REGEX "|\\d{4}|[0-9a-f]{16})" LETTERS

typedef struct {
    const char *name;
    size_t from, to;
} Span;

struct Traffic {
    double (*lateness)(void *data, double from, double to);
    void *data;
    GRegex *invented;
    GHashTable *spans;      /* of Span, by nonce */
    GHashTable *plain;      /* texts without what was invented */
    GHashTable *ids;        /* of shapes, by their text */
    GHashTable *open_turns; /* entries, by tag */
    GArray *lone;
    guint next_lone;
    json_t *shapes, *sent[2], *turns;
};

Traffic *traffic_new(double (*lateness)(void *data, double from, double to), void *data)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic = (Traffic){lateness,
                         data,
                         g_regex_new(INVENTED, G_REGEX_RAW, 0, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_array_new(false, false, sizeof(Span)),
                         .shapes = json_object(),
                         {json_object(), json_object()},
                         json_object()};
    return traffic;
}

void traffic_add_attempt(Traffic *traffic, const char *name, const char *nonce, bool alone, size_t from,
                         size_t to)
{
    g_hash_table_insert(traffic->spans, g_strdup(nonce), g_memdup2(&(Span){name, from, to}, sizeof(Span)));
    if (alone)
        g_array_append_val(traffic->lone, ((Span){name, from, to}));
}

static const char *plain(Traffic *traffic, const char *text)
{
    char *known = g_hash_table_lookup(traffic->plain, text);
    if (!known) {
        known = g_regex_replace_literal(traffic->invented, text, -1, 0, "*", 0, NULL) ?: g_strdup("*");
        g_hash_table_insert(traffic->plain, g_strdup(text), g_strdelimit(known, "\n", ' '));
    }
    return known;
}

static const char *type_of(const json_t *value)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null"};
    return names[json_typeof(value)];
}

/* Adds a line "PATH TYPE" for each member. An array's first item stands for all. */
static void add_fields(Traffic *traffic, GString *shape, GString *path, json_t *value, int depth)
{
    size_t length = path->len;
    g_string_append(g_string_append_c(g_string_append(g_string_append_c(shape, '\n'), path->str), ' '),
                    type_of(value));
    if (depth && json_array_size(value))
        add_fields(traffic, shape, g_string_append(path, ".0"), json_array_get(value, 0), depth - 1);
    EACH_MEMBER (key, member, depth && json_object_size(value) <= MOST_FIELDS ? value : NULL) {
        g_string_append(g_string_append_c(g_string_truncate(path, length), '.'), plain(traffic, key));
        if (strcmp(key, "context") != 0)
            add_fields(traffic, shape, path, member, depth - 1);
    }
    g_string_truncate(path, length);
}

static const char *shape_id(Traffic *traffic, const Entry *entry, const json_t *frame)
{
    g_autoptr(GString) shape = g_string_new(service_package(entry->sender));
    g_string_append(g_string_append_c(shape, '\n'), plain(traffic, entry->type));
    /* Not the context, which a service may take from whichever message it last handled. */
    g_autoptr(GString) path = g_string_new("data");
    if (json_object_get(frame, "data"))
        add_fields(traffic, shape, path, json_object_get(frame, "data"), DEEPEST);
    char *id = g_hash_table_lookup(traffic->ids, shape->str);
    if (id)
        return id;
    id = g_compute_checksum_for_string(G_CHECKSUM_SHA1, shape->str, -1);
    id[10] = '\0';
    g_auto(GStrv) lines = g_strsplit(shape->str, "\n", -1);
    json_t *fields = json_array();
    for (char **line = lines + 2; *line; line++)
        json_array_append_new(fields, json_text(*line));
    json_object_set_new(
        traffic->shapes, id,
        json_pack("{s:s, s:o, s:o}", "package", lines[0], "topic", json_text(lines[1]), "fields", fields));
    g_hash_table_insert(traffic->ids, g_strdup(shape->str), id);
    return id;
}

static const Span *marked_case(const Traffic *traffic, const Entry *entry)
{
    for (const char *at = entry->tag ?: entry->raw; (at = strstr(at, NONCE_PREFIX)); at++) {
        char nonce[NONCE_SIZE];
        memcpy(nonce, at, strnlen(at, sizeof nonce - 1));
        nonce[strnlen(at, sizeof nonce - 1)] = '\0';
        if (g_hash_table_contains(traffic->spans, nonce))
            return g_hash_table_lookup(traffic->spans, nonce);
    }
    return NULL;
}

static const char *lone_case(Traffic *traffic, const Entry *entry)
{
    const Span *lone = (Span *)(void *)traffic->lone->data;
    while (traffic->next_lone < traffic->lone->len && lone[traffic->next_lone].to <= entry->seq)
        traffic->next_lone++;
    return traffic->next_lone < traffic->lone->len && lone[traffic->next_lone].from <= entry->seq
               ? lone[traffic->next_lone].name
               : NULL;
}

static void note_turn(Traffic *traffic, const Entry *entry, const char *name)
{
    bool ours = g_str_equal(entry->sender, HARNESS_SENDER);
    if (ours &&
        (g_str_equal(entry->type, TURN_START) || g_str_equal(entry->type, legacy_name_of(TURN_START))))
        g_hash_table_insert(traffic->open_turns, (void *)entry->tag, (void *)entry);
    const Entry *start = !ours && g_str_equal(entry->type, TURN_END)
                             ? g_hash_table_lookup(traffic->open_turns, entry->tag)
                             : NULL;
    const json_t *fastest = json_at(json_object_get(traffic->turns, name), "0");
    if (!start || !g_hash_table_remove(traffic->open_turns, entry->tag) ||
        (fastest && json_number_value(fastest) <= entry->at - start->at))
        return;
    double late = traffic->lateness(traffic->data, start->at, entry->at);
    json_object_set_new(
        traffic->turns, name,
        json_pack("[f, f]", ceil((entry->at - start->at) * 1000) / 1000, ceil(late * 1000) / 1000));
}

void traffic_read(const Entry *entry, const json_t *frame, void *data)
{
    Traffic *traffic = data;
    if (entry->kind != ENTRY_BUS)
        return;
    const Span *marked = marked_case(traffic, entry);
    const char *name = !marked ? lone_case(traffic, entry) : entry->seq < marked->to ? marked->name : NULL;
    if (marked && entry->tag)
        note_turn(traffic, entry, marked->name);
    if (!service_package(entry->sender))
        return;
    const char *id = shape_id(traffic, entry, frame);
    json_t *sent = traffic->sent[!marked];
    const char *known = name ? json_string_value(json_object_get(sent, name)) : NULL;
    if (name && !strstr(known ?: "", id))
        json_object_set_new(sent, name, json_sprintf("%s%s%s", known ?: "", known ? " " : "", id));
}

json_t *traffic_finish(Traffic *traffic)
{
    json_t *summary = json_pack("{s:o, s:o, s:o, s:o}", "shapes", traffic->shapes, "sent", traffic->sent[0],
                                "sent_unmarked", traffic->sent[1], "turns", traffic->turns);
    g_regex_unref(traffic->invented);
    GHashTable *tables[] = {traffic->spans, traffic->plain, traffic->ids, traffic->open_turns};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_array_unref(traffic->lone);
    g_free(traffic);
    return summary;
}
