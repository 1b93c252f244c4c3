#include "daemon/secrets.h"

#include "base/files.h"

#include <errno.h>
#include <libwebsockets.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHORTEST_TOKEN = 16,
    LONGEST_TOKEN = 512
};

static bool make_token(const char *path, GError **error)
{
    guchar noise[32];
    if (getentropy(noise, sizeof noise) != 0)
        return fail_trouble(error, "cannot make a token: %s", g_strerror(errno));
    g_autofree char *token = g_compute_checksum_for_data(G_CHECKSUM_SHA256, noise, sizeof noise);
    return g_file_set_contents_full(path, token, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

char *token_load(const char *state, GError **error)
{
    g_autofree char *path = g_build_filename(state, "token", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !make_token(path, error))
        return NULL;
    g_autofree char *token = file_read_text(path, LONGEST_TOKEN, error);
    if (!token)
        return NULL;
    if (strlen(g_strstrip(token)) < SHORTEST_TOKEN)
        fail_input(error, "%s: a token has at least %d characters; remove the file to get a new one", path,
                   SHORTEST_TOKEN);
    else if (chmod(path, 0600) != 0)
        fail_trouble(error, "cannot make %s private: %s", path, g_strerror(errno));
    else
        return g_steal_pointer(&token);
    return NULL;
}

bool token_matches(const char *token, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (!authorization || g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return false;
    const char *offered = authorization + strlen(scheme);
    return strlen(offered) == strlen(token) &&
           lws_timingsafe_bcmp(offered, token, (uint32_t)strlen(token)) == 0;
}

char *secrets_withdraw(void)
{
    const char *address = g_getenv(WEBHOOK_VARIABLE);
    char *webhook = address && *address ? g_strdup(address) : NULL;
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        char *value = getenv(*name);
        if (value && g_regex_match_simple("TOKEN|SECRET|WEBHOOK|API_?KEY|ACCESS_KEY", *name,
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            explicit_bzero(value, strlen(value));
            g_unsetenv(*name);
        }
    }
    return webhook;
}
