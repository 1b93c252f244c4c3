/* What each helper of a producer sends: §3.1, §3.4 and §4.1. */
#include "GUI-1/producer.h"

/* The helpers of both classes, the page of each in the catalogue and before it, and the session data that
 * the catalogue wants of each. */
static const struct helper {
    const char *pages, *call, *keys;
} helpers[] = {
    {"text|TextFrame", PY(gui.show_text($word, $word2)), J({"text": "$word", "title": "$word2"})},
    {"image|ImageFrame", PY(gui.show_image("$nowhere/a.png", $word)),
     J({"image": "$nowhere/a.png", "caption": "$word"})},
    {"animated_image|AnimatedImageFrame", PY(gui.show_animated_image("$nowhere/a.gif")),
     J({"image": "$nowhere/a.gif"})},
    {"html|HtmlFrame", PY(gui.show_html("<p>", "$nowhere/")),
     J({"html": "<p>", "resource_url": "$nowhere/"})},
    {"url|UrlFrame", PY(gui.show_url("$nowhere/")), J({"url": "$nowhere/"})},
    {"face|Face", PY(gui.show_face(False)), J({"sleeping": true})},
    {"loading", PY(gui.show_loading($word)), J({"label": "$word"})},
    {"loading|Loading", PY(gui.show_loading_animation($word)), J({"label": "$word"})},
    {"status", PY(gui.show_status($word, False)), J({"label": "$word", "success": false})},
    {"status|Status", PY(gui.show_status_animation($word, False)), J({"label": "$word", "success": false})},
    {"error", PY(gui.show_error($word, $word2)), J({"label": "$word", "detail": "$word2"})},
    {"list", PY(gui.show_list([{"title": $word}])), J({"items": [{"title": "$word"}]})},
    {"grid", PY(gui.show_grid([{"image": "$nowhere/a.png"}])), J({"items": [{"image": "$nowhere/a.png"}]})},
    {"table", PY(gui.show_table(["a", "b"], [[1, 2]])), J({"columns": ["a", "b"], "rows": [[1, 2]]})},
    {"weather", PY(gui.show_weather(7, 3, 9, $word)),
     J({"current_temp": 7, "min_temp": 3, "max_temp": 9, "condition": "$word"})},
    {"timer", PY(gui.show_timer(1900000000, $word, True)),
     J({"end_time": 1900000000, "label": "$word", "count_up": true})},
    {"map", PY(gui.show_map(38.5, -9.5, 7)), J({"latitude": 38.5, "longitude": -9.5, "zoom": 7})},
    {"media_player", PY(gui.show_media_player({"title": $word, "duration": 4000})),
     J({"media_title": "$word", "media_duration": 4000})},
    {"clock", PY(gui.show_clock()), NULL},
    {".*", PY(gui.show_input_box($word)), NULL},
    {NULL, NULL, NULL},
};

/* What displays read of the helpers whose keys were renamed. */
#define LEGACY_KEYS J({"show_html": {"html": "<p>", "resourceLocation": "$nowhere/"}, \
                       "show_status_animation": {"label": "$word", "status": "Disabled"}, \
                       "show_media_player": {"ocp_title": "$word", "ocp_duration": 4000}})

/* Clears the namespace and, if this producer has the helper, shows its page. */
static bool show_afresh(Case *t, Call *handler, const char *call, GuiOutput *output)
{
    Scope *clearing = watch(t);
    bool has =
        json_is_true(run_python(t, handler, fill(t, PY(gui.clear(); hasattr(gui, $1)), method_of(t, call))));
    await_frame(t, clearing, "gui.clear.namespace");
    if (has)
        *output = produce_page(t, handler, call);
    return has;
}

SUITE("GUI-1/3.1/closed-vocabulary", .needs = SKILLS, CASES(gui_producers))
{
    const char *catalogued = J({"@each": {"@either": [
        "SYSTEM_loading", "SYSTEM_status", "SYSTEM_error", "SYSTEM_text", "SYSTEM_image",
        "SYSTEM_animated_image", "SYSTEM_list", "SYSTEM_grid", "SYSTEM_table", "SYSTEM_html",
        "SYSTEM_url", "SYSTEM_audio_player", "SYSTEM_video_player", "SYSTEM_media_player",
        "SYSTEM_clock", "SYSTEM_timer", "SYSTEM_weather", "SYSTEM_map", "SYSTEM_face"]}});
    Call *handler = open_producer(t);
    GuiOutput sent;
    for (const struct helper *helper = helpers; helper->call; helper++)
        if (show_afresh(t, handler, helper->call, &sent)) {
            const char *method = method_of(t, helper->call);
            const json_t *pages = json_at(sent.page->data, "page_names");
            expect_value(t, text(t, "%s names a catalogued template", method), pages, catalogued);
            expect_value(t, text(t, "%s names its own page in some form", method), pages,
                         fill(t, J([{"@regex": $1}]), text(t, "^SYSTEM_(%s)$", helper->pages)));
        }
}

SUITE("GUI-1/3.4/template-keys", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    GuiOutput sent;
    for (const struct helper *helper = helpers; helper->call; helper++)
        if (show_afresh(t, handler, helper->call, &sent) && helper->keys) {
            const char *method = method_of(t, helper->call);
            expect_value(t, text(t, "%s uses its template's keys", method), sent.values, helper->keys);
            const json_t *legacy = json_at(parse(t, LEGACY_KEYS), method);
            if (legacy)
                expect_value(t, text(t, "%s sends its values in some form", method), sent.values,
                             fill(t, J({"@either": [$1, $2]}), parse(t, helper->keys), legacy));
        }
}

static const char *reserved_key(const json_t *values)
{
    EACH_MEMBER (key, value, values)
        if (g_str_has_prefix(key, "__"))
            return key;
    return NULL;
}

SUITE("GUI-1/4.1/no-reserved-session-keys", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    GuiOutput sent;
    for (const struct helper *helper = helpers; helper->call; helper++)
        if (show_afresh(t, handler, helper->call, &sent))
            expect_text(t, text(t, "%s sets no reserved key", method_of(t, helper->call)),
                        reserved_key(sent.values), NULL);
}
