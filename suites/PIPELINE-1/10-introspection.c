#include "PIPELINE-1/plugins.h"

#define RESPONSE "ovos.pipeline.$plugin.intents.list.response"

static Scope *ask_for_intents(Case *t, const char *filters)
{
    let(t, "plugin", matcher(t)->pipeline_id);
    return emit(t, "ovos.pipeline.$plugin.intents.list", filters,
                J({"source": "$peer", "destination": "$peer2"}));
}

/* Silence means "not loaded", so first a turn shows that the plugin is. */
static void given_plugin_loaded(Case *t)
{
    let(t, "plugin", matcher(t)->pipeline_id);
    Turn *turn = say_with(t, in_stack_lang(t, J({"utterances": ["$word9"]})),
                          J({"session": {"pipeline": ["$plugin"]}}));
    finish_turn(t, turn);
    given(t, "core serves a turn", turn, END_MARKER);
    const Frame *complaint =
        first_frame(t, since_boot(t), core_warns(t, "(?i)(failed to load|unknown).{0,30}'$plugin'"));
    given_text(t, "the plugin is loaded", complaint->missing ? "loaded" : "core says that it is not",
               "loaded");
}

SUITE("PIPELINE-1/10/every-query-answered", .seconds = 4, EACH_PLUGIN_ONCE)
{
    given_plugin_loaded(t);
    back_to_back(t, true);
    Scope *first = ask_for_intents(t, NULL), *second = ask_for_intents(t, NULL);
    expect_one(t, "a query gets one answer", first, RESPONSE);
    expect_one(t, "so does the next", second, RESPONSE);
}

SUITE("PIPELINE-1/10.2/response-is-a-reply", EACH_PLUGIN_ONCE)
{
    expect_match(t, "it goes back to the asker",
                 given(t, "the query is answered", ask_for_intents(t, NULL), RESPONSE), J({
                     "context": {"source": "$peer2", "destination": "$peer", "session": {"session_id": "$session"}}}));
}

static const json_t *listed(Case *t, const char *filters)
{
    return given(t, "the query is answered", ask_for_intents(t, filters), RESPONSE)->data;
}

SUITE("PIPELINE-1/10.2/response-payload", EACH_PLUGIN_ONCE)
{
    if (matcher(t)->topic) {
        register_phrase(t, "$skill:go", "$word $word2", in_stack_lang(t, NULL));
        given_matchable(t, "$word $word2", "$skill:go", in_stack_lang(t, NULL));
    }
    const json_t *data = listed(t, NULL);
    expect_value(t, "it names the plugin and describes each intent", data, J({
        "pipeline_id": "$plugin",
        "intents": {"@all": ["@array", {"@each": {"intent_name": "@text", "skill_id": "@text", "lang": "@text"}}]}}));
    if (matcher(t)->topic)
        expect_value(
            t, "a registered intent is listed", data,
            nested(t, "intents.@has", in_stack_lang(t, J({"intent_name": "go", "skill_id": "$skill"}))));
}

SUITE("PIPELINE-1/10.3/filters-applied", STOCK_MATCHERS)
{
    register_phrase(t, "$skill:go", "$word $word2", in_stack_lang(t, NULL));
    register_phrase(t, "$skill2:go", "$word3 $word4", in_stack_lang(t, NULL));
    given_matchable(t, "$word $word2", "$skill:go", in_stack_lang(t, NULL));
    given_matchable(t, "$word3 $word4", "$skill2:go", in_stack_lang(t, NULL));
    const char *only_its_own = J({"intents": [{"skill_id": "$skill2"}]});
    expect_value(t, "by skill", listed(t, J({"skill_id": "$skill2"})), only_its_own);
    expect_value(t, "by skill and language together", listed(t, J({"skill_id": "$skill2", "lang": "de-DE"})),
                 J({"intents": []}));
    expect_value(t, "an unknown filter is ignored", listed(t, J({"skill_id": "$skill2", "$id": 1})),
                 only_its_own);
}
