#include "pins/wheel.h"

#include "pins/cache.h"
#include "pins/remote.h"
#include "pins/store.h"
#include "pins/text.h"

#include <errno.h>
#include <stdio.h>

static bool build_into(const char *folder, const char *commit, const char *label, const Toolchain *tools,
                       GError **error)
{
    g_autofree char *pyproject = store_read(commit, "pyproject.toml");
    g_autofree char *setup = store_read(commit, "setup.py");
    if (!pyproject && !setup)
        return fail_input(error, "%s is no Python project: it has neither pyproject.toml nor setup.py",
                          label);
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    toolchain_say(tools, "Building %s", label);
    g_autofree char *source = g_build_filename(scratch, "source", NULL);
    g_autofree char *built = g_build_filename(scratch, "built", NULL);
    g_autofree char *wheels = g_path_get_dirname(folder);
    g_autofree char *purpose = g_strconcat("build ", label, NULL);
    const char *build[] = {"build", "--wheel", "--no-sources", "--python", tools->python,
                           "-o",    built,     source,         NULL};
    if (!store_export(commit, source, error) || !toolchain_uv_must(tools, purpose, scratch, build, error) ||
        !folder_make(wheels, error))
        return false;
    return rename(built, folder) == 0 || fail_trouble(error, "cannot keep %s: %s", folder, g_strerror(errno));
}

static char *wheel_of(const char *commit, const char *label, const Toolchain *tools, GError **error)
{
    g_autofree char *tree = store_tree_id(commit, error);
    if (!tree)
        return NULL;
    g_autofree char *relative = g_strdup_printf("wheels/%s-%s", tree, tools->python_version);
    g_autofree char *folder = cache_path(relative);
    g_auto(CacheGuard) guard = cache_guard(folder, error);
    if (guard < 0 ||
        (!g_file_test(folder, G_FILE_TEST_EXISTS) && !build_into(folder, commit, label, tools, error)))
        return NULL;
    cache_touch(folder);
    char *wheel = folder_find(folder, ".whl");
    if (!wheel)
        fail_trouble(error, "the build of %s left no wheel in %s", label, folder);
    return wheel;
}

static char *name_of(const char *wheel)
{
    g_autofree char *name = text_capture("/([^/-]+)-[^/]*$", wheel);
    return package_normalise(name ?: "");
}

char *wheel_project_name(const char *commit, const char *label, const Toolchain *tools, GError **error)
{
    /* Reading the name saves a build of a tree that may only be wanted merged. */
    g_autofree char *pyproject = store_read(commit, "pyproject.toml");
    g_autofree char *declared = text_capture(
        "(?m)^\\[project\\].*\\n(?:(?!\\[).*\\n)*?name\\s*=\\s*[\"']([\\w.-]+)[\"']", pyproject ?: "");
    if (declared)
        return package_normalise(declared);
    g_autofree char *wheel = wheel_of(commit, label, tools, error);
    return wheel ? name_of(wheel) : NULL;
}

static char *wheel_url(Requirement *entry, const Toolchain *tools, GError **error)
{
    g_autofree char *label = g_strdup_printf("%s at %.10s", entry->name, entry->revision);
    g_autofree char *wheel =
        remote_obtain(entry, tools, error) ? wheel_of(entry->revision, label, tools, error) : NULL;
    if (!wheel)
        return NULL;
    g_autofree char *name = name_of(wheel);
    if (!g_str_equal(name, entry->name)) {
        fail_input(error, "%s holds the package %s, not %s", entry->url, name, entry->name);
        return NULL;
    }
    g_free(entry->version);
    entry->version = text_capture("/[^/-]+-([^/-]+)-[^/]*$", wheel);
    g_autofree char *escaped = g_uri_escape_string(wheel, "/+", FALSE);
    return g_strconcat(" @ file://", escaped, NULL);
}

char *wheel_requirement(Requirement *entry, const Toolchain *tools, GError **error)
{
    g_autofree char *what = entry->url ? wheel_url(entry, tools, error) : g_strdup(entry->specifiers ?: "");
    if (!what) {
        if (entry->origin)
            g_prefix_error(error, "%s: ", entry->origin);
        return NULL;
    }
    return g_strconcat(entry->name, entry->extras ?: "", what, entry->marker ? " ; " : NULL, entry->marker,
                       NULL);
}
