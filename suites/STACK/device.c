#include "STACK/device.h"

#define LOAD_SECONDS 20
#define RECONNECT_SECONDS 30
#define POLL_SECONDS 0.5

const DeviceSkill installed_skill = {"installed", "Lamp.conform", "light the lamp of"};
const DeviceSkill launched_skill = {"launched", "$skill", "$word $word2"};

/* A skill finds its locale folder beside the module of its class, so each has a subclass. */
const Profile on_a_device = {
    .name = "device",
    .needs = CORE | LAUNCHER,
    .packages = "padacioso",
    .unsplit = true,
    .setup.puppets = J({"opm.skill ovos.plugin.skill": {"Lamp.conform": "conform_lamp:Skill"}}),
    .setup.files = J({
        "puppets/conform_lamp/__init__.py":
            "import conform_device_skill\n\nclass Skill(conform_device_skill.DeviceSkill): pass\n",
        "puppets/conform_lamp/locale/en-US/go.intent": "light the lamp of {thing}\n"}),
};

static void restore(Case *t, G_GNUC_UNUSED void *data)
{
    const ServiceSet services[] = {BUS, CORE};
    if (service_is_running(t, LAUNCHER))
        kill_service(t, LAUNCHER);
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        if (!service_is_running(t, services[i]))
            start_service(t, services[i], NULL);
    await_ready(t);
}

void use_device(Case *t)
{
    needs_puppets(t, CORE);
    given_value(t, "the installed skill has loaded", await_loaded(t, since_boot(t), &installed_skill),
                "true");
    entry_topic(t); /* found while the stack is whole */
    defer(t, restore, NULL);
}

/* Its id and words are the case's own, so nothing that core remembers of an earlier launch can serve. */
void launch_skill(Case *t)
{
    write_file(t, "$home/launched/$skill/__init__.py", read_file(t, "$puppets/conform_lamp/__init__.py"));
    write_file(t, "$home/launched/$skill/locale/en-US/go.intent", expand(t, "$word $word2 {thing}\n"));
    start_service(t, LAUNCHER,
                  J({"CONFORM_SKILL_ID": "$skill", "CONFORM_SKILL_FOLDER": "$home/launched/$skill"}));
}

bool await_loaded(Case *t, const Scope *since, const DeviceSkill *skill)
{
    const char *loaded = fill(t, "mycroft.skills.loaded" J({"data": {"id": $1}}), expand(t, skill->id));
    if (await_frame_for(t, since, loaded, LOAD_SECONDS)->missing)
        return false;
    /* Core takes registrations on several threads, and acknowledges none. */
    await_ready(t);
    let_stack_rest(t, LOAD_SECONDS);
    return true;
}

void given_launched(Case *t)
{
    const Scope *since = watch_stack(t);
    launch_skill(t);
    given_value(t, "the launched skill loads", await_loaded(t, since, &launched_skill), "true");
}

bool await_connected(Case *t, const Scope *since, const char *service)
{
    return !await_frame_for(t, since, text(t, "link opened from %s", service), RECONNECT_SECONDS)->missing;
}

Turn *say_to_skill(Case *t, const DeviceSkill *skill, const char *thing, const char *session)
{
    const char *tiers =
        J({"pipeline": ["ovos-padacioso-pipeline-plugin-high", "ovos-padacioso-pipeline-plugin-medium"]});
    return say(t, text(t, "%s %s", skill->phrase, thing), merged(t, tiers, session));
}

void given_it_works(Case *t, const DeviceSkill *skill)
{
    Turn *turn = say_to_skill(t, skill, "$word3", NULL);
    dismiss(t, given_call(t, text(t, "%s.go", skill->id)));
    await_frame(t, turn, END_MARKER);
}

static void expect_intent_works(Case *t, const DeviceSkill *skill)
{
    const char *go = text(t, "%s.go", skill->id);
    Turn *turn = say_to_skill(t, skill, "$word3", NULL);
    Call *handler = await_call(t, go);
    expect_one(t, text(t, "%s: its intent is handled once", skill->name), turn, text(t, "call %s", go));
    if (handler->frame->missing)
        return;
    answer(t, handler, PY(self.speak($word4)));
    expect(t, text(t, "%s: it is heard", skill->name), turn,
           text(t, "%s %s", in_any_dialect(t, SPEAK), J({"data": {"utterance": "$word4"}})));
    expect(t, text(t, "%s: the turn ends", skill->name), turn, END_MARKER);
}

static void expect_fallback_works(Case *t, const DeviceSkill *skill)
{
    Turn *turn = say(t, "$word5", J({"pipeline": ["ovos-fallback-pipeline-plugin-medium"]}));
    answer(t, await_call(t, text(t, "%s.can_answer", skill->id)), PY(True));
    const char *pong = fill(t, "*.fallback.pong" J({"data": {"skill_id": $1}}), expand(t, skill->id));
    if (!await_frame(t, turn, pong)->missing)
        guard_timing(t, opened_at(turn), POLL_SECONDS);
    expect_one(t, text(t, "%s: its fallback is called once", skill->name), turn,
               text(t, "call %s.fall_back", skill->id));
    await_frame(t, turn, END_MARKER);
}

void expect_it_works(Case *t, const DeviceSkill *skill)
{
    expect_intent_works(t, skill);
    expect_fallback_works(t, skill);
}

/* The audio service plays only for the default session. */
void expect_it_is_voiced(Case *t, const DeviceSkill *skill)
{
    Turn *turn = say_to_skill(t, skill, "$word3", J({"session_id": "default"}));
    answer(t, await_call(t, text(t, "%s.go", skill->id)), PY(self.speak($word6)));
    expect(t, "the audio service renders its speech", turn,
           "call voice.get_tts" J({"data": {"sentence": "$word6"}}));
}

bool expect_all_to_join(Case *t, const Scope *since)
{
    bool all = true;
    for (const char *const *service = NAMES("core", "audio", "launcher"); *service; service++) {
        bool joined = await_connected(t, since, *service);
        expect_value(t, text(t, "%s joins the bus", *service), joined, "true");
        all &= joined;
    }
    if (all)
        await_ready(t);
    return all;
}
