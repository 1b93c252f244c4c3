/* Which turn a frame belongs to. */
#include "monitor/private.h"

#include "matrix/fields.h"
#include "ovos/renamed.h"

#define ENTRY "ovos.utterance.handle"
#define LONGEST_KEY 200
#define STALE_SECONDS 60 /* after which an utterance that runs no handler is given up */

static void step_free(void *data)
{
    TurnStep *step = data;
    g_free(step->type);
    g_free(step->sender);
    g_free(step);
}

static void turn_free(Turns *turns, HeardTurn *turn)
{
    if (g_hash_table_lookup(turns->by_key, turn->key) == turn)
        g_hash_table_remove(turns->by_key, turn->key);
    g_queue_unlink(&turns->queue, &turn->link);
    g_queue_clear_full(&turn->steps, step_free);
    g_array_unref(turn->debts);
    json_decref(turn->states);
    json_decref(turn->copies);
    g_free(turn->key);
    g_free(turn->session_id);
    g_free(turn->owner);
    g_free(turn);
}

void turns_clear(Turns *turns)
{
    while (turns->queue.head)
        turn_free(turns, turns->queue.head->data);
}

/* One that had this key stays in the queue, for what it owes. */
static HeardTurn *turn_new(Turns *turns, const char *key, const Heard *frame)
{
    if (turns->queue.length == MOST_TURNS)
        turn_free(turns, turns->queue.head->data);
    HeardTurn *turn = g_new(HeardTurn, 1);
    *turn = (HeardTurn){.key = g_strdup(key),
                        .session_id = g_strndup(frame->session_id, LONGEST_KEY),
                        .link = {turn},
                        .number = ++turns->count,
                        .states = json_object(),
                        .copies = json_object(),
                        .debts = g_array_new(false, false, sizeof(Debt))};
    g_queue_push_tail_link(&turns->queue, &turn->link);
    g_hash_table_replace(turns->by_key, turn->key, turn);
    return turn;
}

/* Core gives an utterance its id after it has been on the bus. */
static HeardTurn *identify(Turns *turns, HeardTurn *waiting, const char *key, const Heard *frame)
{
    bool adopts = waiting && waiting->facts.utterances == 1 && !waiting->facts.markers;
    HeardTurn *turn = adopts ? waiting : turn_new(turns, key, frame);
    if (adopts) {
        g_hash_table_remove(turns->by_key, turn->key);
        g_free(turn->key);
        g_hash_table_replace(turns->by_key, turn->key = g_strdup(key), turn);
    }
    turn->facts.identified = true;
    turn->facts.utterances = 1;
    return turn;
}

HeardTurn *turn_for(Turns *turns, const Heard *frame, const char *tag)
{
    char by_session[LONGEST_KEY], by_id[LONGEST_KEY];
    const char *id = json_string_value(json_object_get(frame->context, "utterance_id"));
    g_snprintf(by_session, sizeof by_session, "%s %s", tag ? "tag" : "session", tag ?: frame->session_id);
    g_snprintf(by_id, sizeof by_id, "id %s", id ?: "");
    HeardTurn *own = g_hash_table_lookup(turns->by_key, by_session),
              *known = id ? g_hash_table_lookup(turns->by_key, by_id) : NULL;
    bool is_entry = g_str_equal(frame->topic, ENTRY);
    if (is_entry && known) /* a core that keeps the id that it is given */
        known->facts.utterances++;
    if (!id || is_entry)
        return own ?: turn_new(turns, by_session, frame);
    if (known)
        return known;
    /* Of utterances that overlap, it is not known which this is. */
    if (own && own->facts.utterances > 1) {
        own->facts.utterances--;
        own->facts.whole = false;
        json_object_clear(own->states);
        own = NULL;
    }
    return identify(turns, own, by_id, frame);
}

/* A client sends many a frame under both of its names. The second of such a pair is the twin. */
bool turn_takes_for_twin(HeardTurn *turn, const Heard *frame)
{
    if (!legacy_name_of(frame->topic))
        return json_object_get(frame->context, "_intent_compat_twin") &&
               g_str_has_suffix(frame->type, ".intent");
    int lead = (int)json_integer_value(json_object_get(turn->copies, frame->topic)),
        step = frame->type == frame->topic ? 1 : -1;
    json_object_set_new(turn->copies, frame->topic, json_integer(lead + step));
    return lead * step < 0;
}

static void begin_utterance(Turns *turns, HeardTurn **turn, const Heard *frame)
{
    HeardTurn *earlier = *turn;
    /* Or one lost marker would make a single turn of all that the session says afterwards. */
    bool stale = !earlier->handlers && frame->at - earlier->entered > STALE_SECONDS;
    if (MAX(earlier->facts.markers, earlier->facts.endings) < earlier->facts.utterances && !stale) {
        earlier->facts.utterances++;
        earlier->entered = frame->at;
        return;
    }
    /* One that began before the trace may still be open. */
    bool overlaps = !earlier->facts.utterances && earlier->under_way && !earlier->facts.markers;
    g_autofree char *key = g_strdup(earlier->key);
    json_auto_t *copies = json_pack("{s:O*}", ENTRY, json_object_get(earlier->copies, ENTRY));
    guint64 follows = earlier->number;
    *turn = turn_new(turns, key, frame);
    (*turn)->follows = follows;
    (*turn)->entered = frame->at;
    json_object_update((*turn)->copies, copies);
    (*turn)->facts = (TurnFacts){.whole = !turns->partial && !overlaps, .utterances = 1 + overlaps};
}

/* With no id, a marker that its session's turn has no call for may be the late one of the turn before. */
static HeardTurn *turn_ended_by_marker(HeardTurn *turn)
{
    if (turn->facts.identified || !turn->follows)
        return turn;
    GList *link = turn->link.prev;
    while (link && ((HeardTurn *)link->data)->number != turn->follows)
        link = link->prev;
    HeardTurn *earlier = link ? link->data : NULL;
    if (!earlier || earlier->facts.markers >= earlier->facts.utterances)
        return turn;
    bool surplus = turn->facts.markers >= turn->facts.utterances,
         early = !turn->facts.endings && earlier->debts->len;
    return surplus || early ? earlier : turn;
}

/* An old core announces no handler. There the skills' own signals stand in, which may be nested. */
static void count_events(HeardTurn *turn, const char *topic)
{
    bool by_skill = !turn->facts.identified && !turn->has_trio;
    if (g_str_equal(topic, END_MARKER)) {
        turn->facts.markers++;
    } else if (g_str_equal(topic, "ovos.intent.unmatched") ||
               g_str_equal(topic, "ovos.utterance.cancelled")) {
        turn->facts.endings++;
    } else if (g_str_has_prefix(topic, "ovos.intent.handler.")) {
        bool starts = g_str_has_suffix(topic, ".start");
        turn->has_trio = true;
        turn->handlers = MAX(0, turn->handlers + (starts ? 1 : -1));
        turn->facts.endings += !starts;
    } else if (by_skill && g_str_equal(topic, "mycroft.skill.handler.start")) {
        turn->handlers++;
    } else if (by_skill && turn->handlers && g_str_equal(topic, "mycroft.skill.handler.complete")) {
        turn->facts.endings += !--turn->handlers;
    }
}

void turn_add(Turns *turns, HeardTurn **where, const Heard *frame, const Sighting *sighting)
{
    g_queue_unlink(&turns->queue, &(*where)->link);
    g_queue_push_tail_link(&turns->queue, &(*where)->link);
    if (g_str_equal(frame->topic, ENTRY))
        begin_utterance(turns, where, frame);
    else if (g_str_equal(frame->topic, END_MARKER))
        *where = turn_ended_by_marker(*where);
    HeardTurn *turn = *where;
    count_events(turn, frame->topic);
    turn->under_way |= strstr(frame->topic, ".handler.start") || strstr(frame->topic, "get_response") ||
                       g_str_equal(frame->topic, "ovos.utterance.speak");
    /* An answer's turn lies inside that of its question. */
    if (!turn->facts.identified && turn->facts.utterances == 1 &&
        g_str_has_suffix(frame->type, ".converse.get_response"))
        turn->facts.utterances++;
    turn->owner = turn->owner ?: g_strdup(sighting->owner);
    if (turn->steps.length == MOST_STEPS)
        step_free(g_queue_pop_nth(&turn->steps, MOST_STEPS / 4));
    TurnStep step = {++turns->frames, sighting->place, frame->at,
                     g_strndup(frame->type, MIN(strlen(frame->type), LONGEST_KEY)),
                     .sender = g_strdup(frame->sender)};
    g_queue_push_tail(&turn->steps, g_memdup2(&step, sizeof step));
}
