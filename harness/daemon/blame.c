#include "daemon/blame.h"

#include "base/files.h"
#include "matrix/compare.h"
#include "pins/lock.h"
#include "pins/origin.h"
#include "report/text.h"

#define MOST_RERUNS 40

typedef struct {
    Night night;
    const json_t *target, *baseline;
    json_t *worse;
    char *old_lock; /* its name in the night's folder */
    const Lock *before, *after;
} Inquiry;

/* A pin that forced others to move is a suspect only until one of those does the harm alone. */
static bool is_settled(const json_t *change)
{
    return json_object_get(change, "blame") && !field_size(change, "blame.with");
}

static json_t *open_rows(const Inquiry *inquiry)
{
    json_t *ids = json_array();
    EACH_ITEM (change, inquiry->worse)
        if (!is_settled(change))
            json_array_append(ids, json_object_get(change, "id"));
    return ids;
}

/* The open rows against the baseline; NULL if none is open or the stack does not install or boot. */
static json_t *rerun(const Inquiry *inquiry, const char *name, const char *pin)
{
    json_auto_t *ids = open_rows(inquiry);
    g_autofree char *folder = g_build_filename(field(inquiry->target, "name"), "reruns", name, NULL);
    json_auto_t *results = json_array_size(ids) ? night_judge(&inquiry->night, inquiry->target,
                                                              inquiry->old_lock, pin, ids, folder, NULL)
                                                : NULL;
    return results ? compare_results(inquiry->baseline, results, false) : NULL;
}

static void close_with_note(json_t *change, const char *note)
{
    if (!json_object_get(change, "blame"))
        json_object_set_new(change, "blame", json_pack("{s:s}", "note", note));
}

static json_t *bisect_command(const Inquiry *inquiry, const char *id, const char *name)
{
    const Requirement *from = lock_find(inquiry->before, name), *to = lock_find(inquiry->after, name);
    if (!from || !from->url != !to->url)
        return NULL;
    g_autofree char *lock = g_build_filename(inquiry->night.out, inquiry->old_lock, NULL);
    g_autoptr(GString) command = g_string_new("ovos-conform bisect");
    for (const char *const *word =
             NAMES(id, name, from->url ? from->revision : from->version, to->url ? to->revision : to->version,
                   "--pins", lock, "--bridge", field(inquiry->target, "bridge"));
         *word; word++)
        put_word(g_string_append_c(command, ' '), *word);
    return json_text(command->str);
}

static void try_pin(const Inquiry *inquiry, const json_t *moved)
{
    const char *name = field(moved, "name");
    const Requirement *entry = lock_find(inquiry->after, name);
    g_autofree char *pin = entry->url ? g_strdup_printf("%s @ git+%s@%s", name, entry->url, entry->revision)
                                      : g_strdup_printf("%s==%s", name, field(moved, "to"));
    json_auto_t *trial = rerun(inquiry, name, pin), *forced = json_array();
    EACH_ITEM (other, json_object_get(trial, "pins"))
        if (!field_is(other, "name", name))
            json_array_append(forced, json_object_get(other, "name"));
    EACH_ITEM (change, inquiry->worse) {
        if (!compare_shows(trial, change) ||
            (json_object_get(change, "blame") && field_size(change, "blame.with") <= json_array_size(forced)))
            continue;
        json_t *blame = json_pack("{s:s, s:O, s:o*}", "pin", name, "with", forced, "bisect",
                                  bisect_command(inquiry, field(change, "id"), name));
        fields_copy(blame, moved, NAMES("from", "to"));
        json_object_set_new(change, "blame", blame);
    }
}

/* OVOS's own packages first: they are the likelier. */
static json_t *suspects_of(const Inquiry *inquiry, const json_t *moved_pins)
{
    json_t *suspects = json_array();
    size_t own = 0;
    EACH_ITEM (moved, moved_pins)
        if (json_text_at(moved, "to") && lock_find(inquiry->after, field(moved, "name")))
            json_array_insert(
                suspects, origin_is_ovos(field(moved, "name")) ? own++ : json_array_size(suspects), moved);
    return suspects;
}

/* Gives the note for the rows that no pin explains. */
static const char *inquire(const Inquiry *inquiry, const json_t *moved_pins)
{
    if (json_array_size(moved_pins) == 0)
        return "no pin moved, so the harness changed or the stack is unsteady";
    json_auto_t *control = rerun(inquiry, "earlier-pins", NULL);
    if (!control)
        return "the earlier pins can no longer be judged";
    EACH_ITEM (change, inquiry->worse) {
        if (compare_shows(control, change))
            close_with_note(
                change, "the earlier pins show it too now, so the harness changed or the stack is unsteady");
        else if (item_like(json_object_get(control, "unjudged"), change, NAMES("id")))
            close_with_note(change, "the earlier pins can no longer be judged");
    }
    json_auto_t *suspects = suspects_of(inquiry, moved_pins);
    EACH_ITEM (moved, suspects) {
        if (moved_index == MOST_RERUNS)
            return "none of the first " G_STRINGIFY(MOST_RERUNS) " pins that moved causes it alone";
        try_pin(inquiry, moved);
    }
    return "no pin that could be moved alone causes it";
}

void blame_regressions(const Night *night, const json_t *target, const json_t *baseline, json_t *comparison)
{
    json_auto_t *worse = json_array();
    EACH_ITEM (change, json_object_get(comparison, "worse"))
        if (!json_object_get(change, "blame"))
            json_array_append(worse, change);
    if (!json_array_size(worse))
        return;
    g_autofree char *old_lock = g_strconcat(field(target, "name"), ".earlier.lock", NULL);
    g_autofree char *old_path = g_build_filename(night->out, old_lock, NULL);
    g_autofree char *new_path = g_strdup_printf("%s/%s.lock", night->out, field(target, "name"));
    g_autoptr(Lock) before =
        file_write_text(old_path, field(baseline, "lock"), NULL) ? lock_load(old_path, NULL) : NULL;
    g_autoptr(Lock) after = lock_load(new_path, NULL);
    Inquiry inquiry = {{night->settings, night->out, NULL}, target, baseline, worse, old_lock, before, after};
    EACH_ITEM (change, inquiry.worse)
        if (field_is(change, "to", "gone") || field_is(change, "from", "new") ||
            field_is(change, "from", "untested"))
            close_with_note(change, "the harness has changed: only one of the runs tests this clause");
    const char *note = before && after ? inquire(&inquiry, json_object_get(comparison, "pins"))
                                       : "the earlier lock cannot be read";
    EACH_ITEM (change, inquiry.worse)
        close_with_note(change, note);
}
