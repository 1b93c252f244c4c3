#include "daemon/night_summary.h"

#include "matrix/compare.h"
#include "pins/http.h"
#include "report/formats.h"

ExitCode night_summary_exit_code(const json_t *targets)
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

char *night_summary_text(const json_t *targets)
{
    static const char *const outcomes[] = {[EXIT_CLEAN] = "nothing got worse",
                                           [EXIT_FINDINGS] = "something got worse",
                                           [EXIT_TROUBLE] = "not everything could be judged"};
    GString *out = g_string_new(NULL);
    g_string_printf(out, "# Nightly conformance: %s\n", outcomes[night_summary_exit_code(targets)]);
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

bool night_summary_deliver(const char *webhook, const char *text, const json_t *summary, GError **error)
{
    json_auto_t *message = json_pack("{s:s}", "text", text);
    json_object_update(message, (json_t *)summary);
    g_autofree char *body = json_line(message);
    g_auto(HttpReply) reply = {0};
    if (!http_request(webhook, NAMES("Content-Type: application/json"), body, &reply, error)) {
        g_prefix_error(error, "the summary did not reach the webhook: ");
        return false;
    }
    return reply.status / 100 == 2 ||
           fail_trouble(error, "the webhook answered the summary with status %ld", reply.status);
}
