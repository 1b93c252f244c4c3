#include "GUI-1/producer.h"

static void expect_catalogued(Case *t, const GuiHelper *helper, GuiOutput output)
{
    expect_value(t, text(t, "%s names a catalogued template", helper->method),
                 json_at(output.page->data, "page_names"), J({"@each": {"@either": [
                     "SYSTEM_loading", "SYSTEM_status", "SYSTEM_error", "SYSTEM_text", "SYSTEM_image",
                     "SYSTEM_animated_image", "SYSTEM_list", "SYSTEM_grid", "SYSTEM_table", "SYSTEM_html",
                     "SYSTEM_url", "SYSTEM_audio_player", "SYSTEM_video_player", "SYSTEM_media_player",
                     "SYSTEM_clock", "SYSTEM_timer", "SYSTEM_weather", "SYSTEM_map", "SYSTEM_face"]}}));
}

SUITE("GUI-1/3.1/closed-vocabulary", .needs = SKILLS, CASES(gui_producers))
{
    with_each_helper(t, expect_catalogued);
}
