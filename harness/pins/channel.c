#include "pins/channel.h"

#include "base/files.h"
#include "pins/http.h"
#include "pins/network.h"
#include "pins/text.h"

#define CHANNELS_HOME "https://raw.githubusercontent.com/OpenVoiceOS/OpenVoiceOS/main"

static bool is_named(const char *channel)
{
    return g_strv_contains((const char *[]){"stable", "testing", "alpha", NULL}, channel);
}

static bool is_web(const char *place)
{
    return g_str_has_prefix(place, "http://") || g_str_has_prefix(place, "https://");
}

char *channel_label(const char *channel)
{
    if (is_named(channel))
        return g_strdup(channel);
    if (!is_web(channel))
        return g_canonicalize_filename(channel, NULL);
    g_autofree char *anonymous = text_without_logins(channel);
    return text_replace("[?#].*", anonymous, "");
}

static char *download(const char *url, const char *label, GError **error)
{
    g_auto(HttpReply) reply = {0};
    if (!http_request(url, NULL, NULL, &reply, error))
        g_prefix_error(error, "cannot download %s: ", label);
    else if (reply.status / 100 == 4 && reply.status != 429)
        fail_input(error, "cannot download %s: HTTP %ld", label, reply.status);
    else if (reply.status != 200)
        fail_trouble(error, "cannot download %s: HTTP %ld", label, reply.status);
    else
        return g_steal_pointer(&reply.body);
    return NULL;
}

GPtrArray *channel_read(const char *channel, GError **error)
{
    g_autofree char *place =
        is_named(channel) ? g_strdup_printf("%s/constraints-%s.txt",
                                            network_setting("OVOS_CONFORM_CHANNELS", CHANNELS_HOME), channel)
                          : g_strdup(channel);
    if (!is_web(place) && !g_file_test(place, G_FILE_TEST_EXISTS)) {
        fail_input(error, "%s: no such file; a channel is stable, testing, alpha, a file or a URL", place);
        return NULL;
    }
    g_autofree char *label = is_web(place) ? channel_label(place) : g_strdup(place);
    g_autofree char *text =
        is_web(place) ? download(place, label, error) : file_read_text(place, REQUIREMENTS_MAX_BYTES, error);
    if (text && text[strspn(text, " \t\r\n")] == '<') {
        fail_input(error, "%s is an HTML page, not a constraints file; use the address of the raw file",
                   label);
        return NULL;
    }
    g_autoptr(GPtrArray) constraints = text ? requirements_parse(text, label, error) : NULL;
    for (unsigned i = 0; constraints && i < constraints->len; i++)
        if (g_str_has_prefix(((Requirement *)constraints->pdata[i])->name ?: "", "ovos-"))
            return g_steal_pointer(&constraints);
    if (constraints)
        fail_input(error, "%s is no channel file: it constrains no package of OVOS", label);
    return NULL;
}

bool channel_takes_prereleases(const char *label, const GPtrArray *constraints)
{
    const Requirement *core = constraints ? requirements_find(constraints, "ovos-core") : NULL;
    return g_regex_match_simple("(?i)(?<![a-z])alpha(?![a-z])[^/]*$", label, G_REGEX_RAW, 0) ||
           (core && g_regex_match_simple("\\d(a|b|rc)\\d", core->specifiers ?: "", G_REGEX_RAW, 0));
}
