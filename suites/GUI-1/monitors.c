/* What holds of all that producers display. The legacy pages, QML files by any name, use the same topics;
 * their names and keys are their own affair. */
#include "support/notes.h"

#define SHOW "gui.page.show"
#define SET "gui.value.set"
#define CLEAR "gui.clear.namespace"
#define ALL_THREE SHOW "|" SET "|" CLEAR

static bool is_template(const char *name)
{
    return name && g_strv_contains(NAMES("SYSTEM_idle", "SYSTEM_loading", "SYSTEM_status", "SYSTEM_error",
                                         "SYSTEM_text", "SYSTEM_image", "SYSTEM_animated_image",
                                         "SYSTEM_list", "SYSTEM_grid", "SYSTEM_table", "SYSTEM_html",
                                         "SYSTEM_url", "SYSTEM_audio_player", "SYSTEM_video_player",
                                         "SYSTEM_media_player", "SYSTEM_clock", "SYSTEM_timer",
                                         "SYSTEM_weather", "SYSTEM_map", "SYSTEM_face"),
                                   name);
}

static bool names_a_template(const Heard *frame)
{
    EACH_ITEM (page, json_at(frame->data, "page_names"))
        if (is_template(json_string_value(page)))
            return true;
    return false;
}

static bool shows(const Heard *frame, const char *page)
{
    return has_text(json_at(frame->data, "page_names"), page);
}

/* Values come before the page that gives them a meaning. So each is judged for the template as it comes, and
 * the verdict is given if that template is then shown. */
static void judge_values_of(Watch *w, const Heard *frame, const char *template, bool fit,
                            const char *expected)
{
    const char *namespace = worded(w, "%s %s", frame->session_id, field(frame->data, "__from"));
    const json_t *verdict = json_object_get(note_if_any(w, namespace), template);
    if (g_str_equal(frame->topic, SET))
        json_object_set_new(note_on(w, namespace), template, json_boolean(fit));
    else if (g_str_equal(frame->topic, CLEAR))
        json_object_del(trace_state(w), namespace);
    else if (verdict && shows(frame, template))
        rule_holds_if(w, json_is_true(verdict), expected, worded(w, "%s with other values", template));
}

MONITOR(
    "GUI-1/3.1/closed-vocabulary", .label = "no SYSTEM_ name is invented", .topics = SHOW,
    .passes =
        J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text", "SYSTEM_TextFrame", "Mine"]}}]),
    .fails = J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text", "SYSTEM_recipe"]}}]))
{
    /* Legacy names go on with a capital, and the reserved ones have a row of their own. */
    EACH_ITEM (page, json_at(frame->data, "page_names"))
        if (value_matches(w, page, J({"@regex": "^SYSTEM_(?![A-Z]|confirm$|select$)"})))
            rule_holds_if(w, is_template(json_string_value(page)), "a name from the catalogue",
                          "another SYSTEM_ name");
}

/* The legacy service needs the key, so a legacy page may have it null. */
MONITOR("GUI-1/3.3/null-only-removes", .label = "a template's __idle is never null", .topics = SHOW,
        .passes = J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text"]}},
                     {"type": "gui.page.show", "data": {"page_names": ["Mine"], "__idle": null}}]),
        .fails = J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text"], "__idle": null}}]))
{
    if (names_a_template(frame))
        rule_holds_if(w, !json_is_null(json_at(frame->data, "__idle")), "__idle set or left out", "null");
}

/* A key that is missing may have been set earlier, or be set later. */
MONITOR(
    "GUI-1/3.4/template-keys", .label = "a template's values have their types", .topics = ALL_THREE,
    .passes =
        J([{"type": "gui.value.set", "data": {"current_temp": 22}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_weather"]}}]),
    .fails =
        J([{"type": "gui.value.set", "data": {"current_temp": "22"}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_weather"]}}]))
{
    static const struct {
        const char *template, *type, *keys[4];
    } typed[] = {
        {"SYSTEM_status", J("@boolean"), {"success"}},
        {"SYSTEM_error", J("@string"), {"label", "detail"}},
        {"SYSTEM_text", J("@string"), {"text", "title"}},
        {"SYSTEM_image", J({"@either": ["fit", "crop", "stretch"]}), {"fill"}},
        {"SYSTEM_animated_image", J({"@either": ["fit", "crop", "stretch"]}), {"fill"}},
        {"SYSTEM_list", J({"@each": {"title": "@any"}}), {"items"}},
        {"SYSTEM_grid", J({"@each": {"image": "@any"}}), {"items"}},
        {"SYSTEM_table", J("@array"), {"columns", "rows"}},
        {"SYSTEM_audio_player", J("@number"), {"position", "duration"}},
        {"SYSTEM_media_player",
         J({"@either": ["playing", "paused", "stopped", "loading", "error"]}),
         {"media_playback_state"}},
        {"SYSTEM_timer", J("@number"), {"end_time"}},
        {"SYSTEM_weather", J("@number"), {"current_temp", "min_temp", "max_temp"}},
        {"SYSTEM_map", J("@number"), {"latitude", "longitude", "zoom"}},
        {"SYSTEM_face", J("@boolean"), {"sleeping"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(typed); i++) {
        bool fit = true;
        for (const char *const *key = typed[i].keys; *key; key++) {
            const json_t *value = json_at(frame->data, *key);
            fit &= !value || json_is_null(value) || value_matches(w, value, typed[i].type);
        }
        judge_values_of(w, frame, typed[i].template, fit, "the types of the catalogue");
    }
}

MONITOR(
    "GUI-1/3.4/table-rows-fit-columns", .label = "each row of a table is as long as its columns",
    .topics = ALL_THREE,
    .passes =
        J([{"type": "gui.value.set", "data": {"columns": ["a"], "rows": [[1]]}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_table"]}}]),
    .fails =
        J([{"type": "gui.value.set", "data": {"columns": ["a"], "rows": [[1, 2]]}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_table"]}}]))
{
    bool fit = true;
    EACH_ITEM (row, json_at(frame->data, "rows"))
        fit &= !json_at(frame->data, "columns") || json_array_size(row) == field_size(frame->data, "columns");
    judge_values_of(w, frame, "SYSTEM_table", fit, "rows as long as columns");
}

MONITOR(
    "GUI-1/3.4/condition-code-listed", .label = "each condition_code is a listed one", .topics = ALL_THREE,
    .passes =
        J([{"type": "gui.value.set", "data": {"condition_code": "fog"}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_weather"]}}]),
    .fails =
        J([{"type": "gui.value.set", "data": {"forecast": [{"condition_code": "hail"}]}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_weather"]}}]))
{
    const char *listed =
        J({"@either": ["@absent", null, "clear", "partly_cloudy", "cloudy", "fog", "drizzle", "rain", "snow", "sleet", "thunder", "wind"]});
    bool fit = value_matches(w, json_at(frame->data, "condition_code"), listed);
    EACH_ITEM (period, json_at(frame->data, "forecast"))
        fit &= value_matches(w, json_at(period, "condition_code"), listed);
    judge_values_of(w, frame, "SYSTEM_weather", fit, "listed codes");
}

MONITOR("GUI-1/3.4/reserved-names-unused", .label = "no reserved template is shown", .topics = SHOW,
        .passes = J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text"]}}]),
        .fails = J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text", "SYSTEM_select"]}}]))
{
    rule_holds_if(w, !shows(frame, "SYSTEM_confirm") && !shows(frame, "SYSTEM_select"),
                  "neither SYSTEM_confirm nor SYSTEM_select", "one of them");
}

MONITOR(
    "GUI-1/3.5/local-image-as-data-uri", .label = "a template's images are URLs or data: URIs",
    .topics = ALL_THREE,
    .passes =
        J([{"type": "gui.value.set", "data": {"image": "/a.png"}}, {"type": "gui.page.show", "data": {"page_names": ["Mine"]}},
           {"type": "gui.value.set", "data": {"image": "data:,"}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_image"]}}]),
    .fails =
        J([{"type": "gui.value.set", "data": {"items": [{"image": "/a.png"}]}}, {"type": "gui.page.show", "data": {"page_names": ["SYSTEM_grid"]}}]))
{
    const char *portable = J({"@either": ["@empty", {"@regex": "(?i)^(https?://|data:)"}]}),
               *expected = "http(s) URLs or data: URIs";
    bool image = value_matches(w, json_at(frame->data, "image"), portable), items = true;
    EACH_ITEM (item, json_at(frame->data, "items"))
        items &= value_matches(w, json_at(item, "image"), portable);
    judge_values_of(w, frame, "SYSTEM_image", image, expected);
    judge_values_of(w, frame, "SYSTEM_animated_image", image, expected);
    judge_values_of(w, frame, "SYSTEM_audio_player", image, expected);
    judge_values_of(w, frame, "SYSTEM_list", items, expected);
    judge_values_of(w, frame, "SYSTEM_grid", items, expected);
    judge_values_of(w, frame, "SYSTEM_weather", value_matches(w, json_at(frame->data, "icon"), portable),
                    expected);
}

MONITOR("GUI-1/4.1/from-names-the-producer", .label = "each GUI message names a namespace",
        .topics = ALL_THREE, .passes = J([{"type": "gui.clear.namespace", "data": {"__from": "a"}}]),
        .fails = J([{"type": "gui.value.set", "data": {"text": "a"}}]))
{
    rule_pattern(w, J({"data": {"__from": "@text"}}));
}

MONITOR("GUI-1/4.1/no-reserved-session-keys", .label = "no value's key starts with two underscores",
        .topics = SET, .passes = J([{"type": "gui.value.set", "data": {"__from": "a", "_b": 1}}]),
        .fails = J([{"type": "gui.value.set", "data": {"__from": "a", "__b": 1}}]))
{
    bool reserved = false;
    EACH_MEMBER (key, value, frame->data)
        reserved |= value && g_str_has_prefix(key, "__") && !g_strv_contains(NAMES("__from", "__idle"), key);
    rule_holds_if(w, !reserved, "no such key but __from and __idle", "another");
}

MONITOR(
    "GUI-1/4.2/first-page-is-a-template", .label = "a list with a template in it starts with one",
    .topics = SHOW,
    .passes =
        J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text", "Mine"]}}, {"type": "gui.page.show", "data": {"page_names": ["Mine"]}}]),
    .fails = J([{"type": "gui.page.show", "data": {"page_names": ["Mine", "SYSTEM_text"]}}]))
{
    if (names_a_template(frame))
        rule_holds_if(w, g_str_has_prefix(field(frame->data, "page_names.0"), "SYSTEM_"),
                      "a SYSTEM_ name first", "another name");
}

/* Only a skill is known to be an application. */
MONITOR(
    "GUI-1/6.9/no-resting-screen", .label = "no skill asks for the idle page", .topics = SHOW,
    .passes =
        J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_text"], "__from": "a"}, "context": {"skill_id": "a"}}]),
    .fails =
        J([{"type": "gui.page.show", "data": {"page_names": ["SYSTEM_idle"], "__from": "a"}, "context": {"skill_id": "a"}}]))
{
    if (g_strcmp0(frame->sender, "skills") == 0 ||
        field_is(frame->context, "skill_id", field(frame->data, "__from")))
        rule_holds_if(w, !shows(frame, "SYSTEM_idle"), "another page", "SYSTEM_idle");
}
