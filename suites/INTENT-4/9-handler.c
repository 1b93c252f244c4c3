#include "INTENT-4/producer.h"

SUITE("INTENT-4/9/handler-stays-local", .needs = CORE | SKILLS)
{
    Scope *sent = make_producer(t);
    const Frame *registration =
        given(t, "the skill registers", sent, registration_topic(t, sent, REGISTER_KEYWORD));
    expect_value(t, "the registration does not name the handler", registration->raw,
                 J({"@not": {"@contains": "$word_handler"}}));
    Turn *turn;
    reserve_calls(t, "$skill.$word_handler");
    dispatch_to(t, &turn, "$skill:dim", NULL);
    dismiss(t, expect_call(t, "the skill's own process runs it", "$skill.$word_handler"));
}
