#include "support/matchers.h"
#include "support/satellites.h"

static void clear_satellite_skills(Case *t, G_GNUC_UNUSED void *data)
{
    announce(t, DEREGISTER_SKILL, "$skill", NULL, "$mapped");
    announce(t, DEREGISTER_SKILL, "$skill2", NULL, "$mapped");
}

/* Names the hub's id of the satellite's session $mapped. */
static void register_from_kitchen(Case *t, const char *skill_id)
{
    let(t, "remote", expand(t, skill_id));
    Scope *sent =
        send_up(t, "kitchen", REGISTER_TEMPLATE,
                J({"skill_id": "$remote", "intent_name": "go", "lang": "en-US", "samples": ["$word"]}),
                merged(t, GREETING_SESSION, J({"skill_id": "$remote"})));
    const Frame *relayed = given(t, "the registration is relayed", sent, REGISTER_TEMPLATE " from hivemind");
    let(t, "mapped", json_at(relayed->context, "session.session_id"));
}

SUITE("INTENT-4/8.4/bridge-deregisters-satellite", .profile = &bridged, .alone = true)
{
    register_from_kitchen(t, "$skill");
    register_from_kitchen(t, "$skill2");
    defer(t, clear_satellite_skills, NULL);
    let_stack_react(t); /* core is yet to take what the hub has relayed */
    Scope *parting = disconnect_satellite(t, "kitchen");
    const char *deregistration = DEREGISTER_SKILL " from hivemind" J({
        "data": {"skill_id": $1}, "context": {"session": {"session_id": "$mapped"}}});
    expect(t, "the first skill is deregistered in its session", parting,
           fill(t, deregistration, expand(t, "$skill")));
    expect(t, "so is the second", parting, fill(t, deregistration, expand(t, "$skill2")));
}
