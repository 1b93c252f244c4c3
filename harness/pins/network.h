/* What every connection to a server has in common. */
#pragma once

#include <glib.h>
#include <string.h>

/* How long a server may stay silent: $OVOS_CONFORM_NETWORK_TIMEOUT, or 15. */
static inline unsigned network_patience_seconds(void)
{
    guint64 seconds = 15;
    g_ascii_string_to_unsigned(g_getenv("OVOS_CONFORM_NETWORK_TIMEOUT") ?: "", 10, 1, 3600, &seconds, NULL);
    return (unsigned)seconds;
}

/* A variable of the environment; `fallback` if it is unset or empty. */
static inline const char *network_setting(const char *name, const char *fallback)
{
    const char *value = g_getenv(name);
    return value && *value ? value : fallback;
}

#define GITHUB "https://github.com"

/* Where the repositories that are said to be on GitHub are, with no slash at the end. */
static inline char *network_forge(void)
{
    char *url = g_strdup(network_setting("GITHUB_SERVER_URL", GITHUB));
    if (g_str_has_suffix(url, "/"))
        *strrchr(url, '/') = '\0';
    return url;
}
