/* The typed-slot map, from the stage or from a producer, on its way to the handler. */
#include "PIPELINE-1/rounds.h"
#include "support/registrations.h"

#define STAGE "typed-slots-a.transform"
#define SAID "zero red $word"

/* One entry of each type. Zero is a value, and the same words may be read twice. */
static const char sound_map[] = J({
    "number": [{"span": [0, 4], "surface": "zero", "value": 0}, {"span": [0, 8], "surface": "zero red", "value": -1.5}],
    "duration": [{"span": [0, 4], "surface": "zero", "value": 0}],
    "date": [{"span": [0, 4], "surface": "zero", "value": "2031-02-03T00:00:00+01:00"}],
    "color": [{"span": [5, 8], "surface": "red", "value": {"hex": "#ff0000", "name": null}}],
    "language": [{"span": [5, 8], "surface": "red", "value": {"code": "pt-pt", "name": null}}]});
static const char one_number[] = J({"number": [{"span": [0, 4], "surface": "zero", "value": 7}]});

/* A core that has loaded the transformer has the stage, whether or not it then runs it. */
static const char *find_stage(Case *t)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    given_unmatched(t, turn);
    const char *loaded =
        "log core" J({"data": {"line": {"@contains": "the puppet typed-slots-a was loaded"}}});
    return count_frames(t, turn, "call " STAGE) || count_frames(t, since_boot(t), loaded) ? "one" : "none";
}

static void needs_the_stage(Case *t)
{
    if (g_str_equal(once(t, "whether there is a typed-slots stage", find_stage), "none")) {
        given_unmatched(t, say(t, "$word", J({"pipeline": ["first"]})));
        absent(t, "this core runs no typed-slots stage");
    }
}

/* `map` may be NULL. */
static Turn *say_with_map(Case *t, const char *map)
{
    const char *data = fill(t, J({"utterances": [$1], "lang": "en-US"}), expand(t, SAID));
    return say_with(t, map ? merged(t, data, nested(t, "typed_slots", map)) : data,
                    J({"session": {"pipeline": ["first", "second"]}}));
}

static const CaseInfo origins[] = {CASE("stage", .profile = &unusual_deployment),
                                   CASE("producer", .needs = CORE)};

static const Frame *dispatch_with_map(Case *t, const char *map)
{
    bool staged = case_row(t) == &origins[0];
    Turn *turn = say_with_map(t, staged ? NULL : map);
    if (staged)
        answer(t, given_call(t, STAGE), map);
    claim_with(t, given_call(t, "first.match"), "$skill:go", J({"match_data": {"count": "zero"}}));
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
    return dispatch;
}

static void expect_map(Case *t, const char *label, const Frame *dispatch, const char *map)
{
    expect_match(t, label, dispatch, nested(t, "data.typed_slots.@exact", map));
}

SUITE("PIPELINE-1/7.1/typed-slots-carried", CASES(origins))
{
    if (case_row(t) == &origins[0])
        needs_the_stage(t);
    const Frame *dispatch = dispatch_with_map(t, sound_map);
    expect_map(t, "the handler gets the map unchanged", dispatch, sound_map);
    expect_value(t, "the slot's value stays its text", json_at(dispatch->data, "slots") ?: dispatch->data,
                 J({"count": "zero"}));
    expect_map(
        t, "an unregistered type is dropped, and no other",
        dispatch_with_map(
            t, merged(t, one_number, J({"flavour": [{"span": [5, 8], "surface": "red", "value": "red"}]}))),
        one_number);
    expect_map(t, "so is a type with no entry", dispatch_with_map(t, merged(t, one_number, J({"date": []}))),
               one_number);
    if (case_row(t) == &origins[1])
        expect_match(t, "with no map there is no field", dispatch_with_map(t, NULL),
                     J({"data": {"typed_slots": "@absent"}}));
}

SUITE("PIPELINE-1/9.1/stage-replaces-the-map", .profile = &unusual_deployment)
{
    needs_the_stage(t);
    Turn *turn = say_with_map(t, sound_map);
    answer(t, given_call(t, STAGE), one_number);
    Call *match = given_call(t, "first.match");
    expect_value(t, "plugins find the stage's map in the payload",
                 json_at(match->args, "message.data.typed_slots"), nested(t, "@exact", one_number));
    claim(t, match, "$skill:go");
    expect_map(t, "the handler gets that one alone", given(t, "the claim is dispatched", turn, "$skill:go"),
               one_number);

    turn = say_with_map(t, sound_map);
    answer(t, given_call(t, STAGE), J({}));
    claim(t, given_call(t, "first.match"), "$skill:other");
    expect_match(t, "a stage that finds nothing leaves nothing",
                 given(t, "that claim is dispatched", turn, "$skill:other"),
                 J({"data": {"typed_slots": "@empty"}}));
}

SUITE("PIPELINE-1/6.2/typed-slots-stage-in-place", .profile = &unusual_deployment)
{
    needs_the_stage(t);
    Turn *turn = say(t, "$word", J({"pipeline": ["first", "second"]}));
    answer(t, given_call(t, "utterance-a.transform"), PY(([$word2, $word3], {})));
    given_unmatched(t, turn);
    expect_sequence(t, "it runs once, between the chains and the plugins", turn, "call *",
                    "utterance-a.transform metadata-a.transform " STAGE " first.match second.match");
    expect_match(t, "it reads what the chains left", first_frame(t, turn, "call " STAGE),
                 J({"data": {"utterances": ["$word2", "$word3"]}}));
}

SUITE("PIPELINE-1/6.2/backstops-ignore-typed-slots", .needs = CORE)
{
    announce(t, REGISTER_TEMPLATE, "$skill:go",
             J({"samples": ["$word2 {number:count} $word3"], "required_slots": ["count"]}), "$session");
    given_value(t, "the registration is listed", await_manifest(t, "go"), J({"@has": {"intent_name": "go"}}));
    for (const char *const *map = (const char *const[]){one_number, J({}), NULL}; *map; map++) {
        Turn *turn = say_with_map(t, *map);
        claim_with(t, given_call(t, "first.match"), "$skill:go", J({"match_data": {"count": "red"}}));
        expect_one(t,
                   *map == one_number ? "a value that the map does not list is dispatched"
                                      : "so is one that no map speaks of",
                   turn, "$skill:go");
    }

    Turn *turn = say_with_map(t, one_number);
    claim(t, given_call(t, "first.match"), "$skill:go");
    expect_none(t, "an entry of the map does not stand in for a required slot", turn, "$skill:go");
    await_frame(t, turn, "$skill:go|" END_MARKER);
}
