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

const char *listed_as_active(Case *t, const char *session)
{
    Scope *asked = emit(t, ACTIVE_LIST, NULL, nested(t, "session", session));
    Scope *legacy = emit(t, "intent.service.active_skills.get", NULL, nested(t, "session", session));
    if (first_frame(t, asked, ACTIVE_LIST ".response")->missing) {
        const Frame *reply = await_frame(t, legacy, "intent.service.active_skills.reply");
        if (!reply->missing && first_frame(t, asked, ACTIVE_LIST ".response")->missing) {
            via_legacy(t);
            return handler_ids(t, json_at(reply->data, "skills"));
        }
    }
    const Frame *list = await_frame(t, asked, ACTIVE_LIST ".response");
    return list->missing ? NULL : handler_ids(t, json_at(list->data, "converse_handlers"));
}
