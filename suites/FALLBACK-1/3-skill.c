/* What a real skill tells the plugin. */
#include "support/polled_skill.h"

static void expect_announcement(Case *t, const Scope *scope, const char *topic, const char *payload)
{
    const char *named = text(t, "%s %s", in_any_dialect(t, topic), nested(t, "data", payload));
    if (expect(t, "the plugin is told in some form", scope, named)->missing)
        return;
    const Frame *sent = await_frame(t, scope, as_spoken(t, scope, topic));
    expect_match(t, "the topic", sent, fill(t, J({"type": $1}), topic));
    expect_match(t, "the payload", sent, nested(t, "data", payload));
}

static void register_handler(Case *t, const char *name, int priority)
{
    run_python(t, host(t),
               fill(t, PY(kept[$skill].register_fallback(handler("$skill.$1"), $2)), name, priority));
}

static Scope *by_a_call(Case *t, int priority)
{
    Scope *loading = watch(t);
    register_handler(t, "fallback", priority);
    return loading;
}

/* The plugin keeps a skill's last word, so that must be its best handler's priority. */
static Scope *with_a_worse_handler(Case *t, int priority)
{
    register_handler(t, "fallback", priority);
    Scope *later = watch(t);
    register_handler(t, "last_resort", priority + 30);
    return later;
}

static Scope *by_the_decorator(Case *t, int priority)
{
    destroy_skill(t, "$skill");
    Scope *loading = watch(t);
    run_python(t, host(t), fill(t, PY(
        from ovos_workshop.decorators import fallback_handler;
        Decorated = type("Decorated", (Skill,), {"reply": fallback_handler($1)(lambda self, message: True)});
        kept[$skill] = Decorated(skill_id=$skill, bus=bus, resources_dir="$home/skills/$skill")), priority));
    return loading;
}

static const struct declaration {
    CaseInfo info;
    Scope *(*declare)(Case *t, int priority);
    int priority;
} declarations[] = {
    {CASE("main"), by_a_call, MEDIUM_PRIORITY},
    {CASE("priority-zero"), by_a_call, 0},
    {CASE("two-handlers"), with_a_worse_handler, MEDIUM_PRIORITY},
    {CASE("decorator"), by_the_decorator, MEDIUM_PRIORITY + 7},
};

SUITE("FALLBACK-1/3.1/skill-registers", .needs = CORE | SKILLS, .alone = true, CASES(declarations))
{
    const struct declaration *row = case_row(t);
    await_departures(t);
    make_skill(t, "$skill", FALLBACK_SKILL, NULL);
    expect_announcement(t, row->declare(t, row->priority), FALLBACK_REGISTER,
                        fill(t, J({"skill_id": "$skill", "priority": $1}), row->priority));
}

static const struct departure {
    CaseInfo info;
    bool unloads;
} departures[] = {{CASE("main"), true}, {CASE("last-handler-removed"), false}};

SUITE("FALLBACK-1/3.2/skill-deregisters", .needs = CORE | SKILLS, .alone = true, CASES(departures))
{
    const struct departure *departure = case_row(t);
    make_fallback_skill(t);
    Scope *leaving = watch(t);
    if (departure->unloads)
        destroy_skill(t, "$skill");
    else
        run_python(t, host(t), PY(kept[$skill].remove_fallback()));
    expect_announcement(t, leaving, FALLBACK_DEREGISTER, J({"skill_id": "$skill"}));
}
