#include "support/skill.h"

static const struct {
    const char *bases, *hooks;
} kinds[] = {
    [PLAIN_SKILL] = {J(["ovos_workshop.skills.ovos:OVOSSkill"]), ""},
    [CONVERSATIONAL_SKILL] = {J(["ovos_workshop.skills.converse:ConversationalSkill",
                                                   "ovos_workshop.skills.ovos:OVOSSkill"]),
                              "can_converse converse"},
    [FALLBACK_SKILL] = {J(["ovos_workshop.skills.fallback:FallbackSkill"]), "can_answer"},
};

void skill_file(Case *t, const char *skill_id, const char *path, const char *content)
{
    write_file(t, text(t, "$home/skills/%s/%s", skill_id, path), expand(t, content));
}

const char *skill_method(Case *t, const char *skill_id, const char *method, const char *args,
                         const char *kwargs)
{
    return text(t, "{\"@call\": \"conform_puppet:kept.%s.%s\", \"args\": %s, \"kwargs\": %s}", skill_id,
                method, args ?: "[]", kwargs ?: "{}");
}

void destroy_skill(Case *t, const char *skill_id)
{
    let_text(t, "doomed", expand(t, skill_id));
    if (!json_is_true(
            invoke(t, host(t), NULL, J({"@call": "conform_puppet:kept.__contains__", "args": ["$doomed"]}))))
        return;
    invoke(t, host(t), NULL, skill_method(t, skill_id, "shutdown", NULL, NULL));
    invoke(t, host(t), NULL, skill_method(t, skill_id, "default_shutdown", NULL, NULL));
    invoke(t, host(t), NULL, J({"@call": "conform_puppet:kept.pop", "args": ["$doomed"]}));
}

static void undo_skill(Case *t, void *skill_id)
{
    destroy_skill(t, skill_id);
}

WORKAROUND(settings_folder_made_first, "settings-folder-made-twice");

bool try_making_skill(Case *t, const char *skill_id, SkillKind kind, const char *hooks)
{
    let_text(t, "new_skill", expand(t, skill_id));
    let(t, "bases", parse(t, kinds[kind].bases));
    let_text(t, "hooks", text(t, "%s %s", kinds[kind].hooks, hooks ?: ""));
    /* For settings_folder_made_first. */
    write_file(t, text(t, "$config/mycroft/skills/%s/.keep", skill_id), "");
    defer(t, undo_skill, (void *)expand(t, skill_id));
    invoke(t, host(t), "new_class", J({"@call": "_skill_class", "args": ["$bases", "$hooks"]}));
    const Frame *made =
        evaluate(t, host(t), "new_skill",
                 J({"@call": "new_class", "kwargs": {"skill_id": "$new_skill", "bus": {"@get": "_bus"},
                                                     "resources_dir": "$home/skills/$new_skill"}}));
    if (!json_at(made->data, "value"))
        return false;
    invoke(t, host(t), NULL,
           J({"@call": "conform_puppet:kept.__setitem__", "args": ["$new_skill", {"@get": "new_skill"}]}));
    let_stack_react(t);
    return true;
}

void make_skill(Case *t, const char *skill_id, SkillKind kind, const char *hooks)
{
    given_that(t, "the skill is made", try_making_skill(t, skill_id, kind, hooks), "it raised");
}

void skill_intent(Case *t, const char *skill_id, const char *name)
{
    /* Given "NAME.intent", older releases would listen on "SKILL_ID:NAME.intent". */
    const char *args = text(t, "[\"%s\", {\"@handler\": \"%s.%s\"}]", name, skill_id, name);
    invoke(t, host(t), NULL, skill_method(t, skill_id, "register_intent_file", args, NULL));
    let_stack_react(t);
}
