#include "GUI-1/producer.h"

#define API_CLIENT                                                                     \
    {                                                                                  \
        CASE("api-client", .packages = "ovos-gui-api-client"),                         \
            "{\"@call\": \"ovos_gui_api_client:GUIInterface\", \"args\": [\"$skill\"," \
            " {\"@get\": \"conform_puppet:kept.$skill.bus\"}]}"                        \
    }

const GuiProducer gui_producers[] = {
    {CASE("skill"), PY(kept["$skill"].gui)},
    API_CLIENT,
};
const GuiProducer gui_api_client[] = {API_CLIENT};

static const GuiHelper helpers[] = {
    {"show_text", J(["$word", "$word2"]), J({"text": "$word", "title": "$word2"})},
    {"show_image", J(["$nowhere/a.png", "$word"]), J({"image": "$nowhere/a.png", "caption": "$word"})},
    {"show_animated_image", J(["$nowhere/a.gif"]), J({"image": "$nowhere/a.gif"})},
    {"show_html", J(["<p>", "$nowhere/"]), J({"html": "<p>", "resource_url": "$nowhere/"})},
    {"show_url", J(["$nowhere/"]), J({"url": "$nowhere/"})},
    {"show_face", J([false]), J({"sleeping": true})},
    {"show_loading", J(["$word"]), J({"label": "$word"})},
    {"show_loading_animation", J(["$word"]), J({"label": "$word"})},
    {"show_status", J(["$word", false]), J({"label": "$word", "success": false})},
    {"show_status_animation", J(["$word", false]), J({"label": "$word", "success": false})},
    {"show_error", J(["$word", "$word2"]), J({"label": "$word", "detail": "$word2"})},
    {"show_list", J([[{"title": "$word"}]]), J({"items": [{"title": "$word"}]})},
    {"show_grid", J([[{"image": "$nowhere/a.png"}]]), J({"items": [{"image": "$nowhere/a.png"}]})},
    {"show_table", J([["a", "b"], [[1, 2]]]), J({"columns": ["a", "b"], "rows": [[1, 2]]})},
    {"show_weather", J([7, 3, 9, "$word"]),
     J({"current_temp": 7, "min_temp": 3, "max_temp": 9, "condition": "$word"})},
    {"show_timer", J([1900000000, "$word", true]),
     J({"end_time": 1900000000, "label": "$word", "count_up": true})},
    {"show_map", J([38.5, -9.5, 7]), J({"latitude": 38.5, "longitude": -9.5, "zoom": 7})},
    {"show_media_player", J([{"title": "$word", "duration": 4000}]),
     J({"media_title": "$word", "media_duration": 4000})},
    {"show_clock", NULL, NULL},
    {"show_input_box", J(["$word"]), NULL},
};

Call *open_producer(Case *t)
{
    const GuiProducer *producer = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    run_python(t, host(t),
               skill_method(t, "$skill", "add_event", PY(["$skill.draw", handler("$skill.draw")]), NULL));
    emit(t, "$skill.draw", NULL, NULL);
    Call *handler = given_call(t, "$skill.draw");
    run_python(t, handler, /* TODO: assign to "gui" */ producer->interface);
    return handler;
}

bool producer_has(Case *t, Call *handler, const char *method)
{
    let(t, "method", method);
    return json_is_true(run_python(t, handler, PY(hasattr(gui, $method))));
}

static const char *method_call(Case *t, const char *method, const char *args)
{
    return text(t, "{\"@call\": \"gui.%s\", \"args\": %s}", method, args ?: "[]");
}

void call_producer(Case *t, Call *handler, const char *method, const char *args)
{
    run_python(t, handler, method_call(t, method, args));
}

GuiOutput produce_page(Case *t, Call *handler, const char *method, const char *args)
{
    Scope *scope = watch(t);
    call_producer(t, handler, method, args);
    const Frame *page = given(t, text(t, "%s shows a page", method), scope, "gui.page.show");
    close_scope(t, scope);
    json_t *values = copy(t, NULL);
    EACH_FRAME (frame, all_frames(t, scope, "gui.value.set"))
        json_object_update(values, copy(t, frame->data));
    json_object_del(values, "__from");
    return (GuiOutput){scope, page, values};
}

Scope *try_producer(Case *t, Call *handler, const char *method, const char *args)
{
    Scope *scope = watch(t);
    const Frame *outcome = try_python(t, handler, method_call(t, method, args));
    given_that(t, text(t, "%s returns or raises", method), !outcome->missing, "missing");
    let_stack_react(t);
    close_scope(t, scope);
    return scope;
}

void with_each_helper(Case *t, void (*judge)(Case *t, const GuiHelper *helper, GuiOutput output))
{
    Call *handler = open_producer(t);
    for (const GuiHelper *helper = helpers; helper < helpers + G_N_ELEMENTS(helpers); helper++) {
        if (!producer_has(t, handler, helper->method))
            continue;
        call_producer(t, handler, "clear", NULL);
        judge(t, helper, produce_page(t, handler, helper->method, helper->args));
    }
}
