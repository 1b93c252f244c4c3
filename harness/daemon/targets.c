#include "daemon/targets.h"

#include "base/embedded.h"
#include "base/files.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"

#define LARGEST_TARGETS ((size_t)1 << 20)

static bool check_time(const char *at, GError **error)
{
    return g_regex_match_simple("^(never|([01]?[0-9]|2[0-3]):[0-5][0-9])$", at, G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail_input(error, "\"%s\" is neither a time such as \"03:00\" nor \"never\"", at);
}

static bool check_name(const char *name, GError **error)
{
    return g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$", name, G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail_input(error, "\"%s\" must be up to 40 letters, digits, `_` and `-`", name);
}

static bool check_webhook(const char *url, GError **error)
{
    return g_regex_match_simple("^https?://", url, 0, 0) || fail_input(error, "not an http or https address");
}

static const Shape target_shape[] = {
    {"name", JSON_STRING, .check = check_name},
    {"lock", JSON_STRING, .optional = true},
    {"channel", JSON_STRING, .optional = true},
    {"skill-pins", JSON_STRING, .optional = true},
    {"fleet", JSON_STRING, .optional = true},
    {"langs", JSON_ARRAY, .optional = true},
    {"dev", JSON_TRUE, .optional = true},
    {"update", JSON_TRUE, .optional = true},
    {"pins", JSON_ARRAY, .optional = true},
    {"overrides", JSON_ARRAY, .optional = true},
    {"selectors", JSON_ARRAY, .optional = true},
    {"bridge", JSON_STRING, .optional = true, .choices = NAMES("on", "off", "both")},
    {0}};

static const Shape file_shape = {
    "a targets file", JSON_OBJECT, .closed = true,
    .members = (const Shape[]){{"format", .type = JSON_INTEGER},
                               {"at", JSON_STRING, .optional = true, .check = check_time},
                               {"webhook", JSON_STRING, .optional = true, .check = check_webhook},
                               {"targets", JSON_ARRAY, .members = target_shape, .closed = true},
                               {0}}};

static bool check_target(const json_t *targets, const json_t *target, const json_t *catalogue, GError **error)
{
    if (item_like(targets, target, NAMES("name")) != target)
        return fail_input(error, "two targets are named %s", field(target, "name"));
    if (json_text_at(target, "channel") && json_is_true(json_object_get(target, "dev")))
        return fail_input(error, "a target has either \"channel\" or \"dev\"");
    for (const char *const *list = NAMES("pins", "overrides", "selectors", "langs"); *list; list++)
        EACH_ITEM (word, json_object_get(target, *list))
            if (strchr("-", *field(word, "")))
                return fail_input(error, "each of \"%s\" must be text that does not start with `-`", *list);
    g_autofree const char **selectors = texts_of(json_object_get(target, "selectors"));
    json_auto_t *rows = catalogue_select(catalogue, selectors, error);
    return rows != NULL;
}

/* Paths in the file are relative to the file. */
static void settle(json_t *target, const char *path)
{
    g_autofree char *file = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(file);
    for (const char *const *key = NAMES("lock", "channel", "skill-pins", "fleet"); *key; key++) {
        g_autofree char *beside = g_canonicalize_filename(field(target, *key), folder);
        if (json_text_at(target, *key) &&
            (strcmp(*key, "lock") == 0 || g_file_test(beside, G_FILE_TEST_IS_REGULAR)))
            json_object_set_new(target, *key, json_text(beside));
    }
    json_object_set_new(target, "bridge",
                        json_string(json_text_at(target, "bridge")
                                        ?: json_text_at(target, "fleet") ? "on"
                                                                         : "both"));
}

json_t *targets_load(const char *path, GError **error)
{
    static const char built_in[] = "harness/daemon/assets/targets.json";
    g_autofree char *text =
        path ? file_read_text(path, LARGEST_TARGETS, error) : g_strdup(embedded_text(built_in));
    path = path ?: built_in;
    json_auto_t *file = text ? shape_read(text, path, &file_shape, error) : NULL;
    json_auto_t *catalogue = file ? catalogue_load(error) : NULL;
    if (!catalogue)
        return NULL;
    const json_t *targets = json_object_get(file, "targets");
    EACH_ITEM (target, targets) {
        if (!check_target(targets, target, catalogue, error)) {
            g_autofree char *where = g_strdup_printf("targets.%zu", target_index);
            g_prefix_error(error, "%s:%d: ", path, line_of(text, where));
            return NULL;
        }
        settle(target, path);
    }
    json_object_set_new(file, "at", json_string(json_text_at(file, "at") ?: "03:00"));
    return json_incref(file);
}

static gint64 moment_on(GDateTime *day, const char *at)
{
    g_autoptr(GDateTime) moment =
        g_date_time_new(g_date_time_get_timezone(day), g_date_time_get_year(day), g_date_time_get_month(day),
                        g_date_time_get_day_of_month(day), (int)strtol(at, NULL, 10),
                        (int)strtol(strchr(at, ':') + 1, NULL, 10), 0);
    return g_date_time_to_unix(moment);
}

gint64 targets_last_night(const char *at, GDateTime *now)
{
    if (!strchr(at, ':'))
        return 0;
    g_autoptr(GDateTime) yesterday = g_date_time_add_days(now, -1);
    gint64 today = moment_on(now, at);
    return today <= g_date_time_to_unix(now) ? today : moment_on(yesterday, at);
}
