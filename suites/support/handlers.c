#include "support/handlers.h"

#include <string.h>

#define SECONDS_APART 10

const char *handler_list(Case *t, const char *field, const char *skills)
{
    json_t *session = parse(t, "{}"), *list = json_array();
    json_object_set_new(session, field, list);
    double moment = unix_time(), age = 0;
    const char *names = expand(t, skills);
    g_auto(GStrv) entries = g_strsplit(names, " ", -1);
    for (char **entry = entries; *entry; entry++) {
        const char *stated = strchr(*entry, '=');
        age = stated ? g_ascii_strtod(stated + 1, NULL) : age + SECONDS_APART;
        json_array_append_new(list, json_pack("{s:s%, s:f}", "skill_id", *entry, strcspn(*entry, "="),
                                              "activated_at", moment - age));
    }
    return dump(t, session);
}

const char *recent_skills(Case *t, const char *skills)
{
    return merged(t, handler_list(t, "active_handlers", skills),
                  handler_list(t, "converse_handlers", skills));
}

const char *with_response_mode(Case *t, const char *session, const char *skill, double seconds)
{
    return merged(t, session,
                  fill(t, J({"response_mode": {"skill_id": $1, "expires_at": $2}}), expand(t, skill),
                       unix_time() + seconds));
}

const char *with_stages(Case *t, const char *session, const char *stages)
{
    json_t *pipeline = parse(t, "[]");
    char **names = g_strsplit(stages, " ", -1);
    for (char **name = names; *name; name++)
        json_array_append_new(pipeline, json_string(*name));
    g_strfreev(names);
    return merged(t, session, fill(t, J({"pipeline": $1}), pipeline));
}

const char *handler_ids(Case *t, const json_t *list)
{
    const char *ids = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const char *id = json_string_value(entry) ?: json_text_at(entry, "skill_id") ?: "(no id)";
        ids = text(t, "%s%s%s", ids, i ? " " : "", id);
    }
    return ids;
}

void(expect_listed)(Case *t, const char *label, const Frame *frame, const char *field, const char *skills)
{
    const json_t *session = json_at(frame->context, "session");
    const char *ids = handler_ids(t, json_at(session, field));
    expect_text(t, label, session ? text(t, "[%s]", ids) : "missing", text(t, "[%s]", skills));
}
