#include "CONVERSE-1/converse.h"
#include "support/shipped.h"

static const CaseInfo intents[] = {CASE("converse"), CASE("response")};

SUITE("CONVERSE-1/4/pure-matcher", .needs = CORE, CASES(intents))
{
    let(t, "plugin", CONVERSE_PLUGIN);
    const CaseInfo *intent = case_row(t);
    const char *session = recent_skills(t, "$skill_a $skill $skill_c");
    Turn *turn = g_str_equal(intent->name, "response")
                     ? say_to(t, &converse_poll, with_response_mode(t, session, "$skill", 60))
                     : run_poll(t, &converse_poll, session, "-$skill_a +$skill -$skill_c");
    const Frame *dispatch =
        given_winner(t, "the skill gets the utterance", turn, text(t, "$skill:%s", intent->name));
    expect_each(t, "the match is the skill's, made by the plugin", turn, MATCHED,
                J({"data": {"skill_id": "$skill", "pipeline_id": "$plugin"}}));
    expect_none(t, "no handler runs inside core", turn, "mycroft.skill.handler.start from core");
    expect_order(t, "the orchestrator announces the dispatch first", await_frame(t, turn, HANDLER_START),
                 dispatch);
    expect_one(t, "one dispatch", turn, POLL_DISPATCHES "|" LEGACY_POLL_DISPATCHES);
}

SUITE("CONVERSE-1/4/publishes-its-intent-names", .needs = CORE)
{
    given_winner(t, "the plugin is loaded",
                 run_poll(t, &converse_poll, recent_skills(t, "$skill"), "+$skill"), "$skill:converse");
    Scope *query = emit(t, "ovos.pipeline." CONVERSE_PLUGIN ".intents.list", NULL, NULL);
    expect_match(t, "it lists converse and response",
                 await_frame(t, query, "ovos.pipeline." CONVERSE_PLUGIN ".intents.list.response"),
                 J({"data": {"intents": {"@all": [{"@has": {"intent_name": "converse"}},
                                                  {"@has": {"intent_name": "response"}}]}}}));
}

SUITE("CONVERSE-1/4/one-converse-plugin", .needs = CORE)
{
    const json_t *pipeline = shipped_pipeline(t);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(pipeline); i++)
        count += matches(t, json_array_get(pipeline, i), J({"@contains": "converse"}));
    expect_value(t, "the default pipeline has at most one", count, J({"@between": [0, 1]}));
}

/* STOP-1 §7 puts the high stop tier ahead of it. */
SUITE("CONVERSE-1/4/converse-at-the-front", .needs = CORE)
{
    const json_t *pipeline = shipped_pipeline(t);
    size_t front = matches(t, json_array_get(pipeline, 0), J({"@regex": "stop.*high"}));
    expect_value(t, "only a stop stage precedes it by default", json_array_get(pipeline, front),
                 J({"@contains": "converse"}));
}
