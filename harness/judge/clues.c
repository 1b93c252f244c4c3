/* What a clean attempt consulted on the way to each expectation, and where in the evidence that is. */
#include "judge/trial.h"

#define MOST_PLACES 3

/* json_at takes no case. */
static _Thread_local Case *listener;

void clues_listen(Case *t)
{
    listener = t;
}

static void note(Case *t, Clue model, const char *separators)
{
    if (!t || !trial_of(t) || t->trial->kind != TRIAL_CLEAN)
        return;
    Clue *clue = allocate(t, sizeof *clue);
    *clue = model;
    clue->path = model.path ? g_strdelimit((char *)text(t, "%s", model.path), separators, '\n') : NULL;
    g_ptr_array_add(t->trial->clues, clue);
}

void clues_note_reading(Case *t, const Reading *reading)
{
    note(t, (Clue){.reading = reading}, "");
}

void clues_note_match(Case *t, const json_t *value, const json_t *pattern)
{
    note(t, (Clue){.value = value, .pattern = pattern}, "");
}

const Clue *clue_back(const Case *t, guint back)
{
    const GPtrArray *clues = t->trial->clues;
    return back < clues->len ? clues->pdata[clues->len - 1 - back] : NULL;
}

json_t *consult(const json_t *value, const char *path)
{
    json_t *found = json_at(value, path);
    note(listener, (Clue){.value = value, .path = path, .found = found}, ".");
    return found;
}

json_t *consult_member(const json_t *object, const char *key)
{
    json_t *found = json_object_get(object, key);
    note(listener, (Clue){.value = object, .path = key, .found = found}, "");
    return found;
}

/* Appends to `path` the steps to that very value. A clue's value may be gone, so it is not read. */
static bool find_path(const json_t *within, const json_t *value, json_t *path)
{
    if (within == value)
        return true;
    EACH_MEMBER (key, member, (json_t *)within)
        if (find_path(member, value, path))
            return json_array_insert_new(path, 0, json_string(key)) == 0;
    EACH_ITEM (item, within)
        if (find_path(item, value, path))
            return json_array_insert_new(path, 0, json_integer((json_int_t)item_index)) == 0;
    return false;
}

GArray *places_of(Case *t, const json_t *value)
{
    GArray *places = case_own(t, g_array_new(false, false, sizeof(Place)), (GDestroyNotify)g_array_unref);
    const GPtrArray *readings = t->trial->readings;
    bool has_address = value && value != json_null() && value != json_true() && value != json_false();
    for (guint i = readings->len; has_address && i-- > 0 && places->len < MOST_PLACES;) {
        const Reading *reading = readings->pdata[i];
        for (guint nth = 0; nth < reading->frames->len; nth++) {
            Place place = {reading, (int)nth, case_own_json(t, json_array())};
            if (find_path(((const Frame *)reading->frames->pdata[nth])->json, value, (json_t *)place.path)) {
                g_array_append_val(places, place);
                break;
            }
        }
    }
    return places;
}
