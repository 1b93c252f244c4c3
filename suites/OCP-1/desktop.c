#include "OCP-1/desktop.h"

#define EXPORT_TRIES 100

const Profile with_export = {
    .name = "mpris-export",
    .needs = MEDIA | DESKTOP,
    .setup.config = J({"media": {"enable_mpris": true}}),
};

const Profile with_external_control = {
    .name = "mpris-control",
    .needs = MEDIA | DESKTOP,
    .setup.config = J({"media": {"manage_external_players": true, "enable_mpris": true}}),
};

const Profile with_control_only = {
    .name = "mpris-control-only",
    .needs = MEDIA | DESKTOP,
    .setup.config =
        J({"media": {"manage_external_players": true, "enable_mpris": false, "validate_source": false}}),
};

WORKAROUND(dbus_hang, "media-dbus-writer-hangs");

static void diagnose_dbus(Case *t)
{
    Call *desk = await_call(t, "desktop.spare_desk");
    if (try_python(t, desk, PY(client.ping_players()))->missing)
        void_attempt(t, &dbus_hang, "media", "the player stopped answering on D-Bus");
}

Call *take_desktop(Case *t)
{
    diagnose_afterwards(t, diagnose_dbus);
    take_player(t);
    return given_call(t, "desktop.desk");
}

/* The player exports itself on a thread that readiness does not wait for. */
const json_t *mpris_names(Case *t, Call *desktop)
{
    const json_t *names = run_python(t, desktop, PY(client.players()));
    for (int tries = 1; tries < EXPORT_TRIES && !json_array_size(names); tries++) {
        let_stack_react(t);
        names = run_python(t, desktop, PY(client.players()));
    }
    return names;
}

void given_exported(Case *t, Call *desktop)
{
    const json_t *names = mpris_names(t, desktop);
    given_value(t, "the player is exported", names, J(["@text"]));
    let(t, "exported", json_array_get(names, 0));
}

const json_t *mpris_properties(Case *t, Call *desktop)
{
    return run_python(
        t, desktop,
        PY(client.read($exported, "PlaybackStatus", "LoopStatus", "Metadata", "CanSeek", "CanPause", "CanPlay", "CanGoNext", "CanGoPrevious")));
}

Scope *call_mpris(Case *t, Call *desktop, const char *arguments)
{
    Scope *since = watch(t);
    json_t *args = parse(t, J(["$exported"]));
    json_array_extend(args, parse(t, arguments));
    run_python(t, desktop, text(t, "{\"@call\": \"_client.call\", \"args\": %s}", dump(t, args)));
    return since;
}

void set_external_property(Case *t, Call *desktop, const char *name, const char *arguments)
{
    run_python(
        t, desktop,
        text(t, "{\"@call\": \"conform_puppet:kept.%s.set_property\", \"args\": %s}", name, arguments));
}

void set_external_status(Case *t, Call *desktop, const char *name, const char *status)
{
    set_external_property(t, desktop, name, text(t, "[\"PlaybackStatus\", \"%s\"]", status));
}

static const char *status_read(Case *t, const char *name)
{
    return text(t, "call %s.Get|%s.GetAll %s", name, name,
                J({"data": {"arguments": {"@either": [["@text"], {"@has": "PlaybackStatus"}]}}}));
}

/* The read that ends a round. */
static const char *final_read(Case *t, const char *name)
{
    const char *loop = text(t, "call %s.Get %s", name, J({"data": {"arguments": {"@has": "LoopStatus"}}}));
    return count_frames(t, since_boot(t), loop) ? loop : status_read(t, name);
}

/* ovos-media remembers a player that has gone as it last saw it, so that had better be stopped. One that goes
 * between the reads of its track and of its status counts as playing, so it goes during the final one. */
static void end_external(Case *t, void *name)
{
    Call *desktop = given_call(t, "desktop.desk");
    set_external_status(t, desktop, name, "Stopped");
    let_stack_react(t);
    const char *read = final_read(t, name);
    Call *last_read = count_frames(t, since_boot(t), read) ? await_call(t, read) : NULL;
    run_python(t, desktop, text(t, "{\"@call\": \"conform_puppet:kept.%s.leave\"}", (const char *)name));
    if (last_read)
        dismiss(t, last_read);
    dismiss(t, desktop);
    let_stack_react(t);
}

static void start_player(Case *t, Call *desktop, const char *class, const char *name, const char *status)
{
    let(t, "class", class);
    let(t, "external", expand(t, name));
    let(t, "status", status);
    run_python(t, desktop, PY(kept.__setitem__($external, $class($external, $status))));
    defer(t, end_external, (void *)name);
}

void start_external(Case *t, Call *desktop, const char *name, const char *status)
{
    start_player(t, desktop, "_external_player", name, status);
}

void start_full_external(Case *t, Call *desktop, const char *name, const char *status)
{
    start_player(t, desktop, "_full_player", name, status);
}

/* A read is seen before it is answered. Only the next one shows that the player has dealt with the answer. */
void given_noticed(Case *t, const char *name)
{
    const char *read = status_read(t, name);
    Scope *since = watch(t);
    await_frame(t, after(t, since, given(t, "the external player is read", since, read)), read);
    let_stack_react(t);
}
