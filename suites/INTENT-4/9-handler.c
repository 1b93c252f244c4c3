#include "INTENT-4/producer.h"

#include <string.h>

SUITE("INTENT-4/9/handler-stays-local", .needs = CORE | SKILLS)
{
    Scope *sent = make_producer(t);
    const Frame *registration = given(t, "the skill registers", sent, keyword_topic(t, sent));
    expect_that(t, "the registration does not name the handler",
                !strstr(registration->raw, expand(t, "$word_handler")), "its name");
    Turn *turn;
    reserve_calls(t, "$skill.$word_handler");
    dispatch_to(t, &turn, "$skill:dim", NULL);
    dismiss(t, expect_call(t, "the skill's own process runs it", "$skill.$word_handler"));
}
