#include "STACK/device.h"

SUITE("STACK/2/bus-restarts", .needs = AUDIO, .profile = &on_a_device, .spoils = true, .seconds = 8)
{
    use_device(t);
    given_launched(t);
    given_it_works(t, &launched_skill);
    const Scope *since = watch_stack(t);
    kill_service(t, BUS);
    start_service(t, BUS, NULL);
    if (!expect_all_to_join(t, since))
        return;
    expect_it_works(t, &installed_skill);
    expect_it_works(t, &launched_skill);
    expect_it_is_voiced(t, &launched_skill);
}

SUITE("STACK/2/core-restarts", .profile = &on_a_device, .alone = true, .seconds = 4)
{
    use_device(t);
    given_launched(t);
    given_it_works(t, &launched_skill);
    kill_service(t, CORE);
    const Scope *since = watch_stack(t);
    start_service(t, CORE, NULL);
    await_ready(t);
    expect_value(t, "the installed skill loads again", await_loaded(t, since, &installed_skill), "true");
    /* On a device ovos-skill-boot-finished says this, once every service is ready. */
    emit(t, "mycroft.ready", NULL, J({"session": "@absent"}));
    /* A skill may also register again with no reload, so the wait judges nothing. */
    await_loaded(t, since, &launched_skill);
    expect_it_works(t, &installed_skill);
    expect_it_works(t, &launched_skill);
}
