#include "OCP-1/desktop.h"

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

Call *use_desktop(Case *t)
{
    diagnose_afterwards(t, diagnose_dbus);
    use_player(t);
    return given_call(t, "desktop.desk");
}

void set_external_status(Case *t, Call *desktop, const char *name, const char *status)
{
    run_python(t, desktop, fill(t, PY(kept[$1].set_property("PlaybackStatus", $2)), expand(t, name), status));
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
    const char *read = final_read(t, name);
    Call *last_read = count_frames(t, since_boot(t), read) ? await_call(t, read) : NULL;
    run_python(t, desktop, fill(t, PY(kept[$1].leave()), expand(t, name)));
    if (last_read)
        dismiss(t, last_read);
    dismiss(t, desktop);
    let_stack_react(t); /* before another one changes */
}

void start_external(Case *t, Call *desktop, const char *kind, const char *name, const char *status)
{
    run_python(t, desktop, fill(t, PY(kept[$1] = $2($1, $3)), expand(t, name), as_python(kind), status));
    defer(t, end_external, (void *)name);
}

/* A read is seen before it is answered. Only the next one shows that the player has dealt with the answer. */
void given_noticed(Case *t, const char *name)
{
    const char *read = status_read(t, name);
    Scope *since = watch(t);
    await_frame(t, after(t, since, given(t, "the external player is read", since, read)), read);
    let_reports_land(t);
}
