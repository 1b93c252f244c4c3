#include "OCP-1/playback.h"

SUITE("OCP-1/4.3.1/verbs-are-delegated", AT_THE_PLAYER, .seconds = 3)
{
    use_player(t);
    Scope *scope = given_rendering(t, true);
    ask_player(t, "announce", J({"skill_id": "$skill2", "skill_name": "$word2", "can_seek": true}));
    ask_player(t, "seek", J({"seekValue": 7000}));
    ask_player(t, "seek", J({"seconds": -3}));
    static const char *const verbs[] = {"pause", "resume", "next", "previous", "stop"};
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        ask_player(t, verbs[i], NULL);
        expect_one(t, text(t, "%s goes to the skill", verbs[i]), scope, text(t, OCP "$skill.%s", verbs[i]));
    }
    expect_one(t, "an absolute seek goes to the skill", scope,
               OCP "$skill.seek" J({"data": {"seekValue": 7000}}));
    /* The player may resolve the offset first. */
    expect_one(
        t, "a relative seek goes to the skill", scope,
        OCP
        "$skill.seek" J({"data": {"@either": [{"seconds": -3}, {"seekValue": {"@between": [0, 6999]}}]}}));
    expect_none(t, "nothing goes to a skill that renders nothing", scope, OCP "$skill2.*");
    expect_none(t, "no backend is started", scope, "call backend.load_track|backend.play");
}

SUITE("OCP-1/4.3.1/seek-needs-declaration", AT_THE_PLAYER)
{
    use_player(t);
    ask_player(t, "announce", J({"skill_id": "$skill2", "skill_name": "$word2", "can_seek": true}));
    Scope *scope = given_rendering(t, false);
    ask_player(t, "seek", J({"seekValue": 7000}));
    ask_player(t, "seek", J({"seconds": 3}));
    ask_player(t, "announce", J({"skill_id": "$skill", "skill_name": "$word", "can_seek": false}));
    ask_player(t, "seek", J({"seekValue": 7000}));
    given(t, "another verb is delegated", ask_player(t, "pause", NULL), OCP "$skill.pause");
    expect_none(t, "seek is not", scope, OCP "$skill.seek|" OCP "$skill2.seek");
}
