#include "daemon/settings.h"

#include <arpa/inet.h>

GOptionEntry *settings_options(Settings *s)
{
    const GOptionArg word = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"state", 0, 0, word, &s->state, "Jobs, history and baselines ($XDG_STATE_HOME/ovos-conform)", "DIR"},
        {"targets", 0, 0, word, &s->targets, "What to judge each night (dev, the channels and the lock)",
         "FILE"},
        {"pins", 0, 0, word, &s->pins, "The lock to start from (./pins.lock, else the built-in one)", "FILE"},
        {"gaps", 0, 0, word, &s->gaps, "The known gaps (./specs/gaps, else the built-in ones)", "DIR"},
        {"python", 0, 0, word, &s->toolchain.python, "The Python to run the stack on", "PATH"},
        SANDBOX_OPTIONS(&s->toolchain),
        {"keep", 0, 0, G_OPTION_ARG_INT, &s->keep, "Jobs that stay in the history (1000)", "N"},
        {"keep-files", 0, 0, G_OPTION_ARG_INT, &s->keep_files, "Jobs that keep their reports and logs (100)",
         "N"},
        G_OPTION_ENTRY_NULL};
    return g_memdup2(entries, sizeof entries);
}

GOptionEntry *settings_server_options(Settings *s)
{
    const GOptionArg words = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"port", 0, 0, G_OPTION_ARG_INT, &s->port,
         "The port (" G_STRINGIFY(DEFAULT_PORT) "); 0 takes a free one", "N"},
        {"bind", 0, 0, G_OPTION_ARG_FILENAME, &s->bind, "The IPv4 address to listen on (127.0.0.1)",
         "ADDRESS"},
        {"host", 0, 0, words, &s->hosts, "Also answer requests for this host name", "NAME"},
        {"allow", 0, 0, words, &s->owners, "Also let jobs name repositories under this address", "URL"},
        {"allow-folder", 0, 0, words, &s->folders, "Let jobs name checkouts under this folder", "DIR"},
        G_OPTION_ENTRY_NULL};
    return g_memdup2(entries, sizeof entries);
}

bool settings_settle(Settings *s, GError **error)
{
    g_autofree char *state = s->state ?: g_build_filename(g_get_user_state_dir(), "ovos-conform", NULL);
    s->state = g_canonicalize_filename(state, NULL);
    s->bind = s->bind ?: g_strdup("127.0.0.1");
    GStrv *lists[] = {&s->hosts, &s->owners, &s->folders};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = *lists[i] ?: g_new0(char *, 1);

    for (char **owner = s->owners; *owner; owner++)
        if (!g_regex_match_simple("^(https?|git|ssh)://[^/]", *owner, G_REGEX_RAW, 0))
            return fail_input(error, "--allow takes an address such as https://github.com/OWNER, not \"%s\"",
                              *owner);
    for (char **folder = s->folders; *folder; folder++)
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return fail_input(error, "--allow-folder: there is no folder %s", *folder);
    if (inet_pton(AF_INET, s->bind, &(struct in_addr){0}) != 1)
        return fail_input(error, "--bind takes an IPv4 address, not \"%s\"", s->bind);
    if (s->port < 0 || s->port > G_MAXUINT16)
        return fail_input(error, "--port takes a number from 0 to 65535");
    if (!toolchain_options_check(&s->toolchain, error))
        return false;
    return (s->keep > 0 && s->keep_files > 0) ||
           fail_input(error, "--keep and --keep-files must be at least 1");
}

void settings_clear(Settings *s)
{
    char *words[] = {s->state, s->targets, s->pins, s->gaps, s->bind};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_free(words[i]);
    toolchain_options_clear(&s->toolchain);
    g_strfreev(s->hosts);
    g_strfreev(s->owners);
    g_strfreev(s->folders);
}

void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *word = value ? g_strconcat(name, "=", value, NULL) : NULL;
    if (word)
        g_strv_builder_add(words, word);
}

void add_toolchain_options(GStrvBuilder *words, const Settings *settings)
{
    add_option(words, "--python", settings->toolchain.python);
    for (char **path = settings->toolchain.allow_read; path && *path; path++)
        add_option(words, "--allow-read", *path);
    if (settings->toolchain.no_sandbox)
        g_strv_builder_add(words, "--no-sandbox");
}

void add_run_options(GStrvBuilder *words, const Settings *settings, const char *out, const char *progress)
{
    add_option(words, "--gaps", settings->gaps);
    add_toolchain_options(words, settings);
    add_option(words, "--out", out);
    add_option(words, "--progress", progress);
}
