#include "support/polled_skill.h"
#include "support/reserved.h"

static const CaseInfo methods[] = {CASE("template"), CASE("keyword")};

SUITE("STOP-1/2/stop-is-not-indexed", .needs = CORE, CASES(methods))
{
    const CaseInfo *method = case_row(t);
    expect_name_refused(t, "stop", method->name);
}

SUITE("STOP-1/2/skills-do-not-register-stop", .needs = CORE | SKILLS)
{
    expect_skill_avoids_names(t, make_stoppable_skill, "stop");
}

SUITE("STOP-1/2/global-stop-is-not-reserved", .needs = CORE)
{
    expect_match(t, "global_stop is indexed", list_after_registering(t, "global_stop", "template"),
                 J({"data": {"intents": {"@has": {"intent_name": "global_stop"}}}}));
}
