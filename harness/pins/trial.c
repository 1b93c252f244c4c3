#include "pins/trial.h"

#include "pins/amend.h"
#include "pins/forge.h"
#include "pins/moves.h"
#include "pins/pin.h"
#include "pins/remote.h"
#include "pins/resolve.h"
#include "pins/store.h"

#include <string.h>

void trial_free(Trial *trial)
{
    if (!trial)
        return;
    lock_free(trial->base);
    lock_free(trial->candidate);
    g_ptr_array_unref(trial->warnings);
    g_free(trial);
}

/* Takes the text, which may be NULL. */
static void warn(Trial *trial, const Toolchain *tools, char *text)
{
    if (!text)
        return;
    toolchain_say(tools, "warning: %s", text);
    g_ptr_array_add(trial->warnings, text);
}

/* Adds the pin's repository at the base's ref. A folder that knows of no such branch leaves the lock's pin.
 */
static bool add_base_of(Trial *trial, GPtrArray *changes, const Pin *pin, const char *ref,
                        const Toolchain *tools, GError **error)
{
    g_autoptr(Requirement) entry = requirement_copy(pin->wanted);
    g_clear_pointer(&entry->revision, g_free);
    g_clear_pointer(&entry->ref, g_free);
    if (ref) {
        entry->ref = g_strdup(ref);
        entry->revision = remote_resolve(entry, ref, tools, error);
    } else if (pin->kind == PIN_GIT) {
        entry->revision = remote_trunk(entry, &entry->ref, tools, error);
    } else if (!(entry->revision = remote_trunk(entry, &entry->ref, tools, NULL)) ||
               g_str_equal(entry->ref, "HEAD")) {
        warn(trial, tools,
             g_strdup_printf("%s has no dev or default branch, so it is compared with the lock", pin->text));
        return true;
    }
    if (!entry->revision)
        return false;
    g_ptr_array_add(changes, g_steal_pointer(&entry));
    return true;
}

/* Borrowed, or NULL. */
static const char *base_named_for(const Pin *pin, const char *const *bases, bool only_its_own)
{
    const char *common = NULL;
    for (; bases && *bases; bases++) {
        const char *sign = strrchr(*bases, '=');
        g_autofree char *whose = sign ? g_strndup(*bases, (size_t)(sign - *bases)) : NULL;
        if (sign && (g_str_equal(whose, pin->text) || g_str_equal(whose, pin->wanted->name)))
            return sign + 1;
        common = sign || only_its_own ? common : *bases;
    }
    return common;
}

static bool check_bases(GPtrArray *pins, const char *const *bases, GError **error)
{
    for (; bases && *bases; bases++) {
        bool used = !strchr(*bases, '=');
        EACH_OF (const Pin, pin, pins)
            used |= base_named_for(pin, (const char *[]){*bases, NULL}, true) != NULL;
        if (!used)
            return fail_input(error, "--base %s names neither one of the change's pins nor its package",
                              *bases);
    }
    return true;
}

static GPtrArray *base_changes(Trial *trial, const Lock *lock, GPtrArray *pins, const TrialRequest *request,
                               const Toolchain *tools, GError **error)
{
    g_autoptr(GPtrArray) shared = pins_parse(request->with, error);
    g_autoptr(GPtrArray) changes =
        shared && pins_fetch(shared, lock, tools, error) ? pins_combine(shared, NULL, error) : NULL;
    for (unsigned i = 0; changes && i < pins->len; i++) {
        const Pin *pin = pins->pdata[i];
        const char *named = base_named_for(pin, request->bases, false);
        if (pin->kind != PIN_RELEASE && g_strcmp0(named, "lock") != 0 &&
            !requirements_find(changes, pin->wanted->name) &&
            !add_base_of(trial, changes, pin, named ?: pin->base_branch, tools, error))
            return NULL;
    }
    return g_steal_pointer(&changes);
}

static void say_moves(const char *side, const Lock *before, const Lock *after, GPtrArray *changes,
                      const Toolchain *tools)
{
    g_auto(GStrv) moves = moves_describe(before, after, changes);
    for (char **move = moves; *move; move++)
        toolchain_say(tools, "%s: %s", side, *move);
}

/* An override that the base does not need could move it to the very release that is on trial. */
static Lock *make_base(const Lock *lock, GPtrArray *changes, const char *const *overrides,
                       const Toolchain *tools, GError **error)
{
    g_autoptr(Lock) before = lock_copy(lock);
    if (changes->len == 0)
        return g_steal_pointer(&before);
    g_autoptr(GError) failure = NULL;
    Lock *base = lock_apply(before, changes, tools, &failure);
    if (!base && overrides && resolve_found_conflict(failure)) {
        g_clear_error(&failure);
        g_autoptr(Lock) lifted = lock_with_overrides(before, overrides, &failure);
        base = lifted ? lock_apply(lifted, changes, tools, &failure) : NULL;
    }
    if (base)
        say_moves("base", before, base, changes, tools);
    else
        g_propagate_prefixed_error(error, g_steal_pointer(&failure), "the base, without the change: ");
    return base;
}

/* The git pins of the base that a change can be merged onto, with their histories at hand. */
static Lock *merge_targets(const Lock *base, const Toolchain *tools, GError **error)
{
    g_autoptr(Lock) targets = lock_new(base->path);
    for (unsigned i = 0; i < base->entries->len; i++) {
        const Requirement *entry = base->entries->pdata[i];
        if (!entry->url || lock_entry_is_snapshot(entry))
            continue;
        if (!remote_obtain(entry, tools, error))
            return NULL;
        g_ptr_array_add(targets->entries, requirement_copy(entry));
    }
    return g_steal_pointer(&targets);
}

static bool same_code(const Requirement *a, const Requirement *b)
{
    if (!a || !b || !a->url != !b->url)
        return false;
    g_autofree char *left = a->url ? store_tree_id(a->revision, NULL) : g_strdup(a->version);
    g_autofree char *right = b->url ? store_tree_id(b->revision, NULL) : g_strdup(b->version);
    return g_strcmp0(left, right) == 0;
}

static void warn_of_surprises(Trial *trial, GPtrArray *changes, const Toolchain *tools)
{
    for (unsigned i = 0; i < trial->candidate->entries->len; i++) {
        const Requirement *after = trial->candidate->entries->pdata[i];
        const Requirement *before = lock_find(trial->base, after->name);
        if (after != lock_find(trial->candidate, after->name))
            continue;
        if (requirements_find(changes, after->name) && same_code(before, after))
            warn(trial, tools,
                 g_strdup_printf("the base already holds this %s, so the pin changes nothing%s", after->name,
                                 after->url ? "; `--base lock` compares with the lock" : ""));
        else if (!requirements_find(changes, after->name) &&
                 moves_downgraded(trial->base, trial->candidate, after->name))
            warn(trial, tools,
                 g_strdup_printf("the change forces a downgrade of %s from %s to %s", after->name,
                                 before->version, after->version));
    }
}

static bool holds_all_of(const Lock *lock, const Lock *other)
{
    EACH_OF (const Requirement, entry, other->entries)
        if (!same_code(lock_find(other, entry->name), lock_find(lock, entry->name)))
            return false;
    return true;
}

static bool make_candidate(Trial *trial, GPtrArray *pins, const TrialRequest *request, const Toolchain *tools,
                           GError **error)
{
    g_autoptr(Lock) targets = request->no_merge ? lock_new("") : merge_targets(trial->base, tools, error);
    g_autoptr(GPtrArray) changes = targets ? pins_combine(pins, targets, error) : NULL;
    g_autoptr(Lock) before = changes ? lock_with_overrides(trial->base, request->overrides, error) : NULL;
    if (!before || !(trial->candidate = lock_apply(before, changes, tools, error)))
        return false;
    if (holds_all_of(trial->base, trial->candidate) && holds_all_of(trial->candidate, trial->base))
        return fail_input(error, "the base already holds the whole change, so there is nothing to compare; "
                                 "name another with `--base REF`, or `--base lock`");
    say_moves("candidate", before, trial->candidate, changes, tools);
    warn_of_surprises(trial, changes, tools);
    return true;
}

Trial *trial_prepare(const Lock *lock, const TrialRequest *request, const Toolchain *tools, GError **error)
{
    g_autoptr(Trial) trial = g_new0(Trial, 1);
    trial->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pins = pins_parse(request->pins, error);
    if (!pins || !pins_fetch(pins, lock, tools, error) || !check_bases(pins, request->bases, error))
        return NULL;
    for (unsigned i = 0; i < pins->len; i++)
        warn(trial, tools, forge_ask(pins->pdata[i]));
    g_autoptr(GPtrArray) changes = base_changes(trial, lock, pins, request, tools, error);
    if (!changes || !(trial->base = make_base(lock, changes, request->overrides, tools, error)) ||
        !make_candidate(trial, pins, request, tools, error))
        return NULL;
    return g_steal_pointer(&trial);
}
