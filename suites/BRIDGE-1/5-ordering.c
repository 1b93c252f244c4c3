#include "support/satellites.h"

#define BURST 30

/* A long message, then a short one: a bridge that worked on them side by side would finish the short one
 * first. */
static const char *numbered(Case *t, size_t number)
{
    return fill(t, J({"number": $1, "filler": $2}), number, text(t, "%0*d", number % 2 ? 1 : 8000, 0));
}

static void expect_burst_in_order(Case *t, const Scope *scope, const char *selector, const char *path)
{
    expect_count(t, "all arrive", scope, selector, BURST);
    json_int_t last = -1;
    bool ordered = true;
    EACH_FRAME (frame, all_frames(t, scope, selector)) {
        json_int_t number = (json_int_t)json_number_value(json_at(frame->data, path));
        ordered &= number > last;
        last = number;
    }
    expect_text(t, "they arrive in order", ordered ? "in order" : "out of order", "in order");
}

SUITE("BRIDGE-1/5/inbound-order", .profile = &bridged)
{
    note_from(t, "kitchen", NULL);
    json_t *payloads = parse(t, "[]");
    for (size_t i = 0; i < BURST; i++)
        json_array_append(payloads, parse(t, numbered(t, i)));
    Scope *burst = watch(t);
    /* The mark keeps them this case's if the hub renames the session. */
    run_on_satellites(
        t, fill(t, PY(context = {"conform_mark": $id, "session": {"session_id": $session}};
                      [kitchen.send({"type": $1, "data": data, "context": context}) for data in $2]), NOTE,
                payloads));
    expect_burst_in_order(t, burst, NOTE " from hivemind", "number");
}

SUITE("BRIDGE-1/5/outbound-order", .profile = &bridged)
{
    const json_t *address = address_of(t, "kitchen");
    Scope *burst = watch(t);
    back_to_back(t, true);
    for (size_t i = 0; i < BURST; i++)
        note_to(t, address, numbered(t, i), NULL);
    expect_burst_in_order(t, burst, "call kitchen.received", "message.data.number");
}

/* The deployment defines the grace period, and HiveMind has no setting for it: it is given a second. */
SUITE("BRIDGE-1/5/undeliverable-discarded", .profile = &bridged, .alone = true, .seconds = 2)
{
    const json_t *address = address_of(t, "kitchen");
    given_reachable(t, "kitchen");
    disconnect_satellite(t, "kitchen");
    Scope *missed = note_to(t, address, NULL, NULL);
    let_stack_react(t); /* the second starts when the hub has it */
    let_time_pass(t, 1);
    reconnect_satellite(t, "kitchen");
    given_reachable(t, "kitchen");
    expect_none(t, "what came meanwhile is not delivered", missed, "call *.received");
}

SUITE("BRIDGE-1/6/emissions-are-messages", .profile = &bridged)
{
    /* The participant's own envelope has a key too many. */
    Scope *sent = watch(t);
    run_on_satellites(
        t, PY(kitchen.send({"type": "conform.note", "data": {"for": $nonce}, "context": {}, "x_extra": 1})));
    given(t, "the bridge puts the message on the bus", sent, NOTE " from hivemind");
    expect_each(
        t, "all that the bridge has sent is a proper envelope", since_boot(t), "* from hivemind",
        J({"@all": [{"type": {"@regex": "^[A-Za-z0-9.:_-]+$$"}, "data": {"@either": ["@absent", "@object"]},
                     "context": {"@either": ["@absent", "@object"]}},
                    {"@length": {"@between": [1, 3]}}]}));
}
