#include "CONVERSE-1/converse.h"

const char *awaiting_response(Case *t, const char *skills)
{
    return with_response_mode(t, recent_skills(t, skills), "$skill_holder", 60);
}

const char *numbered_skills(Case *t, int count)
{
    const char *skills = "";
    for (int i = 0; i < count; i++)
        skills = text(t, "%s%s$skill-%d=%d.%d", skills, i ? " " : "", i, 1 + i / 10, i % 10);
    return skills;
}

const char *lists_owner(Case *t, const char *skill)
{
    return fill(t, J({"context": {"session": {"converse_handlers": {"@has": {"skill_id": $1}}}}}),
                expand(t, skill));
}
