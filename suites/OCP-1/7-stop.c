#include "OCP-1/playback.h"
#include "support/dialect.h"

SUITE("OCP-1/7/global-stop-stops", AT_THE_PLAYER, .seconds = 1.5)
{
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    Scope *scope = watch(t);
    emit(t, "ovos.stop", NULL, J({"session": {"session_id": "default"}}));
    expect(t, "the player is stopped", scope, state_report(t, "player", STOPPED));
    expect(t, "the backend is stopped", scope, "call backend.stop");
    bool deaf = first_frame(t, scope, state_report(t, "player", STOPPED))->missing;
    if (deaf)
        emit(t, legacy_topic(t, "ovos.stop"), NULL, J({"session": {"session_id": "default"}}));
    expect(t, "the backend is stopped in some form", scope, "call backend.stop");
    expect_status(t, "the player is stopped in some form", in_state(t, STOPPED));
    if (deaf)
        return;

    let_reports_land(t);
    given_rendering(t, false);
    given_player_state(t, "pause", PAUSED);
    scope = watch(t);
    emit(t, "ovos.stop", NULL, J({"session": {"session_id": "default"}}));
    expect(t, "a skill's paused track is stopped too", scope, state_report(t, "player", STOPPED));
}

/* In both dialects, since a player that is deaf to one would pass on that alone. */
SUITE("OCP-1/7/stop-is-scoped", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    emit(t, "ovos.stop", NULL, NULL);
    emit(t, legacy_topic(t, "ovos.stop"), NULL, NULL);
    let_stack_finish(t);
    expect_value(t, "the player goes on", player_status(t, NULL)->data, in_state(t, PLAYING));
}
