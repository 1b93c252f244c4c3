#include "PIPELINE-1/rounds.h"

static const struct illegal_id {
    CaseInfo info;
    const char *id, *regex;
} illegal_ids[] = {
    {CASE("dot"), "with.dot", "with[.]dot"},
    {CASE("colon"), "with:colon", "with:colon"},
    {CASE("plus"), "with+plus", "with[+]plus"},
};

SUITE("PIPELINE-1/3/illegal-id-not-loaded", .profile = &unusual_deployment, CASES(illegal_ids))
{
    const struct illegal_id *row = case_row(t);
    Turn *turn = say(t, "$word", fill(t, J({"pipeline": [$1, "Legal_id-9"]}), row->id));
    given_call(t, "legal.match");
    expect_none(t, "the plugin with the illegal id is not called", turn, "call illegal.match");
}

SUITE("PIPELINE-1/3/illegal-id-logged", .profile = &unusual_deployment, CASES(illegal_ids))
{
    say(t, "$word", J({"pipeline": ["Legal_id-9"]}));
    given_call(t, "legal.match");
    /* Plugins load before core is ready, so the line is there by now. One about an unknown id is not it. */
    const char *regex =
        text(t, "^(?!.*([Uu]nknown|filtered)).*%s", ((const struct illegal_id *)case_row(t))->regex);
    expect_match(t, "the rejection is logged", first_frame(t, since_boot(t), core_warns(t, regex)), J({}));
}

SUITE("PIPELINE-1/3/ids-legal-and-unique", .needs = CORE | SKILLS)
{
    Turn *control;
    dispatch_to(t, &control, "$skill:go", NULL);
    const json_t *names = run_python(t, host(t), PY(
        from importlib.metadata import entry_points;
        found = entry_points(group="opm.pipeline"); sorted(entry.name for entry in found)));
    given_value(t, "the stack has plugins", names, J({"@has": "first"}));
    expect_value(t, "each id is made of letters, digits, _ and -", names,
                 J({"@each": {"@regex": "^[A-Za-z0-9_-]+$"}}));
    expect_value(t, "no two plugins share an id", names,
                 dump(t, run_python(t, host(t), PY(sorted(found.names)))));
}

/* One twin has tiers and the other has none, so the call shows which of them serves. */
SUITE("PIPELINE-1/3/duplicate-id-refused", .profile = &unusual_deployment)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["twin-high", "Legal_id-9", "twin-high"]}));
    given(t, "the turn is served", turn, "call legal.match");
    given_unmatched(t, turn);
    const Frame *served = expect(t, "one of them stays loaded", turn, "call twin.*");
    if (!served->missing)
        expect_each(t, "every entry reaches that one", turn, "call twin.*",
                    fill(t, J({"type": $1}), served->type));
    expect_match(t, "the refusal is reported", first_frame(t, during_boot(t), core_warns(t, "\\btwin\\b")),
                 J({}));
}

static const struct tier {
    CaseInfo info;
    const char *entry, *method;
} tiers[] = {
    {CASE("high"), "tiered-high", "tiered.match_high"},
    {CASE("medium"), "tiered-medium", "tiered.match_medium"},
    {CASE("low"), "tiered-low", "tiered.match_low"},
};

SUITE("PIPELINE-1/3/one-id-for-all-tiers", .needs = CORE, CASES(tiers))
{
    const struct tier *tier = case_row(t);
    Turn *turn = say(t, "$word", fill(t, J({"pipeline": [$1]}), tier->entry));
    claim(t, given_call(t, tier->method), "tiered:own");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "tiered*:own");
    expect_match(t, "the dispatch names the plugin, not the entry", dispatch,
                 J({"type": "tiered:own", "context": {"pipeline_id": "tiered", "skill_id": "tiered"}}));
    expect_match(t, "the active handler is the plugin", dispatch,
                 J({"context": {"session": {"active_handlers": [{"skill_id": "tiered"}]}}}));
    expect_match(t, "the notification names the plugin", await_frame(t, turn, MATCHED),
                 J({"data": {"pipeline_id": "tiered"}}));
}

SUITE("PIPELINE-1/3.1/attribution-propagates", .needs = CORE | SKILLS)
{
    Turn *turn = real_skill_turn(t, false);
    given(t, "the handler speaks", turn, as_spoken(t, turn, SPEAK));
    expect_each(t, "what the handler emits names the plugin", turn, "* from skills",
                J({"context": {"pipeline_id": "first"}}));
}
