#include "support/declarations.h"
#include "support/skill.h"

static void load_and_unload(Case *t)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/a.voc", "$word\n");
    skill_file(t, "$skill", "locale/en-US/play.intent", "$word2 $word3\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "go", PY(IntentBuilder("go").require("a")));
    expect(t, "the definition is sent", sent, REGISTER_KEYWORD "|" LEGACY_KEYWORD);
    Turn *turn;
    reserve_calls(t, "$skill.go");
    dispatch_to(t, &turn, "$skill:go", NULL);
    dismiss(t, expect_call(t, "the handler is bound", "$skill.go"));
    await_frame(t, turn, END_MARKER);

    skill_intent(t, "$skill", "play");
    expect(t, "a template definition is sent", sent, REGISTER_TEMPLATE "|" LEGACY_TEMPLATE);
    reserve_calls(t, "$skill.play");
    dispatch_to(t, &turn, "$skill:play", NULL);
    dismiss(t, expect_call(t, "its handler is bound", "$skill.play"));
    await_frame(t, turn, END_MARKER);

    expect_text(t, "the keyword intent matches", settled_match(t, "$word", "$skill:go"), "$skill:go");
    expect_text(t, "the template intent matches", settled_match(t, "$word2 $word3", "$skill:play"),
                "$skill:play");

    Scope *later = watch(t);
    destroy_skill(t, "$skill");
    expect(t, "unloading withdraws the definition", later, DEREGISTER_SKILL "|detach_skill");
    expect_text(t, "the keyword intent stops matching", settled_match(t, "$word", "no match"), "no match");
    expect_text(t, "the template intent stops matching", settled_match(t, "$word2 $word3", "no match"),
                "no match");
    dispatch_to(t, &turn, "$skill:go", NULL);
    expect_none(t, "and releases the handler", later, "call $skill.go");
    finish_turn(t, turn);
    dispatch_to(t, &turn, "$skill:play", NULL);
    expect_none(t, "and the template intent's", later, "call $skill.play");
    finish_turn(t, turn);
}

static void expect_unit(Case *t, const char *when, const char *name, const char *utterance, bool present)
{
    const char *intent = text(t, "$skill:%s", name), *wanted = present ? intent : "no match";
    const char *call = text(t, "call $skill.%s", name);
    expect_text(t, text(t, "%s: the definition %s", when, present ? "matches" : "is gone"),
                settled_match(t, utterance, wanted), wanted);
    Turn *turn;
    dispatch_to(t, &turn, intent, NULL);
    if (present)
        expect(t, text(t, "%s: the handler is bound", when), turn, call);
    else
        expect_none(t, text(t, "%s: the handler is released", when), turn, call);
    finish_turn(t, turn);
}

/* ovos-workshop disables an intent by deregistering it, and enables it by registering it anew. */
static void drop_and_restore(Case *t, const char *name, const char *known_as, const char *utterance)
{
    const char *intent = text(t, "$skill:%s", name);
    given_text(t, "the intent matches", settled_match(t, utterance, intent), intent);
    run_python(t, host(t), fill(t, PY(kept[$skill].disable_intent($1)), known_as));
    expect_unit(t, "dropped", name, utterance, false);
    run_python(t, host(t), fill(t, PY(kept[$skill].enable_intent($1)), known_as));
    expect_unit(t, "restored", name, utterance, true);
    run_python(t, host(t), fill(t, PY(kept[$skill].disable_intent($1)), known_as));
    expect_unit(t, "dropped again", name, utterance, false);
}

static void restore_template(Case *t)
{
    skill_file(t, "$skill", "locale/en-US/play.intent", "$word $word2\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "play");
    drop_and_restore(t, "play", "play.intent", "$word $word2");
}

static void restore_keywords(Case *t)
{
    skill_file(t, "$skill", "locale/en-US/a.voc", "$word\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "go", PY(IntentBuilder("go").require("a")));
    drop_and_restore(t, "go", "go", "$word");
}

static const struct life {
    CaseInfo info;
    void (*run)(Case *t);
} lives[] = {
    {CASE("main"), load_and_unload},
    {CASE("template-restored", .alone = true), restore_template},
    {CASE("keywords-restored", .alone = true), restore_keywords},
};

SUITE("INTENT-3/6.1/one-unit", .needs = CORE | SKILLS, CASES(lives))
{
    const struct life *life = case_row(t);
    life->run(t);
}

SUITE("INTENT-3/6.1/replaces-definition", .profile = &with_german, CASES(all_matchers))
{
    const char *other_method = matcher_takes_templates(t) ? REGISTER_KEYWORD : REGISTER_TEMPLATE;
    /* One at a time, so that an engine which replaces across languages reaches the expectations. */
    register_phrase(t, "$skill:go", "$word3 $word4", GERMAN);
    given_matchable(t, "$word3 $word4", "$skill:go", GERMAN);
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    given_matchable(t, "$word $word2", "$skill:go", top_tier(t));
    register_phrase(t, "$skill:go", "$word5 $word6", NULL);
    announce(t, other_method, "$skill:go", phrase_fields(t, other_method, "$skill:go", "$word7 $word8"),
             NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the new words match, whatever the other method says", "$word5 $word6", "$skill:go",
                    NULL);
    expect_no_dispatch(t, "the old words do not", "$word $word2", "$skill:go", top_tier(t));
    expect_dispatch(t, "the other language is untouched", "$word3 $word4", "$skill:go", GERMAN);
}

static void redefine(Case *t, const char *label, const char *sample)
{
    skill_file(t, "$skill", "locale/en-US/go.intent", sample);
    Scope *sent = watch(t);
    run_python(t, host(t), PY(kept[$skill].register_intent_file("go.intent", handler("$skill.anew"))));
    expect(t, label, sent,
           text(t, REGISTER_TEMPLATE "|" LEGACY_TEMPLATE " %s",
                fill(t, J({"data": {"samples": [$1]}}), expand(t, sample))));
}

SUITE("INTENT-3/6.1/replaces-handler", .needs = CORE | SKILLS)
{
    skill_file(t, "$skill", "locale/en-US/go.intent", "$word $word2\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", NULL);
    given(t, "the first handler runs", turn, "call $skill.go");
    await_frame(t, turn, END_MARKER);

    run_python(t, host(t), PY(kept[$skill].register_intent_file("go", handler("$skill.anew"))));
    dispatch_to(t, &turn, "$skill:go", NULL);
    expect_one(t, "the new handler runs", turn, "call $skill.anew");
    expect_none(t, "the old one does not", turn, "call $skill.go");
    await_frame(t, turn, END_MARKER);

    /* A skill that skips repeats must compare with its latest definition, not with its first. */
    redefine(t, "the skill sends a new definition", "$word3 $word4");
    redefine(t, "and the first one, when it goes back to that", "$word $word2");
}

SUITE("INTENT-3/6.1/deregistration", .alone = true, .needs = CORE, CASES(all_matchers))
{
    static const Phrase phrases[] = {
        {"$skill:go", "$word $word2", NULL},
        {"$skill.more:go", "$word3 $word4", NULL},
        {"my$skill:go", "$word5 $word6", NULL},
        {"$skill:other", "$word7 $word8", NULL},
    };
    given_phrases(t, phrases);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "the skill's intent is gone", "$word $word2", "$skill:go", NULL);
    expect_no_dispatch(t, "so is its second", "$word7 $word8", "$skill:other", NULL);
    expect_dispatch(t, "a skill whose id starts the same stays", "$word3 $word4", "$skill.more:go", NULL);
    expect_dispatch(t, "a skill whose id ends the same stays", "$word5 $word6", "my$skill:go", NULL);
}

SUITE("INTENT-3/6.2/accepts-a-method", .needs = CORE, CASES(all_matchers))
{
    register_template(t, "$skill:go", phrase_fields(t, REGISTER_TEMPLATE, "$skill:go", "$word $word2"));
    register_keyword(t, "$skill:go", phrase_fields(t, REGISTER_KEYWORD, "$skill:go", "$word $word2"));
    await_matchable(t, "$word $word2", "$skill:go", NULL);
    expect_dispatch(t, "an intent with both methods matches", "$word $word2", "$skill:go", NULL);
}

SUITE("INTENT-3/6.2/at-most-one-match", .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    register_phrase(t, "$skill2:go", "$word $word2", NULL);
    let_matcher_catch_up(t);
    Turn *turn = say_to_matcher(t, "$word $word2", NULL);
    expect_one(t, "one of the two is dispatched", turn, "$skill:go|$skill2:go");
    finish_turn(t, turn);
}
