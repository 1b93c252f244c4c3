#include "GUI-1/producer.h"

#include <string.h>

/* Each way to hand over an image, and where in the session data it ends up. */
static const struct {
    const char *call, *path;
} uses[] = {
    {PY(gui.show_image($1)), "image"},
    {PY(gui.show_animated_image($1)), "image"},
    {PY(gui.show_weather(7, 3, 9, "rain", $1)), "icon"},
    {PY(gui.show_list([{"title": "a", "image": $1}])), "items.0.image"},
    {PY(gui.show_grid([{"image": $1}])), "items.0.image"},
};

SUITE("GUI-1/3.5/local-image-as-data-uri", .needs = SKILLS, CASES(gui_producers), .smoke = true)
{
    Call *handler = open_producer(t);
    const char *file = expand(t, "$home/images/$nonce.png"), *url = expand(t, "$nowhere/a.png");
    write_file(t, file, "pixels");
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        const char *call = uses[i].call, *method = method_of(t, call);
        if (!json_is_true(run_python(t, handler, fill(t, PY(hasattr(gui, $1)), method))))
            continue;
        const char *sent = json_text_at(produce_page(t, handler, fill(t, call, file)).values, uses[i].path);
        expect_text(t, text(t, "%s sends a local file as a data: URI", method),
                    sent && strstr(sent, expand(t, "$nonce.png")) ? "a file path" : sent,
                    "data:image/png;base64,cGl4ZWxz");

        sent = json_text_at(produce_page(t, handler, fill(t, call, url)).values, uses[i].path);
        /* The URL's port varies. */
        expect_text(t, text(t, "%s sends a URL as it is", method),
                    !sent                    ? NULL
                    : g_str_equal(sent, url) ? "the URL"
                                             : "other text",
                    "the URL");
    }
    expect_none(t, "the path of a missing file is not sent",
                try_producer(t, handler, PY(gui.show_image("$home/images/none.png"))),
                "gui.value.set" J({"data": {"image": {"@contains": "none.png"}}}));
}
