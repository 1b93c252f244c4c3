#include "PIPELINE-1/rounds.h"

#include "support/matchers.h"
#include "support/skill.h"

const Profile unusual_deployment = {
    .name = "unusual",
    .needs = CORE,
    .denies = "denied-plugin",
    .setup.config = J({
        "lang": "pt-PT", "secondary_langs": ["en-US", "de-DE", "fr-FR", "es-ES", "it-IT"], "log_level": "DEBUG",
        "skills": {"blacklisted_skills": ["denied-skill"]},
        "intents": {"handler_timeout": 1.0, "blacklisted_intents": ["some-skill:denied"],
                    "denied-plugin": {"puppet": "denied-plugin"},
                    "short-timeout": {"puppet": "short-timeout", "match_timeout": 0.5},
                    "faulty": {"puppet": "faulty"}, "twin": {"puppet": "twin"},
                    "Legal_id-9": {"puppet": "legal"}, "with.dot": {"puppet": "illegal"},
                    "with:colon": {"puppet": "illegal"}, "with+plus": {"puppet": "illegal"}},
        "utterance_transformers": {"utterance-a": {"priority": 50}},
        "metadata_transformers": {"metadata-a": {"priority": 50}},
        "intent_transformers": {"intent-a": {"priority": 50}},
        "typed_slots_transformers": {"typed-slots-a": {"priority": 50}}}),
    .setup.files = J({
        "puppets/conform_twin-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: conform-twin\nVersion: 0\n",
        "puppets/conform_twin-0.dist-info/entry_points.txt": "[opm.pipeline]\ntwin = conform_pipeline:TieredPipeline\n"}),
    .setup.puppets = J({
        "opm.transformer.typed_slots": {"typed-slots-a": "conform_transformers:typed_slots__typed_slots_a"},
        "opm.pipeline": {"short-timeout": "conform_pipeline:Pipeline", "faulty": "conform_pipeline:Pipeline",
                         "Legal_id-9": "conform_pipeline:Pipeline", "twin": "conform_pipeline:Pipeline",
                         "with.dot": "conform_pipeline:Pipeline", "with:colon": "conform_pipeline:Pipeline",
                         "with+plus": "conform_pipeline:Pipeline", "denied-plugin": "conform_pipeline:Pipeline"},
        "opm.transformer.text neon.plugin.text": {"utterance-a": "conform_transformers:utterance__utterance_a"},
        "opm.transformer.metadata neon.plugin.metadata": {
            "metadata-a": "conform_transformers:metadata__metadata_a"},
        "opm.transformer.intent": {"intent-a": "conform_transformers:intent__intent_a"}}),
};

const Profile stock_plugins = {
    .name = "stock-plugins",
    .needs = CORE,
    .cost = 2,
    .warm_up = warm_padatious,
    .setup.config = J({
        "lang": "et-EE", "skills": {"blacklisted_skills": []},
        "intents": {"blacklisted_pipelines": [], "blacklisted_intents": []},
        "intent_transformers": {"intent-a": {"priority": 50}}}),
    .setup.puppets = J({"opm.transformer.intent": {"intent-a": "conform_transformers:intent__intent_a"}}),
};

Turn *say_to_two(Case *t, const char *session)
{
    return say(t, "$word", merged(t, J({"pipeline": ["first", "second"]}), session));
}

const Frame *expect_next_plugin_wins(Case *t, const Turn *turn)
{
    Call *next = expect_call(t, "the next plugin is asked", "second.match");
    if (next->frame->missing)
        return next->frame;
    expect_none_yet(t, "the decline draws no event", turn, "*");
    claim(t, next, "$skill2:next");
    expect_one(t, "there is one dispatch", turn, "*:*");
    return expect(t, "the next plugin's claim is dispatched", turn, "$skill2:next");
}

void given_first_can_win(Case *t, const char *dispatch_topic)
{
    Turn *control;
    dispatch_to(t, &control, dispatch_topic, J({"session_id": "$session_control"}));
}

const char *core_warns(Case *t, const char *regex)
{
    return fill(t, "log core " J({
        "data": {"level": {"@either": ["WARNING", "ERROR", "CRITICAL"]}, "line": {"@regex": $1}}}), expand(t, regex));
}

const char *sooner_or_later(double seconds, double bound)
{
    return seconds < bound ? "sooner" : "later";
}

const json_t *await_manifest(Case *t, const char *name)
{
    for (int tries = 1;; tries++) {
        Scope *query = emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), NULL);
        const Frame *list = given(t, "the manifest answers", query, "ovos.intent.list.response");
        if (tries == 20 ||
            matches(t, list->data, fill(t, J({"intents": {"@has": {"intent_name": $1}}}), name)))
            return json_at(list->data, "intents");
        let_stack_react(t); /* core may answer a query before it has read the registration */
    }
}

Turn *real_skill_turn(Case *t, bool handler_raises)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), J({
        "source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"], "site_id": "$id_site"}}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    Call *handler = given_call(t, "$skill.go");
    run_python(t, handler, PY(kept[$skill].speak($word3)));
    if (handler_raises)
        answer_by_raising(t, handler, "$id");
    else
        dismiss(t, handler);
    return turn;
}
