#include "GUI-1/producer.h"

/* Far more than emitting takes, and less than any wait for an answer. */
#define PROMPT_SECONDS 0.25
#define TRIES 5

/* A producer that waits does so each time, and one on a busy machine does not. */
static bool returns_promptly(Case *t, Call *handler)
{
    for (int tries = 0; tries < TRIES; tries++) {
        const Frame *timed = try_python(
            t, handler,
            PY(from time import monotonic; began = monotonic(); gui.show_text($word2); gui["text"] = $word3;
               gui.send_event($word); gui.release(); monotonic() - began));
        if (matches(t, timed->data, fill(t, J({"value": {"@between": [0, $1]}}), PROMPT_SECONDS)))
            return true;
    }
    return false;
}

/* The stack has no GUI service, so a producer that waits for a display or its answer never gets one. */
SUITE("GUI-1/2.3/no-display-needed", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    Scope *scope = watch(t);
    expect_match(t, "showing returns", try_python(t, handler, PY(gui.show_text($word))),
                 J({"type": "returned"}));
    expect(t, "the values are emitted", scope, "gui.value.set" J({"data": {"text": "$word"}}));
    expect(t, "the page is emitted", scope, "gui.page.show");
    expect_match(t, "releasing returns", try_python(t, handler, PY(gui.release())), J({"type": "returned"}));
    expect_text(t, "it waits for no display", returns_promptly(t, handler) ? "prompt" : "slow", "prompt");
}
