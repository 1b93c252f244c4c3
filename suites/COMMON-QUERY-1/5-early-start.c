#include "COMMON-QUERY-1/contest.h"

/* While a transformer is held the language is unresolved, so any contest by then has started early. */
SUITE("COMMON-QUERY-1/5/provisional-lang", .profile = &with_short_contests)
{
    reserve_calls(t, "metadata-a.transform");
    Turn *turn = ask_question(t, QUESTION, NULL);
    Call *held = given_call(t, "metadata-a.transform");
    let_stack_finish(t);
    bool early = !first_frame(t, turn, QUERY_OPENING)->missing;
    if (early) {
        Contest stale = await_contest(t, turn);
        claim_contest(t, &stale, "alpha", NULL);
        let_stack_react(t);
        respond_as(t, &stale, "alpha", "stale", 1, NULL);
        turn = after(t, turn, first_frame(t, turn, QUERY_OPENING));
    }
    answer(t, held,
           J({"detected_lang": "en-GB", "session": {"session_id": "$session", "detected_lang": "en-GB",
                                                    "pipeline": ["ovos-common-query-pipeline-plugin"]}}));
    if (early)
        expect(t, "the contest is run again", turn, QUERY_OPENING);
    Contest contest = await_contest(t, turn);
    enter_contest(t, &contest, "alpha beta gamma");
    offer_answers(t, &contest, 0.6, 0.7, 0.6);
    const char *winner = winning_answer(t, &contest);
    if (!early)
        absent(t, "the plugin does not start its contests early");
    expect_text(t, "the early answer is void", winner, "beta");
    expect_match(t, "the Match has the resolved language", first_frame(t, turn, QUERY_DISPATCH),
                 J({"data": {"lang": "en-GB"}}));
}

static void ask_in_turn(Case *t)
{
    static const char *const askings[][3] = {
        {"the same words in another session", QUESTION, J({"session_id": "$session2"})},
        {"other words in the same session", QUESTION " first", NULL},
        {"the same words in a later turn", QUESTION, NULL},
    };
    Contest first = open_contest(t, NULL);
    offer_answers(t, &first, 1, 0.1, 0.1);
    given_text(t, "the first answer wins", winning_answer(t, &first), "alpha");
    await_frame(t, first.turn, END_MARKER);
    for (size_t i = 0; i < G_N_ELEMENTS(askings); i++) {
        Turn *turn = ask_question(t, askings[i][1], askings[i][2]);
        if (expect(t, text(t, "%s: the skills are asked", askings[i][0]), turn, QUERY_OPENING)->missing)
            continue;
        Contest contest = await_contest(t, turn);
        enter_contest(t, &contest, "alpha beta gamma");
        offer_answers(t, &contest, 0.1, 0.6, 0.1);
        expect_text(t, text(t, "%s: the new answer wins", askings[i][0]), winning_answer(t, &contest),
                    "beta");
        await_frame(t, turn, END_MARKER);
    }
}

/* Two contests over the same words are open together, and each has a winner of its own. */
static void ask_at_once(Case *t)
{
    Contest earlier = open_contest(t, NULL);
    offer_answer(t, &earlier, "alpha", 0.9);
    Turn *turn = ask_question(t, QUESTION, J({"session_id": "$session2"}));
    if (expect(t, "the skills are asked for the other session too", turn, QUERY_OPENING)->missing)
        return;
    Contest later = await_contest(t, turn);
    enter_contest(t, &later, "alpha beta gamma");
    offer_answers(t, &later, 0.1, 0.95, 0.6);
    offer_answer(t, &earlier, "beta", 0.1);
    offer_answer(t, &earlier, "gamma", 0.1);
    guard_timing(t, earlier.opening->at, 0.9 * CONTEST_CEILING);
    expect_text(t, "the later contest has its own winner", winning_answer(t, &later), "beta");
    expect_text(t, "so has the earlier one", winning_answer(t, &earlier), "alpha");
}

static const struct repetition {
    CaseInfo info;
    void (*ask)(Case *t);
} repetitions[] = {{CASE("main"), ask_in_turn}, {CASE("two-sessions-at-once", .turns = 2), ask_at_once}};

SUITE("COMMON-QUERY-1/5.2/no-stale-answers", .profile = &with_short_contests, CASES(repetitions))
{
    const struct repetition *repetition = case_row(t);
    repetition->ask(t);
}

static Turn *ask_candidates(Case *t, const char *data)
{
    contests_are_legacy(t);
    return say_with(t, data, J({"session": {"pipeline": ["ovos-common-query-pipeline-plugin"]}}));
}

SUITE("COMMON-QUERY-1/5.2/first-candidate", .profile = &with_short_contests)
{
    const char *first =
        J({"data": {"@either": [{"utterance": "who made $word"}, {"phrase": "who made $word"}]}});
    Contest contest = await_contest(
        t,
        ask_candidates(t, J({"utterances": ["who made $word", "who invented the $word2"], "lang": "en-US"})));
    enter_contest(t, &contest, "alpha beta gamma");
    offer_answers(t, &contest, 0.6, 0.7, 0.6);
    winning_answer(t, &contest);
    expect_each(t, "the skills get the first", contest.turn, QUERY_OPENING "|" QUERY_REQUEST, first);
    expect_match(t, "the dispatch has the first", first_frame(t, contest.turn, QUERY_DISPATCH),
                 J({"data": {"utterance": "who made $word"}}));

    Turn *turn =
        ask_candidates(t, J({"utterances": ["turn off the lights", "who made $word2"], "lang": "en-US"}));
    const Frame *outcome = given(t, "the second turn is taken up", turn, QUERY_OPENING "|" END_MARKER);
    bool has_second = matches(
        t, outcome->data, J({"@either": [{"utterance": "who made $word2"}, {"phrase": "who made $word2"}]}));
    expect_text(t, "a later candidate does not stand in for a first that is no question",
                has_second ? "the second is put to the skills" : NULL, NULL);
    if (g_str_equal(outcome->type, END_MARKER))
        return;
    contest = await_contest(t, turn);
    offer_answers(t, &contest, 0.1, 0.1, 0.1);
}
