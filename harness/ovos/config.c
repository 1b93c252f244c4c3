#include "ovos/config.h"

#include "base/files.h"

#define LONGEST_CONFIG ((size_t)1 << 20)

json_t *config_read(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, LONGEST_CONFIG, error);
    if (!text)
        return NULL;
    g_autoptr(GRegex) comments =
        g_regex_new("^\\h*(//|#).*", G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(comments, text, -1, 0, "", 0, NULL);
    json_error_t problem;
    json_auto_t *config = json_loads(plain, JSON_ALLOW_NUL | JSON_DECODE_ANY, &problem);
    if (!config)
        fail_input(error, "%s:%d: not valid JSON: %s", path, problem.line, problem.text);
    else if (!json_is_object(config))
        fail_input(error, "%s: not a JSON object", path);
    return json_is_object(config) ? json_incref(config) : NULL;
}
