#include "TRANSFORM-1/chain.h"

/* A query disturbs nothing, so none of these needs its service alone. */
static const struct host {
    CaseInfo info;
    const char *readiness_query;
} hosts[] = {
    {CASE("audio", .needs = LISTENER), "mycroft.voice.is_ready"},
    {CASE("utterance", IN_CORE), "mycroft.skills.is_ready"},
    {CASE("metadata", IN_CORE), "mycroft.skills.is_ready"},
    {CASE("intent", IN_CORE), "mycroft.skills.is_ready"},
    {CASE("dialog", .needs = AUDIO), "mycroft.audio.is_ready"},
    {CASE("tts", .needs = AUDIO), "mycroft.audio.is_ready"},
};

SUITE("TRANSFORM-1/6/lists-what-is-loaded", CASES(hosts))
{
    const struct host *row = case_row(t);
    let(t, "chain", row->info.name);
    let(t, "lowest", row->info.profile == &core_chains ? 0 : 7);
    Scope *query = ending_at(t, watch(t), "*.is_ready.response");
    emit(t, "ovos.transformer.${chain}.list", NULL, J({"source": "$peer"}));
    emit(t, row->readiness_query, NULL, NULL);

    const Frame *response = await_frame(t, query, "ovos.transformer.${chain}.list.response");
    expect_match(t, "the asker gets the ids and their priorities", response, J({
        "context": {"destination": "$peer"},
        "data": {"loaded": {"@unordered": ["${chain}-early", "${chain}-middle", "${chain}-late"]},
                 "priorities": {"@exact": {"${chain}-early": $lowest, "${chain}-middle": 50,
                                           "${chain}-late": 100}}}}));
}
