#include "support/producers.h"

static const json_t *site_in_skill_process(Case *t)
{
    return run_python(t, host(t),
                      PY(from ovos_bus_client.session import SessionManager; SessionManager.get().site_id));
}

SUITE("SESSION-2/2.7/views-follow-traffic", .needs = CORE | SKILLS, .alone = true)
{
    use_fresh_default_session(t);
    Turn *turn;
    dismiss(t, turn_to_go_handler(t, &turn, J({"session_id": "default", "site_id": "attic"})));
    given(t, "the turn ends", turn, END_MARKER);
    let_stack_finish(t);
    expect_value(t, "in some form, a turn's session reaches the skill's process", site_in_skill_process(t),
                 J("attic"));

    /* Core takes no part, so no broadcast of its store can stand in for the dispatch. */
    Scope *scope;
    dismiss(t, run_go_handler(t, &scope, J({"lang": "en-US"}),
                              J({"session_id": "default", "site_id": "cellar"})));
    given(t, "the handler ends", scope, "mycroft.skill.handler.complete");
    expect_value(t, "a dispatch alone is enough", site_in_skill_process(t), J("cellar"));
}
