#include "GUI-1/producer.h"

#include <string.h>

/* Each way to hand over an image, and where in the session data it ends up. */
static const struct {
    const char *method, *args, *path;
} uses[] = {
    {"show_image", J(["$image"]), "image"},
    {"show_animated_image", J(["$image"]), "image"},
    {"show_weather", J([7, 3, 9, "rain", "$image"]), "icon"},
    {"show_list", J([[{"title": "a", "image": "$image"}]]), "items.0.image"},
    {"show_grid", J([[{"image": "$image"}]]), "items.0.image"},
};

/* What was sent, in words that do not change with the stack's folder. */
static const char *kind_of_image(Case *t, const json_t *value)
{
    const char *image = json_string_value(value) ?: "";
    if (strstr(image, expand(t, "$nonce.png")))
        return "a file path";
    return g_str_has_prefix(image, "data:") ? "another data: URI" : *image ? "other text" : "missing";
}

SUITE("GUI-1/3.5/local-image-as-data-uri", .needs = SKILLS, CASES(gui_producers), .smoke = true)
{
    Call *handler = open_producer(t);
    write_file(t, "$home/images/$nonce.png", "pixels");
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        const char *method = uses[i].method;
        if (!producer_has(t, handler, method))
            continue;
        let(t, "image", expand(t, "$home/images/$nonce.png"));
        const json_t *sent = json_at(produce_page(t, handler, method, uses[i].args).values, uses[i].path);
        expect_that(t, text(t, "%s sends a local file as a data: URI", method),
                    matches(t, sent, J("data:image/png;base64,cGl4ZWxz")), kind_of_image(t, sent));

        let(t, "image", expand(t, "$nowhere/a.png"));
        sent = json_at(produce_page(t, handler, method, uses[i].args).values, uses[i].path);
        expect_that(t, text(t, "%s sends a URL as it is", method), matches(t, sent, J("$image")),
                    kind_of_image(t, sent));
    }
    expect_none(t, "the path of a missing file is not sent",
                try_producer(t, handler, "show_image", J(["$home/images/none.png"])),
                "gui.value.set" J({"data": {"image": {"@contains": "none.png"}}}));
}
