#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

#define ASKS_IN_SOME_FORM J({"data": {"@either": [{"listen": true}, {"expect_response": true}]}})

static void first_question(Case *t)
{
    OpenQuestion *question = pose_question(t, NULL);
    const Frame *speech =
        expect_one(t, "the question is spoken", question->turn, as_spoken(t, question->turn, SPEAK));
    expect_match(t, "it is forwarded from the dispatch", speech, REPLIED);
    expect_match(t, "it carries the mode", speech,
                 J({"context": {"session": {"response_mode": {"skill_id": "$skill"}}}}));
    expect_match(t, "it asks to listen", speech, J({"data": {"listen": true}}));
    expect_match(t, "it asks to listen in some form", speech, ASKS_IN_SOME_FORM);
}

static void repeated_question(Case *t)
{
    OpenQuestion *question = pose_question_by(t, NULL, PY(
        kept[$skill].get_response($word_question, validator=lambda said: False, on_fail=lambda said: $word_again,
                                  num_retries=0, wait=False)));
    poll_winner(t,
                say_to(t, &converse_poll, with_stages(t, session_of(t, question->waiting), CONVERSE_PLUGIN)));
    const Frame *first = first_frame(t, question->turn, as_spoken(t, question->turn, SPEAK));
    const Frame *speech = given(t, "the skill asks again", after(t, question->turn, first),
                                as_spoken(t, question->turn, SPEAK));
    expect_match(t, "it is the second question", speech, J({"data": {"utterance": "$word_again"}}));
    expect_match(t, "it is forwarded from the dispatch", speech, REPLIED);
    expect_match(t, "it carries the mode", speech,
                 J({"context": {"session": {"response_mode": {"skill_id": "$skill"}}}}));
    expect_match(t, "it asks to listen in some form", speech, ASKS_IN_SOME_FORM);
}

static const struct asking {
    CaseInfo info;
    void (*run)(Case *t);
} askings[] = {{CASE("main"), first_question}, {CASE("after-a-refused-answer"), repeated_question}};

SUITE("CONVERSE-1/5.1/question-reopens-the-input", .needs = CORE | SKILLS, CASES(askings))
{
    const struct asking *asking = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    asking->run(t);
}

SUITE("CONVERSE-1/5.1/expiry-sends-nothing", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    complete_handler(t, dispatch, nested(t, "session", with_response_mode(t, NULL, "$skill", 0.4)));
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    let_time_pass(t, 0.4);
    expect_none(t, "core is silent when the wait ends", after(t, turn, end), "ovos.*|$skill* from core");
}

SUITE("CONVERSE-1/5.2/response-dispatch", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = say_to(t, &converse_poll, awaiting_response(t, "$skill $skill_holder"));
    const Frame *dispatch = given_winner(t, "the holder wins", turn, "$skill_holder:response");
    expect_match(t, "the topic", dispatch, J({"type": "$skill_holder:response"}));
    expect_match(
        t, "the holder is called in some form", dispatch,
        J({"@either": [{"type": "$skill_holder:response"},
                       {"type": "$skill_holder.converse.get_response", "data": {"utterances": ["$word", "$word2"]}}]}));
    expect_match(t, "the language and the first candidate", dispatch,
                 J({"data": {"lang": "$poll_lang", "utterance": "$word"}}));
    expect_match(t, "the slots", dispatch, J({"data": {"slots": {"@exact": {}}}}));
    expect_sequence(t, "the trio fires", turn, "ovos.intent.handler.*", HANDLER_START " " HANDLER_COMPLETE);
    expect_each(t, "the trio names the intent", turn, "ovos.intent.handler.*",
                J({"data": {"skill_id": "$skill_holder", "intent_name": "response"}}));
}

SUITE("CONVERSE-1/5.2/single-shot", .needs = CORE)
{
    Turn *turn = say_to(t, &converse_poll, awaiting_response(t, "$skill_holder"));
    const Frame *dispatch = given_winner(t, "the holder wins", turn, "$skill_holder:response");
    expect_match(t, "the dispatch has no mode", dispatch,
                 J({"context": {"session": {"response_mode": "@absent"}}}));
    turn = run_or_skip_poll(t, &converse_poll, session_of(t, given(t, "the turn ends", turn, END_MARKER)),
                            "-$skill_holder");
    expect_winner(t, "the next utterance is not delivered", turn, NO_MATCH);
}

/* The session with which a client would go on, after a handler of $skill has made these changes to it. */
static const char *after_handler(Case *t, const char *session, const char *changes)
{
    Turn *turn;
    complete_handler(t, dispatch_to(t, &turn, "$skill:go", session), nested(t, "session", changes));
    return with_stages(t, session_of(t, given(t, "the turn ends", turn, END_MARKER)), CONVERSE_PLUGIN);
}

SUITE("CONVERSE-1/5.3/handler-enters-and-cancels", .needs = CORE)
{
    const char *waiting = with_response_mode(t, recent_skills(t, "$skill"), "$skill", 60);
    const char *entered =
        after_handler(t, recent_skills(t, "$skill"), with_response_mode(t, NULL, "$skill", 60));
    expect_winner(t, "setting the field captures the next utterance",
                  run_or_skip_poll(t, &converse_poll, entered, "-$skill"), "$skill:response");
    const char *cancelled = after_handler(t, waiting, J({"response_mode": "@absent"}));
    expect_winner(t, "removing it lets the utterance pass",
                  run_or_skip_poll(t, &converse_poll, cancelled, "-$skill"), NO_MATCH);
}

SUITE("CONVERSE-1/5.4/targeted-stop-keeps-the-owner", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"), "-$skill_a +$skill_b");
    given_winner(t, "the skill is stopped", turn, "$skill_b:stop");
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_match(t, "it stays listed", end, lists_owner(t, "$skill_b"));

    const char *session = with_stages(t, session_of(t, end), CONVERSE_PLUGIN);
    expect_winner(t, "it can still claim", run_poll(t, &converse_poll, session, "-$skill_a +$skill_b"),
                  "$skill_b:converse");
}

/* STOP-1 §6.2 says that the plugin is not stamped back, so either is accepted. */
SUITE("CONVERSE-1/5.4/global-stop-ends-conversations", .needs = CORE)
{
    let(t, "stop", STOP_PLUGIN);
    Turn *turn = say(t, "stop everything",
                     merged(t, recent_skills(t, "$skill_a $skill_b"), J({"pipeline": ["$stop-high"]})));
    given_winner(t, "the stop is global", turn, GLOBAL_STOP);
    expect_match(
        t, "no skill is left to poll", await_frame(t, turn, END_MARKER),
        J({"context": {"session": {"converse_handlers": {"@either": ["@empty", [{"skill_id": "$stop"}]]}}}}));
}

SUITE("CONVERSE-1/5.4/interrupted-owner-stays", .needs = CORE)
{
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b $skill_c"));
    send_pong(t, poll, "$skill_a", "false", J({"error_code": "killed"}), NULL);
    const Frame *dispatch = expect_winner(t, "the poll goes on", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                                          "$skill_b:converse");
    expect_match(t, "the owner stays", dispatch, lists_owner(t, "$skill_a"));
    expect_match(t, "a plain decliner stays", dispatch, lists_owner(t, "$skill_c"));
}
