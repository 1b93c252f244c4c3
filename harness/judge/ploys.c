/* The faults that should overturn an expectation, worked out from the clues of a clean attempt. */
#include "judge/trial.h"

#include "base/example.h"

#define MOST_FIELDS 4
#define MOST_READINGS 12
#define NEAR_READINGS 3 /* those further back get one ploy each */
#define MOST_PLOYS 16
#define MOST_PLOYS_OF_A_SPOILER 3

#define EACH_PLACE(place, t, value)                                                   \
    for (GArray *place##_all = places_of(t, value); place##_all; place##_all = NULL)  \
        for (guint place##_rank = 0; place##_rank < place##_all->len; place##_rank++) \
            for (const Place *place = &g_array_index(place##_all, Place, place##_rank); place; place = NULL)

static void add_ploy(Challenge *challenge, const Reading *reading, Ploy ploy)
{
    ploy.key = reading->key;
    ploy.shown = reading->shown;
    ploy.ordinal = reading->ordinal;
    ploy.onwards |= !reading->repeated;
    for (guint i = 0; i < challenge->ploys->len; i++) {
        const Ploy *other = &g_array_index(challenge->ploys, Ploy, i);
        if (other->effect == ploy.effect && other->key == ploy.key && other->ordinal == ploy.ordinal &&
            other->nth == ploy.nth && other->edit == ploy.edit && other->corrupt == ploy.corrupt &&
            other->onwards == ploy.onwards)
            return;
    }
    g_array_append_val(challenge->ploys, ploy);
    /* A verdict on a series of readings may outlast a fault in any one of them. */
    ploy.onwards = true;
    ploy.rank += 3;
    if (reading->first && ploy.effect == EFFECT_ALTER)
        add_ploy(challenge, reading->first, ploy);
}

/* The next attempt has another nonce, and other words. */
static const char *as_template(Case *t, const json_t *edit)
{
    g_autoptr(GString) template = g_string_new(dump(t, edit));
    EACH_MEMBER (name, value, t->names)
        if (json_is_string(value) && (g_str_has_prefix(name, "word") || g_str_equal(name, "nonce")))
            g_string_replace(template, json_string_value(value), text(t, "${%s}", name), 0);
    return intern(template->str);
}

/* On any other topic, the reading would merely miss the frame. */
static void add_other_topic(Case *t, Challenge *challenge, const Reading *reading, int nth, int rank)
{
    const Frame *frame = reading->frames->pdata[nth];
    for (char **wanted = reading->selector ? reading->selector->topics : NULL; wanted && *wanted; wanted++) {
        const char *topic = topic_example(t, *wanted);
        if (g_str_equal(topic, frame->type))
            continue;
        json_auto_t *edit = json_pack("{s:[s], s:o}", "path", "type", "value", json_text(topic));
        add_ploy(challenge, reading,
                 (Ploy){EFFECT_ALTER, .nth = nth, .edit = as_template(t, edit), .rank = rank});
        return;
    }
}

/* Each edit is relative to the value. One that would replace a whole frame alters no field. */
static void add_edits(Case *t, Challenge *challenge, const json_t *value, const json_t *edits, int rank)
{
    EACH_PLACE (place, t, value) {
        EACH_ITEM (edit, edits) {
            json_t *whole = copy(t, edit), *path = copy(t, place->path);
            json_array_extend(path, json_at(edit, "path"));
            json_object_set(whole, "path", path);
            if (field_is(whole, "path.0", "type") && place->reading->selector)
                add_other_topic(t, challenge, place->reading, place->nth, rank);
            else if (json_array_size(path))
                add_ploy(challenge, place->reading,
                         (Ploy){EFFECT_ALTER, .nth = place->reading->listed ? place->nth : EVERY,
                                .edit = as_template(t, whole),
                                .rank = rank + (int)(edit_index + 2 * place_rank)});
        }
    }
}

/* Edits that give a match the other outcome. */
static json_t *overturning(Case *t, const json_t *pattern, const json_t *value)
{
    return case_own_json(t, pattern_matches(pattern, value) ? pattern_contradictions(pattern, value)
                                                            : json_pack("[{s:[], s:o*}]", "path", "value",
                                                                        pattern_example(pattern, value)));
}

static json_t *reversed(const json_t *array)
{
    json_t *result = json_array();
    EACH_ITEM (item, array)
        json_array_insert(result, 0, item);
    return result;
}

/* Of a value that is absent, not even the type is known. */
static json_t *other_values(Case *t, const json_t *value)
{
    json_auto_t *others =
        value ? json_pack("[o]", json_garbled(value))
              : json_pack("[[s], {s:s, s:s}, s]", "altered", "altered", "a", "altered:too", "a", "altered");
    if (json_array_size(value) || json_object_size(value))
        json_array_append_new(others, json_grown(value));
    if (json_array_size(value) > 1)
        json_array_append_new(others, reversed(value));
    if (json_is_number(value))
        json_array_append_new(others, json_integer(-1));
    json_t *edits = case_own_json(t, json_array());
    EACH_ITEM (other, others)
        json_array_append_new(edits, json_pack("{s:[], s:O}", "path", "value", other));
    return edits;
}

/* With no pattern, any other value will do. */
static json_t *field_edits(Case *t, const char *path, const json_t *value, const json_t *pattern)
{
    json_t *edits = pattern ? overturning(t, pattern, value) : other_values(t, value);
    g_auto(GStrv) steps = g_strsplit(path, "\n", -1);
    EACH_ITEM (edit, edits)
        for (size_t i = 0; steps[i]; i++)
            json_array_insert_new(json_at(edit, "path"), i,
                                  g_ascii_isdigit(*steps[i])
                                      ? json_integer(g_ascii_strtoll(steps[i], NULL, 10))
                                      : json_string(steps[i]));
    return edits;
}

static bool is_nothing(const json_t *value)
{
    return !value || value == json_null();
}

/* For the clue that is `back` from the last. A field of nothing is one of what was missed just before. */
static void add_field_edits(Case *t, Challenge *challenge, guint back, const Check *check, int rank)
{
    const Clue *clue = clue_back(t, back), *before;
    const char *path = clue->path ?: "";
    const json_t *pattern = clue->pattern;
    if (pattern && (before = clue_back(t, back + 1)) && before->path && before->found == clue->value) {
        clue = clue_back(t, ++back); /* the field that gave it, since a null has no address of its own */
        path = clue->path;
    }
    /* What the check matched may be this field, or a copy of it. */
    if (!pattern && check->pattern && (!clue->found || places_of(t, clue->value)->len) &&
        pattern_matches(check->pattern, clue->found))
        pattern = check->pattern;
    const json_t *value = clue->path ? clue->found : clue->value;
    while (is_nothing(clue->value) && (before = clue_back(t, ++back)) && before->path &&
           is_nothing(before->found)) {
        path = text(t, "%s%s%s", before->path, *path ? "\n" : "", path);
        clue = before;
    }
    const Reading *missed = !clue->value && clue_back(t, back) ? clue_back(t, back)->reading : NULL;
    if (missed && !missed->frames->len && *path) {
        EACH_ITEM (edit, field_edits(t, text(t, "data\n%s", path), NULL, pattern))
            add_ploy(challenge, missed,
                     (Ploy){EFFECT_INJECT, .edit = as_template(t, edit), .rank = rank + (int)edit_index});
    } else if (places_of(t, clue->value)->len) {
        add_edits(t, challenge, clue->value, field_edits(t, path, value, pattern), rank);
    }
}

static void add_blunt_ploys(Case *t, Challenge *challenge, const Reading *reading, int rank)
{
    if (!reading->frames->len || reading->listed)
        add_ploy(challenge, reading, (Ploy){EFFECT_INJECT, .rank = rank + (reading->frames->len ? 6 : 0)});
    if (!reading->frames->len && reading->listed)
        add_ploy(challenge, reading, (Ploy){EFFECT_INJECT, .corrupt = true, .rank = rank + 4});
    if (!reading->frames->len)
        return;
    if (!reading->controlled)
        add_ploy(challenge, reading, (Ploy){EFFECT_DROP, .nth = EVERY, .rank = rank + 1});
    add_ploy(challenge, reading, (Ploy){EFFECT_GARBLE, .nth = EVERY, .rank = rank + 2});
    add_other_topic(t, challenge, reading, 0, rank + (strchr(reading->shown, '*') ? 0 : 3));
    if (reading->listed) {
        add_ploy(challenge, reading, (Ploy){EFFECT_DUPLICATE, .rank = rank + 3});
        add_ploy(challenge, reading, (Ploy){EFFECT_CORRUPT, .nth = EVERY, .rank = rank + 4});
    }
    add_ploy(challenge, reading, (Ploy){EFFECT_GROW, .nth = EVERY, .rank = rank + 4});
    if (!reading->selector)
        return;
    add_ploy(challenge, reading, (Ploy){EFFECT_HASTEN, .nth = EVERY, .rank = rank + 5});
    add_ploy(challenge, reading, (Ploy){EFFECT_DELAY, .nth = EVERY, .rank = rank + 5});
}

/* What a loop over a list looks at comes after the list, and would hide it. */
static bool is_list(Case *t, const Clue *clue)
{
    return clue->path && places_of(t, clue->value)->len && json_array_size(clue->found) > 1;
}

/* A loop looks at the same field of one frame after another. */
static bool is_repeat(const Clue *clue, const Clue *later)
{
    return later && clue->path && !g_strcmp0(clue->path, later->path);
}

/* For a verdict that the suite worked out itself: whatever it consulted, the nearest first. */
static void add_ploys_from_clues(Case *t, Challenge *challenge, const Check *check, int rank)
{
    g_autoptr(GHashTable) readings = g_hash_table_new(NULL, NULL);
    const Clue *clue;
    int fields = 0;
    for (guint back = 0; (clue = clue_back(t, back)) && g_hash_table_size(readings) < MOST_READINGS; back++) {
        int distance = rank + 3 * (int)g_hash_table_size(readings);
        guint before = challenge->ploys->len;
        if (g_hash_table_size(readings) >= NEAR_READINGS) {
            if (clue->reading && g_hash_table_add(readings, (void *)clue->reading) &&
                clue->reading->frames->len && !clue->reading->controlled)
                add_ploy(challenge, clue->reading, (Ploy){EFFECT_DROP, .nth = EVERY, .rank = rank + 5});
        } else if (clue->reading && g_hash_table_add(readings, (void *)clue->reading)) {
            add_blunt_ploys(t, challenge, clue->reading, distance + MIN(fields, 2));
            if (distance == 0 && !clue->reading->frames->len)
                topics_note_absence(t, check, clue->reading);
        } else if (!clue->reading && (fields < MOST_FIELDS || is_list(t, clue)) &&
                   !is_repeat(clue, clue_back(t, back - 1))) {
            add_field_edits(t, challenge, back, check, distance + 2 * MIN(fields, MOST_FIELDS / 2));
            fields += challenge->ploys->len > before;
        }
    }
}

/* A value that is absent, null or a truth value has no address of its own, so the field that gave it serves.
 */
static void add_ploys_for_pattern(Case *t, Challenge *challenge, const Check *check)
{
    const Clue *last = clue_back(t, 0);
    if (!check->frame && last && last->path && last->found == check->value)
        add_field_edits(t, challenge, 0, check, 0);
    if (!challenge->ploys->len)
        add_edits(t, challenge, check->value, overturning(t, check->pattern, check->value), 0);
    if (!check->frame)
        add_ploys_from_clues(t, challenge, check, challenge->ploys->len ? 3 : 0);
    challenge->wants_frame = check->frame && challenge->ploys->len;
    /* The empty pattern asks only that the frame came. */
    if (check->frame && json_is_object(check->pattern) && !json_object_size(check->pattern))
        EACH_PLACE (place, t, check->value)
            add_ploy(challenge, place->reading, (Ploy){EFFECT_DROP, .nth = EVERY});
}

static Challenge *add_challenge(Case *t, const Check *check)
{
    Challenge *challenge = g_new(Challenge, 1);
    *challenge = (Challenge){.label = intern(check->label),
                             .file = check->file,
                             .line = check->line,
                             .claim = check->claim,
                             .wants_frame = check->claim != CLAIM_PRESENCE && check->claim != CLAIM_COMPUTED,
                             .computed = check->claim == CLAIM_COMPUTED ||
                                         (check->claim == CLAIM_PATTERN && !check->frame),
                             .ploys = g_array_new(false, false, sizeof(Ploy))};
    g_ptr_array_add(t->trial->challenges, challenge);
    return challenge;
}

static void add_ploys_for_list(Case *t, Challenge *challenge, const Check *check, const Reading *reading)
{
    const Frame *first = reading->frames->pdata[0], *last = reading->frames->pdata[reading->frames->len - 1];
    if (check->claim == CLAIM_EACH) {
        add_edits(t, challenge, first->json, overturning(t, check->pattern, first->json), 0);
    } else if (check->claim == CLAIM_SEQUENCE && !g_str_equal(first->type, last->type)) {
        add_ploy(challenge, reading, (Ploy){.effect = EFFECT_DELAY});
    } else {
        add_ploy(challenge, reading, (Ploy){.effect = EFFECT_DUPLICATE});
        challenge = add_challenge(t, check);
        challenge->wants_frame = false;
        add_ploy(challenge, reading, (Ploy){.effect = EFFECT_DROP});
    }
}

static int by_rank(const void *a, const void *b)
{
    return ((const Ploy *)a)->rank - ((const Ploy *)b)->rank;
}

void challenges_add(Case *t, const Check *check)
{
    Challenge *challenge = add_challenge(t, check);
    const Reading *reading = clue_back(t, 0) ? clue_back(t, 0)->reading : NULL;
    if (check->claim == CLAIM_COMPUTED) {
        add_ploys_from_clues(t, challenge, check, 0);
    } else if (check->claim == CLAIM_PATTERN) {
        add_ploys_for_pattern(t, challenge, check);
    } else if (check->claim == CLAIM_ORDER) {
        EACH_PLACE (place, t, check->frame->json) {
            add_ploy(challenge, place->reading, (Ploy){EFFECT_DELAY, .nth = place->nth});
            add_ploy(challenge, place->reading, (Ploy){EFFECT_DELAY, .nth = EVERY, .rank = 1});
        }
    } else if (reading && check->claim == CLAIM_ABSENCE) {
        add_ploy(challenge, reading, (Ploy){.effect = EFFECT_INJECT});
        topics_note_absence(t, check, reading);
    } else if (reading && check->claim == CLAIM_PRESENCE) {
        add_ploy(challenge, reading, (Ploy){EFFECT_DROP, .nth = EVERY});
    } else if (reading) {
        add_ploys_for_list(t, challenge, check, reading);
    }
    g_array_sort(challenge->ploys, by_rank);
    guint most = t->info.spoils ? MOST_PLOYS_OF_A_SPOILER : MOST_PLOYS;
    g_array_set_size(challenge->ploys, MIN(challenge->ploys->len, most));
}
