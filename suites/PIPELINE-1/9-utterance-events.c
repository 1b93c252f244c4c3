#include "PIPELINE-1/rounds.h"

#include "support/skill.h"
#include "support/speaker.h"

SUITE("PIPELINE-1/9.1/entry-topic", .needs = CORE)
{
    given_unmatched(t, say(t, "$word", J({"pipeline": ["first"]})));
    Scope *turn = emit_turn(t, ENTRY, J({"utterances": ["$word2"], "lang": "en-US"}),
                            J({"session": {"pipeline": ["first"]}}), END_MARKER, END_MARKER);
    expect_one(t, "an entry on the spec's topic is matched once", turn, "call first.match");
}

SUITE("PIPELINE-1/9.1.1/entry-id-replaced", .needs = CORE)
{
    const char *entry = J({"utterances": ["$word"], "lang": "en-US"});
    Turn *turn = say_with(t, entry, J({"utterance_id": "$id", "session": {"pipeline": ["first"]}}));
    const Frame *unmatched = given_unmatched(t, turn);
    const char *another = J({"context": {"utterance_id": {"@all": ["@text", {"@not": $1}]}}});
    expect_match(t, "a producer's id is not the turn's", unmatched, fill(t, another, expand(t, "$id")));
    expect_match(t, "plugins do not see it", first_frame(t, turn, "call first.match"),
                 fill(t, another, expand(t, "$id")));

    /* As when a client derives its next utterance from the last frame that it got. */
    const json_t *earlier = json_at(unmatched->context, "utterance_id") ?: json_null();
    turn = say_with(t, entry, fill(t, J({"utterance_id": $1, "session": {"pipeline": ["first"]}}), earlier));
    expect_match(t, "nor is an earlier turn's", given_unmatched(t, turn), fill(t, another, earlier));
}

SUITE("PIPELINE-1/9.1.1/id-unique", .needs = CORE)
{
    /* The same words in the same session, then in another; the first turn stays open throughout. */
    Turn *turn;
    const Frame *first = dispatch_to(t, &turn, "$skill:go", NULL);
    const Frame *inner = dispatch_to(t, &turn, "$skill:go", NULL);
    const Frame *other = dispatch_to(t, &turn, "$skill:go", J({"session_id": "$session2"}));
    let(t, "first", json_at(first->context, "utterance_id"));
    let(t, "inner", json_at(inner->context, "utterance_id"));
    expect_match(t, "an id is stamped", first, J({"context": {"utterance_id": "@text"}}));
    expect_match(t, "a nested turn has another", inner,
                 J({"context": {"utterance_id": {"@all": ["@any", {"@not": $first}]}}}));
    expect_match(t, "so has another session's", other,
                 J({"context": {"utterance_id": {"@all": ["@any", {"@not": $first}, {"@not": $inner}]}}}));
}

SUITE("PIPELINE-1/9.1.1/id-is-a-uuid", .needs = CORE)
{
    expect_match(
        t, "the id is a UUID", given_unmatched(t, say(t, "$word", NULL)),
        J({"context": {"utterance_id": {"@regex": "(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$"}}}));
}

SUITE("PIPELINE-1/9.2/matched-before-dispatch", .needs = CORE)
{
    Turn *turn = say_to_two(t, J({"blacklisted_skills": ["$skill2"]}));
    claim(t, given_call(t, "first.match"), "$skill2:go");
    claim(t, given_call(t, "second.match"), "$skill:go");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_order(t, "the notification comes first", expect_one(t, "there is one notification", turn, MATCHED),
                 dispatch);
    expect_none(t, "the claim that was passed over is not announced", turn,
                MATCHED J({"data": {"skill_id": "$skill2"}}));
}

SUITE("PIPELINE-1/9.2/matched-payload", .profile = &unusual_deployment)
{
    Turn *turn = say_with(t, J({"utterances": ["$word", "$word2"], "lang": "de-DE"}),
                          J({"session": {"pipeline": ["first", "second"]}}));
    claim_with(t, given_call(t, "second.match"), "$skill:go",
               J({"utterance": "$word2", "match_data": {"what": "$word3"}}));
    const Frame *matched = given(t, "the claim is announced", turn, MATCHED);
    expect_match(t, "it names the intent", matched, J({"data": {"intent_name": "go"}}));
    expect_match(t, "it names the intent in some form", matched,
                 J({"data": {"intent_name": {"@either": ["go", "$skill:go"]}}}));
    expect_match(t, "it has the match's other fields", matched, J({
        "data": {"skill_id": "$skill", "lang": "de-DE", "utterance": "$word2", "pipeline_id": "second",
                 "slots": {"@exact": {"what": "$word3"}}}}));
}

SUITE("PIPELINE-1/9.2/matched-runs-no-handler", .needs = CORE | SKILLS)
{
    const Frame *matched = await_frame(t, real_skill_turn(t, false), MATCHED);
    const char *payload =
        J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US", "utterance": "$word2",
           "slots": {}, "pipeline_id": "first"});
    const char *handling = "call $skill.go";
    expect_none(t, "the spec's notification runs nothing",
                emit(t, MATCHED, payload, J({"skill_id": "$skill"})), handling);
    Scope *replayed =
        emit(t, MATCHED, matched->missing ? payload : dump(t, matched->data), J({"skill_id": "$skill"}));
    expect_none(t, "nor does the stack's own, sent again", replayed, handling);
}

SUITE("PIPELINE-1/9.3/unmatched-payload", .profile = &unusual_deployment)
{
    Turn *turn =
        say_with(t, J({"utterances": ["$word"]}), J({"session": {"pipeline": ["first"], "lang": "it-IT"}}));
    answer(t, given_call(t, "utterance-a.transform"), PY(([$word2, $word3], {})));
    let(t, "asked_in", json_at(given(t, "the plugin is asked", turn, "call first.match")->data, "lang"));
    const Frame *unmatched = given_unmatched(t, turn);
    expect_match(t, "any candidates are the chain's output", unmatched,
                 J({"data": {"utterances": {"@either": ["@absent", ["$word2", "$word3"]]}}}));
    expect_match(t, "any language is the round's", unmatched,
                 J({"data": {"lang": {"@either": ["@absent", "$asked_in"]}}}));

    turn = say_with(t, J({"utterances": ["$word"], "lang": "de-DE"}),
                    J({"session": {"pipeline": ["first"], "lang": "it-IT"}}));
    let(t, "asked_in", json_at(given(t, "it is asked again", turn, "call first.match")->data, "lang"));
    expect_match(t, "also where the entry states one", given_unmatched(t, turn),
                 J({"data": {"lang": {"@either": ["@absent", "$asked_in"]}}}));
}

SUITE("PIPELINE-1/9.3/not-resubmitted", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    Scope *everything = watch_stack(t);
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    given_unmatched(t, turn);
    expect_none(t, "nothing sends the words again", everything,
                text(t, "%s %s", in_any_dialect(t, ENTRY), J({"data": {"utterances": {"@has": "$word"}}})));
    expect_one(t, "they are matched once", turn, "call first.match");
}

SUITE("PIPELINE-1/9.3/end-marker-follows", .needs = CORE)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    const Frame *unmatched = given_unmatched(t, turn);
    expect_match(t, "the next frame of the turn is the end marker",
                 await_frame(t, after(t, turn, unmatched), "*"), J({"type": "ovos.utterance.handled"}));

    turn = say(t, "$word", J({"pipeline": ["$id"]}));
    expect_match(t, "also when there was no plugin to ask",
                 await_frame(t, after(t, turn, given_unmatched(t, turn)), "*"),
                 J({"type": "ovos.utterance.handled"}));
}

/* The older handler speaks while a newer one of the skill is running, in each of the two ways to speak. */
static void expect_overlapping_speech_kept_apart(Case *t)
{
    skill_file(t, "$skill", "locale/en-US/told.dialog", "$word4");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    reserve_calls(t, "$skill.go");
    Turn *older, *newer;
    dispatch_to(t, &older, "$skill:go", NULL);
    Call *first = given_call(t, "$skill.go");
    dispatch_to(t, &newer, "$skill:go", J({"session_id": "$session2"}));
    Call *second = given_call(t, "$skill.go");
    run_python(t, first, PY(kept[$skill].speak($word3); kept[$skill].speak_dialog("told")));
    run_python(t, second, PY(kept[$skill].speak($word5)));
    const char *speech = text(
        t, "%s %s", as_spoken(t, older, SPEAK),
        J({"data": {"utterance": $1}, "context": {"skill_id": "$skill", "session": {"session_id": $2}}}));
    expect_one(t, "a text stays in its own turn", older,
               fill(t, speech, expand(t, "$word3"), expand(t, "$session")));
    expect_one(t, "so does a dialog", older, fill(t, speech, expand(t, "$word4"), expand(t, "$session")));
    expect_one(t, "so does the newer handler's text", newer,
               fill(t, speech, expand(t, "$word5"), expand(t, "$session2")));
    dismiss(t, first);
    dismiss(t, second);
}

static const CaseInfo speakers[] = {CASE("main"), CASE("overlapping-turns")};

SUITE("PIPELINE-1/9.6/speak-derived-from-dispatch", .needs = CORE | SKILLS, CASES(speakers))
{
    if (case_row(t) == &speakers[1]) {
        expect_overlapping_speech_kept_apart(t);
        return;
    }
    Turn *turn = real_skill_turn(t, false);
    const Frame *speak = expect_one(t, "the response is in the turn", turn, as_spoken(t, turn, SPEAK));
    expect_match(t, "it carries the dispatch's context", speak, J({
        "context": {"skill_id": "$skill", "conform_tag": "@text",
                    "session": {"session_id": "$session", "site_id": "$id_site"}}}));
    /* A forward keeps the pair and a reply swaps it; §9.6 also lets the destination go. */
    expect_match(
        t, "it keeps the peers", speak,
        J({"context": {"source": {"@either": ["$peer", "$peer2"]}, "destination": {"@either": ["@absent", "$peer", "$peer2"]}}}));
}

static const struct response {
    CaseInfo info;
    const char *python, *listen;
} responses[] = {
    {CASE("statement"), PY(kept[$skill].speak("Héllo, $word3.")), J({"@either": ["@absent", false]})},
    {CASE("question"), PY(kept[$skill].speak("Héllo, $word3.", expect_response=True)), J(true)},
};

SUITE("PIPELINE-1/9.6/speak-payload", .needs = CORE | SKILLS, CASES(responses))
{
    const struct response *row = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", NULL);
    run_python(t, given_call(t, "$skill.go"), row->python);
    const Frame *speak = given(t, "the handler speaks", turn, as_spoken(t, turn, SPEAK));
    expect_match(t, "it is on the spec's topic", speak, J({"type": "ovos.utterance.speak"}));
    expect_match(t, "it has the text and no wrong language", speak,
                 J({"data": {"utterance": "Héllo, $word3.", "lang": {"@either": ["@absent", "en-US"]}}}));
    expect_value(t, "listen says whether an answer is expected", json_at(speak->data, "listen"), row->listen);
    expect_value(t, "it says so in some form",
                 json_at(speak->data, "listen") ?: json_at(speak->data, "expect_response"), row->listen);
}

SUITE("PIPELINE-1/9.6/responses-delivered-in-order", .needs = AUDIO, .alone = true)
{
    Scope *all = use_audio_output(t);
    /* The first is slow to render, so that the second could overtake it; then both wait behind each other. */
    speak_aloud(t, "$word", NULL, NULL);
    Call *slow = given_call(t, "voice.get_tts");
    speak_aloud(t, "$word2", NULL, NULL);
    let_stack_finish(t);
    dismiss(t, slow);
    given(t, "the second is rendered", all, "call voice.get_tts" J({"data": {"sentence": "$word2"}}));
    speak_aloud(t, "$word3", NULL, NULL);
    given(t, "the third is rendered", all, "call voice.get_tts" J({"data": {"sentence": "$word3"}}));

    json_t *played = parse(t, J([]));
    for (int i = 0; i < 3; i++) {
        Call *player = given_call(t, "player.play");
        json_array_append(played, json_at(player->args, "sound"));
        dismiss(t, player);
    }
    expect_value(t, "they are played in the order sent", played, J(["$word", "$word2", "$word3"]));
}
