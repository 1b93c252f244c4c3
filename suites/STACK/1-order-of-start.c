#include "STACK/device.h"

SUITE("STACK/1/skill-starts-after-core", .profile = &on_a_device, .alone = true, .seconds = 2)
{
    use_device(t);
    given_it_works(t, &installed_skill);
    const Scope *since = watch_stack(t);
    launch_skill(t);
    bool loaded = await_loaded(t, since, &launched_skill);
    expect_value(t, "it loads", loaded, "true");
    if (loaded)
        expect_it_works(t, &launched_skill);
}

/* Nothing announces `mycroft.ready` here: only a skill does that, which a device need not have. */
SUITE("STACK/1/skill-starts-before-core", .profile = &on_a_device, .alone = true, .seconds = 7)
{
    use_device(t);
    kill_service(t, CORE);
    const Scope *since = watch_stack(t);
    launch_skill(t);
    given_value(t, "the launcher joins the bus", await_connected(t, since, "launcher"), "true");
    await_frame(t, since, "mycroft.skills.is_ready from launcher");
    start_service(t, CORE, NULL);
    await_ready(t);
    bool loaded = await_loaded(t, since, &launched_skill);
    expect_value(t, "it loads", loaded, "true");
    if (loaded)
        expect_it_works(t, &launched_skill);
}

SUITE("STACK/1/services-start-before-bus", .needs = AUDIO, .profile = &on_a_device, .alone = true,
      .seconds = 12)
{
    const char *const services[] = {"core", "audio", "launcher"};
    use_device(t);
    kill_service(t, AUDIO);
    kill_service(t, CORE);
    kill_service(t, BUS);
    const Scope *since = watch_stack(t);
    start_service(t, AUDIO, NULL);
    start_service(t, CORE, NULL);
    launch_skill(t);
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        const Frame *refusal = await_frame_for(t, since, text(t, "link refused from %s", services[i]), 60);
        given_value(t, text(t, "%s finds no bus", services[i]), refusal->missing, "false");
    }

    start_service(t, BUS, NULL);
    if (!expect_all_to_join(t, since))
        return;
    bool loaded = await_loaded(t, since, &installed_skill) && await_loaded(t, since, &launched_skill);
    expect_value(t, "both skills load", loaded, "true");
    if (!loaded)
        return;
    expect_it_works(t, &installed_skill);
    expect_it_works(t, &launched_skill);
    expect_it_is_voiced(t, &launched_skill);
}
