#include "pins/forge.h"

#include "base/json.h"
#include "pins/cache.h"
#include "pins/http.h"
#include "pins/network.h"
#include "pins/text.h"

/* The body of an answer is never quoted: a proxy's error page may repeat the token. */
static json_t *ask(const char *repository, const char *route, GError **error)
{
    g_autofree char *api =
        text_replace("/+$", network_setting("GITHUB_API_URL", "https://api.github.com"), "");
    g_autofree char *url = g_strdup_printf("%s/repos/%s/%s", api, repository, route);
    g_autofree char *token = text_capture("(\\S+)", network_setting("GITHUB_TOKEN", ""));
    g_autofree char *authorization = token ? g_strconcat("Authorization: Bearer ", token, NULL) : NULL;
    const char *headers[] = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                             authorization, NULL};
    g_auto(HttpReply) reply = {0};
    if (!http_request(url, headers, NULL, &reply, error))
        return NULL;
    json_auto_t *answer = json_loads(reply.body, JSON_ALLOW_NUL, NULL);
    if (reply.status == 200 && json_is_object(answer))
        return json_incref(answer);
    if (reply.status == 429 || (reply.status == 403 && strcasestr(reply.body, "rate limit")))
        fail_trouble(error, "its rate limit is used up%s", token ? "" : "; GITHUB_TOKEN raises it");
    else if (reply.status == 401)
        fail_trouble(error, "it refuses GITHUB_TOKEN (HTTP 401)");
    else
        fail_trouble(error, "it answered HTTP %ld%s", reply.status,
                     reply.status == 200 ? " with no JSON" : "");
    return NULL;
}

/* NULL if all is well, and on error. */
static char *what_is_amiss(const char *repository, Pin *pin, GError **error)
{
    g_autofree char *pull_route = g_strdup_printf("pulls/%u", pin->pull);
    json_auto_t *pull = ask(repository, pull_route, error);
    g_autofree char *key = g_strjoin(" ", pin->wanted->url, pull_route, NULL),
                    *remembered = cache_slot("origins", key);
    pin->base_branch = pull ? g_strdup(json_text_at(pull, "base.ref")) : file_head(remembered, 1024);
    if (!pull)
        return NULL;
    if (pin->base_branch)
        file_write_text(remembered, pin->base_branch, NULL);
    if (json_is_true(json_at(pull, "merged")))
        return g_strdup("is already merged");
    if (g_strcmp0(json_text_at(pull, "state"), "closed") == 0)
        return g_strdup("is closed");
    const char *base = pin->base_branch ?: "dev";
    g_autofree char *escaped = g_uri_escape_string(base, "/", FALSE);
    g_autofree char *compare_route = g_strdup_printf("compare/%s...%s", escaped, pin->wanted->revision);
    json_auto_t *comparison = ask(repository, compare_route, error);
    json_int_t behind = json_integer_value(json_object_get(comparison, "behind_by"));
    return behind > 0 ? g_strdup_printf("is %" JSON_INTEGER_FORMAT " commit%s behind its base, %s", behind,
                                        behind == 1 ? "" : "s", escaped)
                      : NULL;
}

char *forge_ask(Pin *pin)
{
    g_autofree char *repository =
        pin->pull ? text_capture("/([\\w.-]+/[\\w.-]+?)(?:\\.git)?/*$", pin->wanted->url) : NULL;
    /* GitHub is not asked about a repository that lives elsewhere, unless the user has named an API. */
    if (!repository || (!network_setting("GITHUB_API_URL", NULL) && !strstr(pin->wanted->url, "github.com/")))
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *amiss = what_is_amiss(repository, pin, &error);
    if (error)
        return g_strdup_printf("GitHub's API did not tell the state of %s: %s", pin->text, error->message);
    return amiss ? g_strdup_printf("the pull request %s %s", pin->text, amiss) : NULL;
}
