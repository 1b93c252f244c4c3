#include "daemon/morning.h"

#include "matrix/compare.h"
#include "pins/network.h"
#include "report/formats.h"

#include <curl/curl.h>

ExitCode morning_exit_code(const json_t *targets)
{
    ExitCode code = EXIT_CLEAN;
    EACH_ITEM (target, targets) {
        if (field_size(target, "comparison.worse"))
            return EXIT_FINDINGS;
        if (json_text_at(target, "error") || field_size(target, "comparison.unjudged"))
            code = EXIT_TROUBLE;
    }
    return code;
}

static bool has_news(const json_t *target)
{
    const json_t *comparison = json_object_get(target, "comparison");
    return !comparison || field_size(comparison, "worse") || field_size(comparison, "better") ||
           field_size(comparison, "unjudged") || field_size(comparison, "pins");
}

static void put_target(GString *out, const json_t *target)
{
    const json_t *comparison = json_object_get(target, "comparison");
    put_prose(g_string_append(out, "\n## "), field(target, "name"));
    if (json_text_at(target, "error")) {
        g_autofree char *cause = g_strndup(field(target, "error"), 2000);
        put_indented(g_string_append(out, ": could not be judged\n\n"), "    ", cause);
    } else if (!comparison) {
        g_string_append_printf(out, ": first run\n\n%s. The next run is compared with this one.\n",
                               field(target, "totals"));
    } else {
        put_comparison_headline(g_string_append(out, ": "), comparison);
        g_string_append_c(out, '\n');
        if (json_is_true(json_object_get(target, "baseline_kept")))
            g_string_append(out,
                            "\nThis run is incomplete, so the next is compared with the same earlier one.\n");
        put_markdown_comparison(out, comparison);
        EACH_ITEM (gap, json_object_get(target, "closed_gaps")) {
            g_string_append(out, gap_index ? "- " : "\n### Gaps that closed\n\n- ");
            put_code(out, json_string_value(gap));
            g_string_append_c(out, '\n');
        }
    }
}

char *morning_text(const json_t *targets)
{
    static const char *const outcomes[] = {[EXIT_CLEAN] = "nothing got worse",
                                           [EXIT_FINDINGS] = "something got worse",
                                           [EXIT_TROUBLE] = "not everything could be judged"};
    GString *out = g_string_new(NULL);
    g_string_printf(out, "# Nightly conformance: %s\n", outcomes[morning_exit_code(targets)]);
    g_autoptr(GString) unchanged = g_string_new(NULL);
    EACH_ITEM (target, targets) {
        if (has_news(target))
            put_target(out, target);
        else
            put_prose(g_string_append(unchanged, unchanged->len ? ", " : ""), field(target, "name"));
    }
    if (unchanged->len)
        g_string_append_printf(out, "\nNothing changed in: %s.\n", unchanged->str);
    return g_string_free(out, false);
}

static size_t discard(G_GNUC_UNUSED char *bytes, G_GNUC_UNUSED size_t one, size_t length,
                      G_GNUC_UNUSED void *data)
{
    return length;
}

bool morning_deliver(const char *webhook, const char *text, const json_t *summary, GError **error)
{
    json_auto_t *message = json_pack("{s:s}", "text", text);
    json_object_update(message, (json_t *)summary);
    g_autofree char *body = json_line(message);
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, webhook);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)network_patience_seconds());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "ovos-conform/" CONFORM_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    if (network_setting("SSL_CERT_FILE", NULL))
        curl_easy_setopt(curl, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    CURLcode result = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    if (result != CURLE_OK)
        return fail_trouble(error, "the summary did not reach the webhook: %s", curl_easy_strerror(result));
    return status / 100 == 2 ||
           fail_trouble(error, "the webhook answered the summary with status %ld", status);
}
