#include "INTENT-4/producer.h"

Scope *make_producer(Case *t)
{
    Scope *sent = watch(t);
    static const char *const files[][2] = {
        {"light.voc", "$word_light\n$word_lamp\n"},
        {"room.voc", "$word_room\n"},
        {"up.voc", "$word_up\n"},
        {"down.voc", "$word_down\n"},
        {"ask.voc", "$word_ask\n"},
        {"genre.entity", "$word_jazz\n$word_folk\n"},
        {"play.blacklist", "$word_trailer\n"},
        {"genre.blacklist", "$word_it\n"},
        {"play.intent", "$word_play {genre}\n$word_play $word_again\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        skill_file(t, "$skill", text(t, "locale/en-US/%s", files[i][0]), files[i][1]);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    const Frame *keyword = skill_keywords(
        t, "$skill", "$word_handler",
        PY(IntentBuilder("dim").require("light").optionally("room").one_of("up", "down").exclude("ask")));
    given_match(t, "the skill takes a keyword intent", keyword, J({"data": {"raised": "@absent"}}));
    skill_intent(t, "$skill", "play");
    run_python(t, host(t), PY(kept[$skill].register_entity_file("genre.entity")));
    let_stack_react(t); /* more registrations follow the one that a suite awaits */
    return sent;
}

Scope *act_on_foreign_message(Case *t, const char *source)
{
    run_python(t, host(t), PY(kept[$skill].bus.once("$id.news", handler("$skill.news")); None));
    Scope *sent = watch(t);
    emit(t, "$id.news", NULL, J({"skill_id": "$skill2"}));
    Call *listener = given_call(t, "$skill.news");
    run_python(t, listener, source);
    dismiss(t, listener);
    let_stack_react(t);
    close_scope(t, sent);
    return sent;
}

static void stop_launcher(Case *t, G_GNUC_UNUSED void *data)
{
    run_python(t, host(t), PY(bus.remove("mycroft.ready", launcher.load_skill); launcher.unload()));
}

const Frame *launch_producer(Case *t)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/go.intent", "$word_go $word_now\n");
    skill_file(t, "$skill", "locale/en-US/light.voc", "$word_light\n");
    skill_file(t, "$skill", "locale/en-US/genre.entity", "$word_jazz\n");
    skill_file(
        t, "$skill", "__init__.py",
        "import ovos_workshop.intents\n"
        "import ovos_workshop.skills.ovos\n\n\n"
        "class Launched(ovos_workshop.skills.ovos.OVOSSkill):\n"
        "    def initialize(self):\n"
        "        self.register_intent_file('go.intent', print)\n"
        "        self.register_intent(ovos_workshop.intents.IntentBuilder('dim').require('light'), print)\n"
        "        self.register_entity_file('genre.entity')\n");
    run_python(t, host(t), PY(from ovos_workshop.skill_launcher import SkillContainer;
                              launcher = SkillContainer($skill, "$home/skills/$skill", bus)));
    defer(t, stop_launcher, NULL);
    /* All that `run` does before it waits for a signal. */
    run_python(t, host(t), PY(launcher._connect_to_core()));
    let_stack_react(t); /* more registrations follow the one that a suite awaits */
    return given(t, "the launched skill registers", sent, registration_topic(t, sent, REGISTER_TEMPLATE));
}
