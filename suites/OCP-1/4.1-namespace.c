#include "OCP-1/playback.h"
#include "support/skill.h"

SUITE("OCP-1/4/messages-carry-a-session", AT_THE_PLAYER)
{
    use_player(t);
    Scope *scope = given_playing(t, media(t, "a", NULL));
    await_frame(t, run_in_backend(t, PY(self.ocp_stop())), state_report(t, "player", STOPPED));
    let_reports_land(t);
    given_rendering(t, false);
    given_player_state(t, "pause", PAUSED);
    given_player_state(t, "stop", STOPPED);
    expect_each(t, "each has the player's session", scope, OCP "* from media",
                J({"context": {"session": {"session_id": "default"}}}));
}

static void shut_down_skill(Case *t, G_GNUC_UNUSED void *data)
{
    run_python(t, host(t), PY(renderer.default_shutdown()));
}

/* ovos-workshop's class for media skills is put through every verb, with the suite as its player. */
static Scope *control_real_skill(Case *t)
{
    Scope *scope = watch(t);
    run_python(t, host(t),
               PY(from ovos_workshop.skills.common_play import OVOSCommonPlaybackSkill;
                  renderer = OVOSCommonPlaybackSkill(
                      skill_id=$skill, bus=bus, resources_dir="$home/skills/$skill",
                      playback_handler=handler("$skill.play"), pause_handler=handler("$skill.pause"),
                      resume_handler=handler("$skill.resume"), next_handler=handler("$skill.next"),
                      prev_handler=handler("$skill.previous"))));
    defer(t, shut_down_skill, NULL);
    static const char *const verbs[] = {"play", "pause", "resume", "next", "previous"};
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        ask_player(t, text(t, "$skill.%s", verbs[i]), NULL);
        answer(t, given_call(t, text(t, "$skill.%s", verbs[i])), J(true));
    }
    ask_player(t, "$skill.stop", NULL);
    return scope;
}

/* Alone, since a report holds nothing by which to tell whose it is. */
SUITE("OCP-1/4.1/skills-write-no-state", .needs = SKILLS, .alone = true)
{
    Scope *scope = control_real_skill(t);
    expect_none(t, "no player state", scope, OCP "player.state");
    expect_none(t, "no media or track state", scope, OCP "media.state|" OCP "track.state");
}

SUITE("OCP-1/4.3.1/skill-only-listens", .needs = SKILLS)
{
    expect_none(t, "the skill emits nothing in its own family", control_real_skill(t), OCP "$skill.*");
}
