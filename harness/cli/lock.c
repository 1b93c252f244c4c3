#include "base/embedded.h"
#include "base/files.h"
#include "cli/absences.h"
#include "cli/commands.h"
#include "pins/amend.h"
#include "pins/moves.h"
#include "pins/relock.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char *path, *from, *channel, *as_of;
    ToolchainOptions toolchain;
    GStrv pins, overrides;
    gboolean update, dev;
} LockOptions;

static void lock_options_clear(LockOptions *options)
{
    g_free(options->path);
    g_free(options->from);
    g_free(options->channel);
    g_free(options->as_of);
    toolchain_options_clear(&options->toolchain);
    g_strfreev(options->pins);
    g_strfreev(options->overrides);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LockOptions, lock_options_clear)

static bool parse(char **argv, LockOptions *options, GError **error)
{
    const GOptionEntry entries[] = {{"pins", 0, 0, G_OPTION_ARG_FILENAME, &options->path,
                                     "The lock to change or make (pins.lock)", "FILE"},
                                    {"update", 0, 0, G_OPTION_ARG_NONE, &options->update,
                                     "Take the newest releases, and follow each git pin's ref", NULL},
                                    {"as-of", 0, 0, G_OPTION_ARG_FILENAME, &options->as_of,
                                     "Update, but only as far as this day", "DATE"},
                                    {"from", 0, 0, G_OPTION_ARG_FILENAME, &options->from,
                                     "Import a requirements file, a `pip freeze` or a `pip list`", "FILE"},
                                    {"channel", 0, 0, G_OPTION_ARG_FILENAME, &options->channel,
                                     "Lock a release channel", "stable|testing|alpha|FILE|URL"},
                                    {"dev", 0, 0, G_OPTION_ARG_NONE, &options->dev,
                                     "Pin every OVOS package to its repository's dev branch", NULL},
                                    {"override", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->overrides,
                                     "Use this requirement in place of the packages' own", "REQ"},
                                    {"python", 0, 0, G_OPTION_ARG_FILENAME, &options->toolchain.python,
                                     "The Python that builds git pins", "PATH"},
                                    SANDBOX_OPTIONS(&options->toolchain),
                                    G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "[PIN...]", (const GOptionEntry *[]){entries, NULL}, &options->pins, error))
        return false;
    if (options->dev && (options->from || options->channel))
        return fail_input(error, "--dev changes a lock that exists; run it after --from or --channel");
    options->path = options->path ?: g_strdup(LOCK_FILE);
    return true;
}

static Lock *built_in_lock(GError **error)
{
    return lock_parse(embedded_text(LOCK_FILE), "the built-in " LOCK_FILE, error);
}

static bool is_empty_or_was_a_lock(const char *path)
{
    g_autofree char *head = file_head(path, strlen(LOCK_HEADER) - 1);
    return head && (!*head || strncmp(head, LOCK_HEADER, strlen(LOCK_HEADER) - 1) == 0);
}

/* `before` is what the file holds now. An import replaces it, and may be the cure for a damaged lock. */
static Lock *starting_lock(const LockOptions *options, Lock **before, GError **error)
{
    bool replaces = options->from || options->channel;
    bool exists = g_file_test(options->path, G_FILE_TEST_EXISTS);
    if (exists)
        *before = lock_load(options->path, replaces ? NULL : error);
    else if (!replaces)
        *before = built_in_lock(error);
    if (!*before &&
        (!replaces ||
         (exists && !is_empty_or_was_a_lock(options->path) &&
          !fail_input(error, "%s is no lock, and would be overwritten; name another file with --pins",
                      options->path))))
        return NULL;
    *before = *before ?: lock_new(options->path);
    g_autoptr(Lock) start = replaces ? built_in_lock(error) : lock_copy(*before);
    return start ? lock_with_overrides(start, (const char *const *)options->overrides, error) : NULL;
}

static void print_moves(const Lock *before, const Lock *after, const char *path)
{
    g_auto(GStrv) moves = moves_describe(before, after, NULL);
    for (char **move = moves; *move; move++)
        puts(*move);
    if (*moves)
        printf("%s: %u moved\n", path, g_strv_length(moves));
    else
        printf("%s: nothing moved\n", path);
}

static void note_local_pins(const Lock *lock, const Toolchain *tools)
{
    EACH_OF (const Requirement, entry, lock->entries)
        if (lock_entry_is_local(entry) && !lock_entry_is_snapshot(entry))
            toolchain_say(
                tools,
                "%s is pinned to %s, so this lock works only on this machine. The lock in a run's results works anywhere",
                entry->name, entry->url);
}

ExitCode command_lock(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(LockOptions) options = {0};
    g_autoptr(Lock) before = NULL;
    g_autoptr(Lock) start = NULL;
    g_autoptr(Toolchain) tools = NULL;
    if (!parse(argv, &options, &error) || !(start = starting_lock(&options, &before, &error)) ||
        !(tools = toolchain_new(&options.toolchain, NULL, NULL, &error)))
        return error_report(error);
    Relock request = {.from = options.from,
                      .channel = options.channel,
                      .as_of = options.as_of,
                      .update = options.update,
                      .dev = options.dev,
                      .pins = (const char *const *)options.pins};
    g_autoptr(Lock) after = relock(start, &request, tools, &error);
    if (!after || !lock_save(after, options.path, &error))
        return error_report(error);
    note_local_pins(after, tools);
    print_moves(options.from || options.channel ? before : start, after, options.path);
    if (options.from || options.channel)
        absences_print(after);
    return EXIT_CLEAN;
}
