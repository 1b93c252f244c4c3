#include "pins/wheel.h"

#include "pins/builder.h"
#include "pins/git_version.h"
#include "pins/remote.h"
#include "pins/store.h"
#include "pins/text.h"
#include "pins/uv.h"

#include <errno.h>
#include <stdio.h>

#define CHECKSUM_FILE "sha256"
#define NEEDS_FILE "needs"

static char *checksum_of(const char *path)
{
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

/* NULL if the folder has none, or a damaged one. */
static char *kept_wheel(const char *folder)
{
    g_autofree char *wheel = scratch_find(folder, "*.whl"),
                    *note = g_build_filename(folder, CHECKSUM_FILE, NULL);
    g_autofree char *found = checksum_of(wheel), *noted = file_head(note, 64);
    cache_touch(folder);
    return found && g_strcmp0(found, noted) == 0 ? g_steal_pointer(&wheel) : NULL;
}

/* Of all that a build leaves, only the wheel that matches `glob` is kept. */
static char *build_into(const char *folder, const Scratch *scratch, const char *readable,
                        const char *const *arguments, const char *glob, const char *label,
                        const Toolchain *tools, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    g_autofree char *purpose = g_strconcat("build ", label, NULL);
    if (!uv_confined(tools, scratch, readable, arguments, &output, error) ||
        !toolchain_succeeded(&output, purpose, error))
        return NULL;
    g_autofree char *built = scratch_find(scratch, glob), *checksum = checksum_of(built);
    g_autofree char *name = built ? text_capture("/([\\w.+!-]+)$", built) : NULL;
    g_autofree char *wheel = g_build_filename(folder, name, NULL),
                    *note = g_build_filename(folder, CHECKSUM_FILE, NULL);
    tree_remove(folder);
    if (!name || !checksum)
        fail_trouble(error, "the build of %s left no wheel", label);
    else if (file_write_text(note, checksum, error) &&
             (rename(built, wheel) == 0 ||
              fail_trouble(error, "cannot keep %s: %s", wheel, g_strerror(errno))))
        return g_steal_pointer(&wheel);
    return NULL;
}

/* With no builder, uv fetches what the project asks for as it goes. */
static char *build_with(const Environment *builder, const char *folder, const char *commit, const char *label,
                        const Toolchain *tools, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *source = scratch ? g_build_filename(scratch, "source", NULL) : NULL;
    const char *build[] = {"build",
                           "--wheel",
                           "--no-sources",
                           "--python",
                           builder ? builder->python : tools->python,
                           "-o",
                           "built",
                           "source",
                           builder ? "--no-build-isolation" : NULL,
                           NULL};
    return source && store_export(commit, source, error) && git_version_furnish(commit, source, error)
               ? build_into(folder, scratch, builder ? builder->folder : NULL, build, "built/*.whl", label,
                            tools, error)
               : NULL;
}

static char *build_commit(const char *folder, const char *commit, const char *label, const Toolchain *tools,
                          GError **error)
{
    g_autofree char *pyproject = store_read(commit, "pyproject.toml");
    g_autofree char *setup = store_read(commit, "setup.py");
    if (!pyproject && !setup) {
        fail_input(error, "%s is no Python project: it has neither pyproject.toml nor setup.py", label);
        return NULL;
    }
    g_autoptr(Environment) builder = builder_for(pyproject, tools);
    toolchain_say(tools, "Building %s", label);
    return (builder ? build_with(builder, folder, commit, label, tools, NULL) : NULL)
               ?: build_with(NULL, folder, commit, label, tools, error);
}

static char *wheel_of(const char *commit, const char *label, const Toolchain *tools, GError **error)
{
    g_autofree char *tree = store_tree_id(commit, error), *version = tree ? git_version_of(commit) : NULL;
    if (!tree)
        return NULL;
    g_autofree char *key = g_strjoin(" ", tree, tools->python_version, version, NULL);
    g_autofree char *folder = cache_slot(WHEELS_FOLDER, key);
    g_auto(CacheGuard) guard = cache_guard(folder, error);
    return guard < 0 ? NULL : kept_wheel(folder) ?: build_commit(folder, commit, label, tools, error);
}

static char *line_of(const Requirement *entry, const char *what)
{
    return g_strconcat(entry->name, entry->extras ?: "", what, entry->marker ? " ; " : NULL, entry->marker,
                       NULL);
}

static char *address_of(const char *wheel)
{
    g_autofree char *escaped = g_uri_escape_string(wheel, "/+", FALSE);
    return g_strconcat(" @ file://", escaped, NULL);
}

char *wheel_of_release(const Requirement *entry, bool build, const Toolchain *tools, GError **error)
{
    g_autofree char *hashes = text_replace("(\\S+)", entry->hashes ?: "", "--hash=\\1");
    g_autofree char *line = g_strdup_printf("%s==%s %s\n", entry->name, entry->version, hashes);
    g_autofree char *key = g_strconcat(line, tools->python_version, NULL),
                    *folder = cache_slot(WHEELS_FOLDER, key);
    if (!build && !g_file_test(folder, G_FILE_TEST_EXISTS))
        return NULL;
    g_auto(CacheGuard) guard = cache_guard(folder, error);
    g_autofree char *wheel = guard >= 0 ? kept_wheel(folder) : NULL;
    g_autoptr(Scratch) scratch = guard >= 0 && !wheel && build ? scratch_new(error) : NULL;
    /* uv builds from the index only in order to install, and then the wheel is in its cache. */
    const char *install[] = {"pip",      "install", "-q", "--no-deps", "--python", tools->python,
                             "--target", "site",    "-r", "wanted",    NULL};
    g_autofree char *label = g_strjoin(" ", entry->name, entry->version, NULL);
    g_autofree char *glob = g_strdup_printf("cache/sdists-*/%s/*.whl", entry->name);
    if (scratch && scratch_write(scratch, "wanted", line, error)) {
        toolchain_say(tools, "Building %s", label);
        wheel = build_into(folder, scratch, NULL, install, glob, label, tools, error);
    }
    g_autofree char *address = wheel ? address_of(wheel) : NULL;
    return address ? line_of(entry, address) : NULL;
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
    return address_of(wheel);
}

char *wheel_requirement(Requirement *entry, const Toolchain *tools, GError **error)
{
    g_autofree char *what = entry->url ? wheel_url(entry, tools, error) : g_strdup(entry->specifiers ?: "");
    if (!what) {
        if (entry->origin)
            g_prefix_error(error, "%s: ", entry->origin);
        return NULL;
    }
    return line_of(entry, what);
}

char *wheel_needs(const char *address, const Toolchain *tools)
{
    g_autofree char *wheel = g_filename_from_uri(address, NULL, NULL),
                    *folder = g_path_get_dirname(wheel ?: "");
    g_autofree char *note = g_build_filename(folder, NEEDS_FILE, NULL);
    char *needs = NULL;
    if (wheel && !g_file_get_contents(note, &needs, NULL, NULL) &&
        toolchain_script(tools, "read", "needs.py", wheel, NULL, &needs, NULL))
        file_write_text(note, needs, NULL);
    if (needs && !*needs)
        g_clear_pointer(&needs, g_free);
    return needs;
}
