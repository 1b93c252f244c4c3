/* INTENT-4 §3.1, on what a real fallback skill sends. */
#include "support/polled_skill.h"

SUITE("INTENT-4/3.1/fallback-stamps-its-id", .needs = CORE | SKILLS, .alone = true)
{
    Scope *scope = watch(t);
    make_fallback_skill(t);

    const Frame *registration =
        given(t, "it registers", scope,
              text(t, "%s %s", in_any_dialect(t, FALLBACK_REGISTER), J({"data": {"skill_id": $skill}})));
    expect_match(t, "the context names the skill", registration, J({"context": {"skill_id": $skill}}));
}
