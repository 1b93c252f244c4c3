#include "INTENT-4/producer.h"

SUITE("INTENT-4/5/skill-sends-keyword-payload", .needs = CORE | SKILLS)
{
    Scope *sent = make_producer(t);
    const Frame *registration = expect_one(t, "one keyword registration", sent, REGISTER_KEYWORD);
    expect_match(t, "each role holds its vocabularies", registration, J({"data": {
        "required": [{"name": "light", "samples": {"@unordered": ["$word_light", "$word_lamp"]}}],
        "optional": [{"name": "room", "samples": ["$word_room"]}],
        "one_of": [{"@unordered": [{"name": "up", "samples": ["$word_up"]},
                                   {"name": "down", "samples": ["$word_down"]}]}],
        "excluded": [{"name": "ask", "samples": ["$word_ask"]}]}}));
    expect_none(t, "it is not sent as a template", sent,
                REGISTER_TEMPLATE J({"data": {"intent_name": "dim"}}));

    close_scope(t, sent);
    Scope *later = watch(t);
    skill_keywords(t, "$skill", "pair", PY(IntentBuilder("pair").one_of("up", "down").one_of("room", "ask")));
    expect_each(t, "two groups stay apart", later, REGISTER_KEYWORD,
                J({"data": {"required": "@empty",
                   "one_of": {"@unordered": [{"@unordered": [{"name": "up"}, {"name": "down"}]},
                                             {"@unordered": [{"name": "room"}, {"name": "ask"}]}]}}}));
}

SUITE("INTENT-4/5.1/no-file-paths", .needs = CORE | SKILLS)
{
    Scope *sent = make_producer(t);
    const char *topics[] = {REGISTER_KEYWORD, REGISTER_TEMPLATE, REGISTER_ENTITY};
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        expect_value(t, text(t, "%s names no file", topics[i]),
                     dump(t, given(t, "the skill registers", sent, topics[i])->data),
                     J({"@not": {"@regex": "locale/|\\.(voc|intent|entity|blacklist)\""}}));
}

SUITE("INTENT-4/5.1/name-keys-the-capture", .needs = CORE, CASES(keyword_matchers))
{
    needs_spec_registrations(t);
    register_keyword(t, "$skill:go", J({"required": [{"name": "colour", "samples": ["$word", "$word2"]}]}));
    given_matchable(t, "$word2", "$skill:go", NULL);
    const json_t *slots = given_slots(t, "$word2", "$skill:go");
    expect_value(t, "the phrase is under its vocabulary's name", slots, J({"colour": "$word2"}));
    expect_value(t, "it is under that name in some form", slot_in_some_form(t, slots, "colour"), J("$word2"));
}

SUITE("INTENT-4/5.2/roles-are-honoured", .needs = CORE, CASES(keyword_matchers))
{
    register_keyword(t, "$skill:go", J({
        "required": [{"name": "a", "samples": ["$word_a"]}],
        "optional": [{"name": "o", "samples": ["$word_o"]}],
        "one_of": [[{"name": "b", "samples": ["$word_b"]}, {"name": "c", "samples": ["$word_c"]}]],
        "excluded": [{"name": "x", "samples": ["$word_x"]}]}));
    given_matchable(t, "$word_a $word_c $word_o", "$skill:go", NULL);
    given_dispatch(t, "$word_a $word_c $word_o", "$skill:go", NULL);
    expect_dispatch(t, "optional may be missing", "$word_a $word_b", "$skill:go", NULL);
    expect_no_dispatch(t, "required is needed", "$word_b $word_o", "$skill:go", NULL);
    expect_no_dispatch(t, "one_of is needed", "$word_a $word_o", "$skill:go", NULL);
    expect_no_dispatch(t, "excluded blocks", "$word_a $word_b $word_x", "$skill:go", NULL);
}

SUITE("INTENT-4/5.2/absent-lists-are-empty", .needs = CORE, CASES(keyword_matchers))
{
    needs_spec_registrations(t);
    register_keyword(t, "$skill:required", J({"required": [{"name": "a", "samples": ["$word"]}]}));
    register_keyword(
        t, "$skill:grouped",
        J({"one_of": [[{"name": "b", "samples": ["$word2"]}, {"name": "c", "samples": ["$word3"]}]]}));
    register_keyword(t, "$skill:spelled", J({"required": [], "optional": [], "excluded": [],
                                             "one_of": [[{"name": "d", "samples": ["$word4"]}]]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "required alone", "$word", "$skill:required", NULL);
    expect_dispatch(t, "one_of alone", "$word3", "$skill:grouped", NULL);
    expect_dispatch(t, "empty lists", "$word4", "$skill:spelled", NULL);
}

SUITE("INTENT-4/5.4/blacklist-does-not-apply", .needs = CORE, CASES(keyword_matchers))
{
    needs_spec_registrations(t);
    register_phrase(t, "$skill:go", "$word $word2", J({"blacklist": ["$word2"]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "a blacklisted word suppresses nothing", "$word $word2", "$skill:go", NULL);
}
