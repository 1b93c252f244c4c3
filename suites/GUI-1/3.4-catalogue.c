#include "GUI-1/producer.h"

/* The producer may refuse the table or mend it. */
SUITE("GUI-1/3.4/table-rows-fit-columns", .needs = SKILLS, CASES(gui_api_client))
{
    Call *handler = open_producer(t);
    produce_page(t, handler, PY(gui.show_table(["a", "b"], [[1, 2]])));
    const char *ragged = "gui.value.set" J({"data": {"rows": {"@has": {"@length": {"@not": 2}}}}});
    expect_none(t, "no short row is sent",
                try_producer(t, handler, PY(gui.show_table(["a", "b"], [[1, 2], [3]]))), ragged);
    expect_none(t, "no long row is sent",
                try_producer(t, handler, PY(gui.show_table(["a", "b"], [[1, 2], [3, 4, 5]]))), ragged);
    expect_none(t, "nor rows that agree only with each other",
                try_producer(t, handler, PY(gui.show_table(["a", "b"], [[1], [2]]))), ragged);
}

SUITE("GUI-1/3.4/condition-code-listed", .needs = SKILLS, CASES(gui_api_client))
{
    GuiOutput card = produce_page(t, open_producer(t), PY(gui.show_weather(7, 3, 9, "raining $word")));
    expect_value(t, "free text does not become a code", card.values,
                 J({"condition_code": {"@either": ["@absent", "clear", "partly_cloudy", "cloudy", "fog",
                                                   "drizzle", "rain", "snow", "sleet", "thunder", "wind"]}}));
}

SUITE("GUI-1/3.4/reserved-names-unused", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    produce_page(t, handler, PY(gui.show_text($word)));
    expect_none(t, "SYSTEM_confirm is not emitted", try_producer(t, handler, PY(gui.show_confirm($word))),
                "gui.page.show" J({"data": {"page_names": {"@has": "SYSTEM_confirm"}}}));
    expect_none(t, "SYSTEM_select is not emitted",
                try_producer(t, handler, PY(gui.show_select([{"label": $word, "value": 1}]))),
                "gui.page.show" J({"data": {"page_names": {"@has": "SYSTEM_select"}}}));
}
