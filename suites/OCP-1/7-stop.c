#include "support/dialect.h"
#include "support/player.h"

SUITE("OCP-1/7/global-stop-stops", AT_THE_PLAYER, .seconds = 1.5)
{
    take_player(t);
    given_playing(t, J({"media": "$a"}));
    Scope *scope = watch(t);
    emit(t, "ovos.stop", NULL, J({"session": {"session_id": "default"}}));
    expect(t, "the player is stopped", scope, state_report(t, "player", "$stopped"));
    expect(t, "the backend is stopped", scope, "call backend.stop");
    if (first_frame(t, scope, state_report(t, "player", "$stopped"))->missing)
        return;

    let_stack_react(t);
    given_rendering(t, false);
    given_player_state(t, "pause", "$paused");
    scope = watch(t);
    emit(t, "ovos.stop", NULL, J({"session": {"session_id": "default"}}));
    expect(t, "a skill's paused track is stopped too", scope, state_report(t, "player", "$stopped"));
}

/* In both dialects, since a player that is deaf to one would pass on that alone. */
SUITE("OCP-1/7/stop-is-scoped", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a"}));
    emit(t, "ovos.stop", NULL, NULL);
    emit(t, legacy_topic(t, "ovos.stop"), NULL, NULL);
    expect_value(t, "the player goes on", settled_status(t), J({"player_state": "$playing"}));
}
