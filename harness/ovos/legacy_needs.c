#include "ovos/legacy_needs.h"

#include "base/names.h"
#include "matrix/fields.h"
#include "matrix/packages.h"
#include "matrix/verdict.h"
#include "ovos/renamed.h"

#define TURN_START "ovos.utterance.handle"
#define TURN_END "ovos.utterance.handled"
/* The bridge also translates this one, for any skill. */
#define SKILL_STOP "SKILL:stop"
#define LEGACY_SKILL_STOP "SKILL.stop"

/* `package` and `topic` may be NULL. Gives the need's rows. */
static json_t *need_of(json_t *needs, const char *package, const char *how, const char *topic)
{
    const char *legacy = !topic                           ? NULL
                         : g_str_equal(topic, SKILL_STOP) ? LEGACY_SKILL_STOP
                                                          : legacy_name_of(topic);
    json_auto_t *need = json_pack("{s:s?, s:s, s:s?, s:s?, s:[]}", "package", package, "how", how, "legacy",
                                  legacy, "topic", topic, "rows");
    EACH_ITEM (known, needs)
        if (field_is(known, "package", package) && field_is(known, "how", how) &&
            field_is(known, "topic", topic))
            return json_object_get(known, "rows");
    json_array_append(needs, need);
    return json_object_get(need, "rows");
}

static void add_once(json_t *texts, const char *text)
{
    if (!has_text(texts, text))
        json_array_append_new(texts, json_text(text));
}

/* With the bridge off nothing makes twins, so each frame is as its sender wrote it. */
static void add_senders(json_t *needs, const json_t *results)
{
    json_auto_t *shapes = json_object(), *topics = json_object();
    EACH_ITEM (stack, json_object_get(results, "stacks")) {
        g_auto(GStrv) ids =
            g_strsplit(field_is(stack, "bridge", "off") ? field(stack, "shapes") : "", " ", -1);
        for (char **id = ids; *id; id++) {
            json_t *shape = json_object_get(json_object_get(results, "shapes"), *id);
            json_object_set(shapes, *id, shape);
            add_once(list_at(topics, field(shape, "package")), field(shape, "topic"));
        }
    }
    EACH_MEMBER (id, shape, shapes) {
        const char *topic = spec_name_of(field(shape, "topic")), *package = field(shape, "package");
        if (!topic || has_text(json_object_get(topics, package), topic))
            continue;
        json_t *rows = need_of(needs, package, "sends", topic);
        EACH_ITEM (stack, json_object_get(results, "stacks")) {
            EACH_MEMBER (name, sent, field_is(stack, "bridge", "off") ? json_at(stack, "sent") : NULL) {
                g_autofree char *clause = g_strndup(name, strcspn(name, " "));
                if (strstr(field(sent, ""), id))
                    add_once(rows, clause);
            }
        }
    }
}

static void add_if_renamed(json_t *topics, const char *type)
{
    if (legacy_name_of(type))
        add_once(topics, type);
    else if (g_str_has_suffix(type, ":stop"))
        add_once(topics, SKILL_STOP);
}

/* The renamed topics among those that the failed check had sent. A turn that ended was heard. */
static json_t *topics_sent(const json_t *fault, const json_t *item)
{
    bool turn_ended = false;
    EACH_ITEM (frame, json_object_get(item, "frames"))
        turn_ended |= field_is(frame, "type", TURN_END);
    json_t *topics = json_array();
    EACH_ITEM (text, json_object_get(fault, "sent")) {
        g_auto(GStrv) parts = g_strsplit(field(text, ""), "\"", 5); /* the text may be cut */
        if (g_strv_length(parts) == 5 && g_str_equal(parts[0], "{") && g_str_equal(parts[1], "type") &&
            !(turn_ended && g_str_equal(parts[3], TURN_START)))
            add_if_renamed(topics, parts[3]);
    }
    return topics;
}

static json_t *topics_named(const json_t *fault)
{
    json_t *topics = json_array();
    g_auto(GStrv) words = g_strsplit(field(fault, "label"), " ", -1);
    for (char **word = words; *word; word++)
        add_if_renamed(topics, *word);
    return topics;
}

/* Its gap's, else the only one that the row blames. */
static char *package_at_fault(const json_t *results, const json_t *row, const json_t *fault)
{
    if (json_text_at(fault, "gap"))
        return package_normalise(
            field(json_object_get(json_at(results, "gaps"), field(fault, "gap")), "package"));
    json_auto_t *blamed = json_array();
    EACH_ITEM (package, json_object_get(row, "packages"))
        if (g_strv_contains(NAMES("fail", "blocked", "advice"), package_verdict(row, field(package, ""))))
            json_array_append(blamed, package);
    return json_array_size(blamed) == 1 ? g_strdup(field(blamed, "0")) : NULL;
}

/* A check that the bridge alone makes hold, or that names a topic and gets further with the bridge. */
static void add_hearer(json_t *needs, const json_t *results, const json_t *row, const char *list,
                       const json_t *fault)
{
    json_auto_t *bridged = json_copy((json_t *)fault), *named = topics_named(fault);
    json_object_set_new(bridged, "bridge", json_string("on"));
    const json_t *on = item_like(json_at(row, "cases"), bridged, NAMES("case", "bridge")),
                 *off = item_like(json_at(row, "cases"), fault, NAMES("case", "bridge")),
                 *faults = json_object_get(row, list);
    bool failed = item_like(faults, bridged, NAMES("case", "bridge", "label"));
    bool held = !failed && (has_text(json_at(on, "held"), field(fault, "label")) ||
                            has_text(json_at(on, "controls"), field(fault, "label")));
    bool further = failed && json_array_size(named) == 1 &&
                   !item_like(faults, bridged, NAMES("case", "bridge", "label", "seen"));
    if (!(held || further) || verdict_of(on) == VERDICT_UNSTABLE || verdict_of(off) == VERDICT_UNSTABLE)
        return;
    json_auto_t *topics = json_array_size(named) ? json_incref(named) : topics_sent(fault, off);
    g_autofree char *package = package_at_fault(results, row, fault);
    const char *topic = json_array_size(topics) == 1 ? field(topics, "0") : NULL;
    add_once(need_of(needs, package, topic ? "hears" : "unknown", topic), field(row, "id"));
}

void legacy_needs_add(json_t *results)
{
    if (!field_is(results, "bridge", "both"))
        return;
    json_t *needs = json_array();
    add_senders(needs, results);
    EACH_ITEM (row, json_object_get(results, "clauses"))
        for (const char *const *list = NAMES("findings", "blocked_by"); *list; list++)
            EACH_ITEM (fault, json_object_get(row, *list))
                if (field_is(fault, "bridge", "off"))
                    add_hearer(needs, results, row, *list, fault);
    EACH_ITEM (need, needs)
        items_sort(json_object_get(need, "rows"), NAMES(""));
    items_sort(needs, NAMES("package", "how", "legacy"));
    json_object_set_new(results, "legacy_topics", needs);
}
