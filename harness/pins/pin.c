#include "pins/pin.h"

#include "pins/checkout.h"
#include "pins/git_version.h"
#include "pins/history.h"
#include "pins/origin.h"
#include "pins/remote.h"
#include "pins/store.h"
#include "pins/text.h"
#include "pins/wheel.h"

#include <string.h>

void pin_free(Pin *pin)
{
    if (!pin)
        return;
    g_free(pin->text);
    g_free(pin->folder);
    g_free(pin->base_branch);
    requirement_free(pin->wanted);
    g_free(pin);
}

Pin *pin_of_requirement(const Requirement *requirement)
{
    Pin *pin = g_new0(Pin, 1);
    Requirement *wanted = pin->wanted = requirement_copy(requirement);
    pin->kind = wanted->url ? PIN_GIT : PIN_RELEASE;
    if (!wanted->url) {
        pin->text = g_strconcat(wanted->name, wanted->specifiers, NULL);
        return pin;
    }
    g_free(wanted->ref);
    wanted->ref = wanted->revision ? g_steal_pointer(&wanted->revision) : g_strdup("HEAD");
    pin->text = g_strdup_printf("git+%s@%s", wanted->url, wanted->ref);
    g_autofree char *pull = text_capture("^refs/pull/(\\d{1,9})/head$", wanted->ref);
    pin->pull = (unsigned)g_ascii_strtoull(pull ?: "0", NULL, 10);
    return pin;
}

static bool holds(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static Pin *parse_checkout(const char *path, GError **error)
{
    g_autofree char *expanded =
        g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL) : g_strdup(path);
    g_autofree char *folder = realpath(expanded, NULL);
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        fail_input(error, "there is no such folder");
        return NULL;
    }
    if (!holds(folder, "pyproject.toml") && !holds(folder, "setup.py")) {
        fail_input(error, "this folder is no Python project: it has neither pyproject.toml nor setup.py");
        return NULL;
    }
    Pin *pin = g_new0(Pin, 1);
    *pin = (Pin){.kind = PIN_CHECKOUT, .wanted = g_new0(Requirement, 1), .folder = g_steal_pointer(&folder)};
    pin->wanted->url = file_url(pin->folder);
    return pin;
}

static Pin *parse_any(const char *text, GError **error)
{
    bool addressed = strstr(text, "://");
    if (!addressed && (g_file_test(text, G_FILE_TEST_IS_DIR) ||
                       g_regex_match_simple("^([.~]|[\\w.-]*/)", text, G_REGEX_RAW, 0)))
        return parse_checkout(text, error);
    g_auto(GStrv) named = text_match("^\\s*(\\w[\\w.-]*)\\s*(?:@\\s*([^\\s:]+)|#([1-9]\\d{0,8}))\\s*$", text);
    if (named) {
        Pin *pin = g_new0(Pin, 1);
        *pin = (Pin){.kind = PIN_GIT,
                     .wanted = g_new0(Requirement, 1),
                     .pull = (unsigned)g_ascii_strtoull(named[3], NULL, 10)};
        pin->wanted->name = package_normalise(named[1]);
        pin->wanted->ref = pin->pull ? g_strdup_printf("refs/pull/%u/head", pin->pull) : g_strdup(named[2]);
        return pin;
    }
    g_autoptr(Requirement) requirement = requirement_parse(text, addressed ? error : NULL);
    if (!requirement && !addressed)
        fail_input(error, "a pin is NAME==VERSION, NAME@REF, NAME#PR, git+URL@REF or the path of a checkout");
    return requirement ? pin_of_requirement(requirement) : NULL;
}

Pin *pin_parse(const char *text, GError **error)
{
    g_autofree char *safe = text_without_logins(text);
    Pin *pin = parse_any(text, error);
    if (!pin) {
        g_prefix_error(error, "%s: ", safe);
        return NULL;
    }
    g_free(pin->text);
    pin->text = g_utf8_make_valid(safe, -1);
    return pin;
}

GPtrArray *pins_parse(const char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)pin_free);
    for (; texts && *texts; texts++) {
        Pin *pin = pin_parse(*texts, error);
        if (!pin)
            return NULL;
        g_ptr_array_add(pins, pin);
    }
    return g_steal_pointer(&pins);
}

bool pin_locate(Pin *pin, const Lock *lock, const Toolchain *tools, GError **error)
{
    return pin->kind != PIN_GIT || pin->wanted->url ||
           (pin->wanted->url = origin_of(lock, pin->wanted->name, tools, error));
}

static bool fetch(Pin *pin, const Lock *lock, const Toolchain *tools, GError **error)
{
    Requirement *wanted = pin->wanted;
    if (!toolchain_admit(tools, "this pin", error) || !pin_locate(pin, lock, tools, error))
        return false;
    wanted->revision = pin->kind == PIN_CHECKOUT ? checkout_commit(pin->folder, &pin->edited, tools, error)
                                                 : remote_resolve(wanted, wanted->ref, tools, error);
    if (wanted->revision && !wanted->name)
        wanted->name = wheel_project_name(wanted->revision, pin->text, tools, error);
    return wanted->revision && wanted->name;
}

bool pin_fetch(Pin *pin, const Lock *lock, const Toolchain *tools, GError **error)
{
    if (pin->kind == PIN_RELEASE || pin->wanted->revision || fetch(pin, lock, tools, error))
        return true;
    g_prefix_error(error, "%s: ", pin->wanted->origin ?: pin->text);
    return false;
}

bool pins_fetch(GPtrArray *pins, const Lock *lock, const Toolchain *tools, GError **error)
{
    for (unsigned i = 0; i < pins->len; i++)
        if (!pin_fetch(pins->pdata[i], lock, tools, error))
            return false;
    return true;
}

/* The entry for `commit`: that of the pin that names it, or else a snapshot, since no server has it. */
static Requirement *entry_for(const char *commit, GPtrArray *group, const char *story, GError **error)
{
    for (unsigned i = 0; i < group->len; i++) {
        const Pin *pin = group->pdata[i];
        if (!pin->edited && g_str_equal(pin->wanted->revision, commit))
            return requirement_copy(pin->wanted);
    }
    const Requirement *first = ((Pin *)group->pdata[0])->wanted;
    g_autoptr(Requirement) entry =
        requirement_copy(&(Requirement){.name = first->name, .extras = first->extras});
    entry->ref = g_strconcat("snapshot of ", story, NULL);
    g_autofree char *version = git_version_of(commit);
    entry->revision = store_snapshot(commit, version, &entry->url, error);
    return entry->revision ? g_steal_pointer(&entry) : NULL;
}

static char *describe(const Pin *pin)
{
    return pin->edited ? g_strdup_printf("%s with its uncommitted edits", pin->text)
                       : g_strdup_printf("%s (%.10s)", pin->text, pin->wanted->revision);
}

static Requirement *merge_group(GPtrArray *group, const Requirement *onto, GError **error)
{
    g_autofree char *commit = onto ? g_strdup(onto->revision) : NULL;
    g_autoptr(GString) story = g_string_new(NULL);
    if (onto)
        g_string_printf(story, "%s (%.10s)", onto->ref ?: "the base", onto->revision);
    for (unsigned i = 0; i < group->len; i++) {
        const Pin *pin = group->pdata[i];
        char *merged =
            commit ? history_merge(commit, pin->wanted->revision, error) : g_strdup(pin->wanted->revision);
        if (!merged) {
            g_prefix_error(error, "cannot merge %s onto %s: ", pin->text, story->str);
            return NULL;
        }
        g_free(commit);
        commit = merged;
        g_autofree char *described = describe(pin);
        g_string_append_printf(story, "%s%s", story->len ? " + " : "", described);
    }
    return onto && g_str_equal(commit, onto->revision) ? requirement_copy(onto)
                                                       : entry_for(commit, group, story->str, error);
}

static Requirement *combine_group(GPtrArray *group, const Lock *base, GError **error)
{
    const Pin *first = group->pdata[0];
    for (unsigned i = 1; i < group->len; i++) {
        const Pin *pin = group->pdata[i];
        if ((pin->kind == PIN_RELEASE || first->kind == PIN_RELEASE) &&
            !g_str_equal(pin->text, first->text)) {
            fail_input(error, "%s and %s both pin %s, and a release cannot be merged", first->text, pin->text,
                       first->wanted->name);
            return NULL;
        }
    }
    if (first->kind == PIN_RELEASE)
        return requirement_copy(first->wanted);
    const Requirement *onto = base ? lock_find(base, first->wanted->name) : NULL;
    return merge_group(group, onto && onto->url ? onto : NULL, error);
}

GPtrArray *pins_combine(GPtrArray *pins, const Lock *base, GError **error)
{
    g_autoptr(GPtrArray) combined = requirements_new();
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < pins->len; i++) {
        char *name = ((Pin *)pins->pdata[i])->wanted->name;
        if (!g_hash_table_add(done, name))
            continue;
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        for (unsigned k = i; k < pins->len; k++)
            if (g_str_equal(((Pin *)pins->pdata[k])->wanted->name, name))
                g_ptr_array_add(group, pins->pdata[k]);
        Requirement *entry = combine_group(group, base, error);
        if (!entry)
            return NULL;
        g_ptr_array_add(combined, entry);
    }
    return g_steal_pointer(&combined);
}
