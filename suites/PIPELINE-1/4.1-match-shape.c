#include "PIPELINE-1/rounds.h"

SUITE("PIPELINE-1/4.1/utterance-verbatim", .needs = CORE)
{
    /* The winner is not the first candidate, and normalising would change it. */
    Turn *turn = say_with(t, J({"utterances": ["$word", "  The $word2, PLEASE! "], "lang": "en-US"}),
                          J({"session": {"pipeline": ["first"]}}));
    claim_with(t, given_call(t, "first.match"), "$skill:go", J({"utterance": "  The $word2, PLEASE! "}));
    expect_match(t, "the dispatch has the Match's utterance",
                 given(t, "the claim is dispatched", turn, "$skill:go"),
                 J({"data": {"utterance": "  The $word2, PLEASE! "}}));

    turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with(t, given_call(t, "first.match"), "$skill:other", J({"utterance": "$word3"}));
    expect_match(t, "even one that was no candidate",
                 given(t, "that claim is dispatched", turn, "$skill:other"),
                 J({"data": {"utterance": "$word3"}}));
}

/* Answers with a Match that has an updated session and these fields, whatever its class would allow. */
static void claim_with_fields(Case *t, Call *call, const char *fields)
{
    const char *sound = match_of(t, "$skill:go", edited_session(t, call, J({"persona_id": "$id_persona"})));
    run_python(t, call, fill(t, PY(match = $1; vars(match).update($2)), as_python(sound), parse(t, fields)));
    answer(t, call, PY(match));
}

SUITE("PIPELINE-1/4.1/match-language-dispatched", .profile = &unusual_deployment)
{
    Turn *turn = say_to_two(t, NULL);
    claim_with_fields(t, given_call(t, "first.match"), J({"lang": "de-DE"}));
    expect_match(t, "the dispatch has the Match's language",
                 given(t, "the claim is dispatched", turn, "$skill:go"), J({"data": {"lang": "de-DE"}}));
}

static const struct defect {
    CaseInfo info;
    const char *fields;
} defects[] = {
    {CASE("no-skill"), J({"skill_id": null})},
    {CASE("empty-skill"), J({"skill_id": "", "match_type": ":go"})},
    {CASE("numeric-skill"), J({"skill_id": 7})},
    {CASE("colon-in-skill"), J({"skill_id": "$skill:x", "match_type": "$skill:x:go"})},
    {CASE("no-intent"), J({"match_type": null})},
    {CASE("empty-intent"), J({"match_type": "$skill:"})},
    {CASE("colon-in-intent"), J({"match_type": "$skill:go:on"})},
    {CASE("empty-language"), J({"lang": ""})},
    {CASE("bad-language"), J({"lang": "not a tag!"})},
    {CASE("no-slots"), J({"match_data": null})},
    {CASE("slots-not-a-map"), J({"match_data": "text"})},
    {CASE("numeric-slot"), J({"match_data": {"count": 3}})},
    {CASE("no-utterance"), J({"utterance": null})},
    {CASE("empty-utterance"), J({"utterance": ""})},
    {CASE("numeric-utterance"), J({"utterance": 7})},
    {CASE("not-a-match"), NULL},
};

SUITE("PIPELINE-1/4.1/malformed-match-is-a-decline", .needs = CORE, .provokes = true, .seconds = 3,
      CASES(defects))
{
    const struct defect *defect = case_row(t);
    given_first_can_win(t, "$skill:go");
    Turn *turn = say_to_two(t, NULL);
    Call *call = given_call(t, "first.match");
    if (defect->fields)
        claim_with_fields(t, call, defect->fields);
    else
        answer(t, call, J("$skill:go"));

    const Frame *dispatch = expect_next_plugin_wins(t, turn);
    if (!dispatch->missing)
        expect_match(t, "its updated session is not used", dispatch,
                     J({"context": {"session": {"persona_id": {"@not": "$id_persona"}}}}));
}

static const struct defect repairable[] = {
    {CASE("no-skill"), J({"skill_id": null})},
    {CASE("no-utterance"), J({"utterance": null})},
    {CASE("no-slots"), J({"match_data": null})},
    {CASE("empty-language"), J({"lang": ""})},
};

SUITE("PIPELINE-1/4.1/malformed-match-not-repaired", .needs = CORE, .provokes = true, CASES(repairable))
{
    given_first_can_win(t, "$skill:go");
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with_fields(t, given_call(t, "first.match"), ((const struct defect *)case_row(t))->fields);
    expect_none(t, "nothing is dispatched on a guess", turn, "*:*");
}

SUITE("PIPELINE-1/4.1/malformed-match-logged", .needs = CORE, .alone = true, .provokes = true)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with_fields(t, given_call(t, "first.match"), J({"match_type": "$skill:go:on"}));
    finish_turn(t, turn);
    expect(t, "the defect is logged", turn, core_warns(t, "(?i)match|first|$skill"));

    turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with_fields(t, given_call(t, "first.match"), J({"match_type": null}));
    finish_turn(t, turn);
    expect(t, "so is a missing intent", turn, core_warns(t, "(?i)match|first|$skill"));
}
