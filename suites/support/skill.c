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

void destroy_skill(Case *t, const char *skill_id)
{
    run_python(t, host(t),
               fill(t, PY(gone = kept.pop($1, None); gone and (gone.shutdown(), gone.default_shutdown())),
                    expand(t, skill_id)));
}

static void undo_skill(Case *t, void *skill_id)
{
    destroy_skill(t, skill_id);
}

WORKAROUND(settings_folder_made_first, "settings-folder-made-twice");

static bool try_making(Case *t, const char *skill_id, SkillKind kind, const char *hooks, const char *members)
{
    skill_id = expand(t, skill_id);
    /* For settings_folder_made_first. */
    write_file(t, text(t, "$config/mycroft/skills/%s/.keep", skill_id), "");
    defer(t, undo_skill, (void *)skill_id);
    run_python(t, host(t),
               fill(t, PY(Skill = skill_class($1, "$2 $3")), parse(t, kinds[kind].bases), kinds[kind].hooks,
                    hooks ?: ""));
    if (members)
        run_python(t, host(t), fill(t, PY(Skill = type("Extended", (Skill,), $1)), as_python(members)));
    const char *making = PY(kept[$1] = Skill(skill_id=$1, bus=bus, resources_dir="$home/skills/$1"));
    return g_str_equal(try_python(t, host(t), fill(t, making, skill_id))->type, "returned");
}

bool try_making_skill(Case *t, const char *skill_id, SkillKind kind, const char *hooks)
{
    return try_making(t, skill_id, kind, hooks, NULL);
}

void make_skill_with(Case *t, const char *skill_id, const char *members)
{
    given_text(t, "the skill is made",
               try_making(t, skill_id, PLAIN_SKILL, NULL, members) ? "it loads" : "it raised", "it loads");
}

void make_skill(Case *t, const char *skill_id, SkillKind kind, const char *hooks)
{
    given_text(t, "the skill is made", try_making_skill(t, skill_id, kind, hooks) ? "it loads" : "it raised",
               "it loads");
}

void skill_intent(Case *t, const char *skill_id, const char *name)
{
    /* Given "NAME.intent", older releases would listen on "SKILL_ID:NAME.intent". */
    run_python(t, host(t),
               fill(t, PY(kept[$1].register_intent_file($2, handler("$1.$2"))), expand(t, skill_id),
                    expand(t, name)));
}

const Frame *skill_keywords(Case *t, const char *skill_id, const char *handler, const char *builder)
{
    run_python(t, host(t), PY(from ovos_workshop.intents import IntentBuilder));
    return try_python(t, host(t),
                      fill(t, PY(kept[$1].register_intent($3, handler("$1.$2"))), expand(t, skill_id),
                           expand(t, handler), as_python(builder)));
}
