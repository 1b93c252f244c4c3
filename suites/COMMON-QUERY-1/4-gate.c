#include "COMMON-QUERY-1/contest.h"

/* Answers so weakly that the turn soon ends. */
static void dismiss_contest(Case *t, Turn *turn)
{
    Contest contest = await_contest(t, turn);
    enter_contest(t, &contest, "alpha beta gamma");
    offer_answers(t, &contest, 0.1, 0.1, 0.1);
    winning_answer(t, &contest);
}

SUITE("COMMON-QUERY-1/4/gate-skips-commands", .profile = &with_short_contests)
{
    static const char *const commands[] = {"turn off the kitchen lights", "set a timer for ten minutes",
                                           "play some quiet music"};
    dismiss_contest(t, ask_question(t, QUESTION, NULL));
    allow_seconds(t, CONTEST_CEILING + 2);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        Turn *turn = ask_question(t, commands[i], NULL);
        given_unmatched(t, turn);
        expect_none(t, commands[i], turn, QUERY_OPENING);
    }
}

/* A gate that weighted the answers would sink one that only just clears the floor. */
SUITE("COMMON-QUERY-1/4.1/gate-does-not-score", .profile = &with_short_contests)
{
    Contest contest = await_contest(t, ask_question(t, "tell me about $word", NULL));
    enter_contest(t, &contest, "alpha beta gamma");
    offer_answers(t, &contest, 0.51, 0.52, 0.49);
    expect_text(t, "a request with no question word is decided by confidence alone",
                winning_answer(t, &contest), "beta");
}

SUITE("COMMON-QUERY-1/4.2/gate-accepts-questions", .profile = &with_short_contests)
{
    static const char *const questions[] = {"what is the longest river in Asia",
                                            "when did the first ship sail", "how tall is a giraffe",
                                            "who painted the first portrait", "tell me about Portugal"};
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        Turn *turn = ask_question(t, questions[i], NULL);
        if (!expect(t, questions[i], turn, QUERY_OPENING)->missing)
            dismiss_contest(t, turn);
    }
}
