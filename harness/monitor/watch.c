/* Hands each frame to the monitors of its topic, and takes their verdicts. */
#include "monitor/private.h"

#include "base/pattern.h"
#include "bus/transcript.h"
#include "matrix/fields.h"
#include "ovos/renamed.h"

#include <math.h>

#define MOST_TOPICS 4096
#define LONGEST_TOPIC 120
#define MOST_ATTEMPTS 65536
#define MANY_TURNS 32

static void release_json(void *value)
{
    json_decref(value);
}

Watch *watch_new(FindingHandler *on_finding, void *data)
{
    Watch *w = g_new(Watch, 1);
    *w = (Watch){on_finding,
                 data,
                 .turns.by_key = g_hash_table_new(g_str_hash, g_str_equal),
                 .listeners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                    (GDestroyNotify)g_ptr_array_unref),
                 .patterns = g_hash_table_new_full(NULL, NULL, NULL, release_json),
                 .records = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)record_free),
                 .states = json_object(),
                 .provoked = json_object(),
                 .next_debt = INFINITY,
                 .texts = g_string_chunk_new(256)};
    return w;
}

void watch_free(Watch *w)
{
    turns_clear(&w->turns);
    GHashTable *tables[] = {w->turns.by_key, w->listeners, w->patterns, w->records};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    json_decref(w->states);
    json_decref(w->provoked);
    g_string_chunk_free(w->texts);
    g_free(w->source);
    g_free(w);
}

void watch_begin(Watch *w, const char *source, bool partial)
{
    turns_clear(&w->turns);
    json_object_clear(w->states);
    json_object_clear(w->provoked);
    w->turns.partial = partial;
    char *name = g_utf8_make_valid(source, -1);
    g_free(w->source);
    w->source = name;
}

static const GPtrArray *listeners_of(Watch *w, const char *topic)
{
    GPtrArray *listeners = g_hash_table_lookup(w->listeners, topic);
    if (listeners)
        return listeners;
    if (g_hash_table_size(w->listeners) == MOST_TOPICS || strlen(topic) > LONGEST_TOPIC)
        g_hash_table_remove_all(w->listeners);
    listeners = g_ptr_array_new();
    EACH_OF (Monitor, monitor, monitors_all()) {
        g_auto(GStrv) topics = g_strsplit(monitor->topics, "|", -1);
        char **wanted = topics;
        while (*wanted &&
               !(strchr(*wanted, '*') ? g_pattern_match_simple(*wanted, topic) : g_str_equal(*wanted, topic)))
            wanted++;
        if (*wanted)
            g_ptr_array_add(listeners, monitor);
    }
    g_hash_table_insert(w->listeners, g_strdup(topic), listeners);
    return listeners;
}

/* Turns that overlap end in any order, so only one that began after the debt shows that time has passed. */
static bool outlasts(const HeardTurn *ended, const HeardTurn *debtor, const Debt *debt)
{
    return ended->number >
           debt->turns + (g_str_equal(debtor->session_id, ended->session_id) ? 0 : MANY_TURNS);
}

/* Those that fell due by `at`; and with `ended`, those that have no time and that it outlasts. */
static void collect_debts(Watch *w, double at, const HeardTurn *ended)
{
    w->next_debt = INFINITY;
    for (GList *link = w->turns.queue.head; link; link = link->next) {
        HeardTurn *turn = link->data;
        for (guint i = turn->debts->len; i-- > 0;) {
            Debt debt = g_array_index(turn->debts, Debt, i);
            bool due = debt.at >= 0 ? debt.at <= at : ended && outlasts(ended, turn, &debt);
            if (due && !turn->provoked)
                finding_note(w, debt.monitor, turn, debt.number, debt.expected, debt.seen);
            if (due)
                g_array_remove_index(turn->debts, i);
            else if (debt.at >= 0)
                w->next_debt = MIN(w->next_debt, debt.at);
        }
    }
}

void watch_pass_time(Watch *w, double at)
{
    if (at >= w->next_debt)
        collect_debts(w, at, NULL);
}

static Heard heard_of(const Sighting *sighting)
{
    const json_t *json = sighting->json, *context = json_object_get(json, "context"),
                 *session = json_object_get(context, "session");
    const char *type = json_string_value(json_object_get(json, "type")) ?: "",
               *topic = spec_name_of(type) ?: type;
    return (Heard){type,
                   topic,
                   topic != type ||
                       (legacy_name_of(type) && json_object_get(context, "_namespace_compat_twin")),
                   sighting->sender,
                   sighting->at,
                   !sighting->loose,
                   json,
                   json_object_get(json, "data"),
                   context,
                   session,
                   json_string_value(json_object_get(session, "session_id")) ?: "default"};
}

/* The frames of a session that are in no turn have nothing else in common. Nor has another case's frame with
 * an utterance that nothing took up: with no core, that turn never ends. */
static bool carries_on(const HeardTurn *turn, const Sighting *sighting)
{
    const TurnFacts *facts = &turn->facts;
    bool taken_up = facts->identified || turn->handlers || facts->endings || facts->markers;
    return facts->utterances && (taken_up || !sighting->attempt);
}

void watch_hear(Watch *w, const Sighting *sighting)
{
    watch_pass_time(w, sighting->at);
    Heard frame = heard_of(sighting);
    if (sighting->twin)
        return;
    HeardTurn *turn = turn_for(&w->turns, &frame, json_string_value(json_object_get(frame.context, TAG_KEY)));
    if (!sighting->no_twin && turn_takes_for_twin(turn, &frame))
        return;
    turn_add(&w->turns, &turn, &frame, sighting);
    if (turn->provoked)
        g_array_set_size(turn->debts, 0);
    turn->provoked = sighting->provoked || json_object_get(w->provoked, sighting->attempt ?: "") ||
                     (turn->provoked && carries_on(turn, sighting));
    w->sighting = sighting;
    w->frame = &frame;
    w->turn = turn;
    const GPtrArray *listeners = listeners_of(w, frame.topic);
    EACH_OF (const Monitor, monitor, listeners) {
        w->monitor = monitor;
        monitor->hear(w, &frame);
    }
    if (g_str_equal(frame.topic, END_MARKER) && turn->facts.utterances)
        collect_debts(w, frame.at, turn);
    g_string_chunk_clear(w->texts);
    w->sighting = NULL;
}

static bool is_posed(const Watch *w)
{
    return g_strcmp0(w->sighting->sender, HARNESS_SENDER) == 0;
}

void rule_kept(Watch *w)
{
    if (!is_posed(w) && !w->turn->provoked)
        record_of_monitor(w, w->monitor);
}

/* A case that breaks a rule itself means to, and what follows from that is not the stack's doing. */
void rule_broken(Watch *w, const char *expected, const char *seen)
{
    if (is_posed(w) && w->sighting->attempt && json_object_size(w->provoked) < MOST_ATTEMPTS)
        json_object_set_new(w->provoked, w->sighting->attempt, json_true());
    w->turn->provoked |= is_posed(w);
    if (!w->turn->provoked)
        finding_note(w, w->monitor, w->turn, w->turns.frames, expected, seen);
}

void rule_holds_if(Watch *w, bool holds, const char *expected, const char *seen)
{
    if (holds)
        rule_kept(w);
    else
        rule_broken(w, expected, seen);
}

/* `specs links` has checked it. */
static const json_t *pattern_of(Watch *w, const char *source)
{
    json_t *pattern = g_hash_table_lookup(w->patterns, source);
    if (!pattern)
        g_hash_table_insert(w->patterns, (void *)source, pattern = json_loads(source, JSON_DECODE_ANY, NULL));
    return pattern;
}

bool value_matches(Watch *w, const json_t *value, const char *pattern)
{
    return pattern_matches(pattern_of(w, pattern), value);
}

void rule_pattern(Watch *w, const char *pattern)
{
    if (value_matches(w, w->frame->json, pattern)) {
        rule_kept(w);
        return;
    }
    g_autofree char *differences = pattern_differences(pattern_of(w, pattern), w->frame->json),
                    *plain = without_values(differences);
    rule_broken(w, pattern, worded(w, "%s: %s", topic_shape(w), plain));
}

const char *worded(Watch *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(w->texts, text);
}

/* The topic that the monitor names, where it names one. */
const char *topic_shape(Watch *w)
{
    const Heard *frame = w->frame;
    g_auto(GStrv) topics = g_strsplit(w->monitor->topics, "|", -1);
    for (char **wanted = topics; *wanted; wanted++)
        if (!g_str_equal(*wanted, "*") && !g_str_has_suffix(*wanted, ".*") &&
            g_pattern_match_simple(*wanted, frame->topic))
            return worded(w, "%s", strchr(*wanted, '*') ? *wanted : frame->type);
    g_autoptr(GString) shape = g_string_new(frame->type);
    const json_t *ids[] = {json_at(frame->context, "skill_id"), json_at(frame->data, "skill_id")};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        if (json_string_length(ids[i]))
            g_string_replace(shape, json_string_value(ids[i]), "*", 1);
    if (g_str_has_prefix(shape->str, "*:"))
        return "*:*";
    return g_regex_match_simple("^[\\w.:*-]{1,120}\\z", shape->str, G_REGEX_RAW, 0)
               ? worded(w, "%s", shape->str)
               : "*";
}

const TurnFacts *turn_facts(Watch *w)
{
    return &w->turn->facts;
}

static json_t *state_in(json_t *states, const Monitor *monitor)
{
    if (!json_object_get(states, monitor->clause))
        json_object_set_new(states, monitor->clause, json_object());
    return json_object_get(states, monitor->clause);
}

json_t *turn_state(Watch *w)
{
    return state_in(w->turn->states, w->monitor);
}

json_t *trace_state(Watch *w)
{
    return state_in(w->states, w->monitor);
}

void rule_settled(Watch *w)
{
    GArray *debts = w->turn->debts;
    for (guint i = debts->len; i-- > 0;)
        if (g_array_index(debts, Debt, i).monitor == w->monitor)
            g_array_remove_index(debts, i);
}

void rule_owed(Watch *w, double seconds, const char *expected, const char *seen)
{
    rule_settled(w);
    Debt debt = {
        w->monitor,      expected,      seen, w->frame->at < 0 || seconds < 0 ? -1 : w->frame->at + seconds,
        w->turns.frames, w->turns.count};
    if (w->turns.partial)
        return;
    g_array_append_val(w->turn->debts, debt);
    w->next_debt = debt.at < 0 ? w->next_debt : MIN(w->next_debt, debt.at);
}
