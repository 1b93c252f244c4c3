#include "STACK/device.h"

#include "support/polled_skill.h"

static void expect_own_speech(Case *t, const char *who, const Turn *turn, const char *session,
                              const char *words)
{
    expect_each(t, text(t, "%s hears its own words, in its session", who), turn, as_spoken(t, turn, SPEAK),
                fill(t, J({"data": {"utterance": $1}, "context": {"session": {"session_id": $2}}}),
                     expand(t, words), expand(t, session)));
}

SUITE("STACK/3/handlers-overlap", .profile = &on_a_device, .alone = true, .turns = 2)
{
    const char *go = text(t, "%s.go", installed_skill.id), *echo = PY(self.speak(message.data["thing"]));
    use_device(t);
    reserve_calls(t, go);
    Turn *earlier = say_to_skill(t, &installed_skill, "$word", NULL);
    Call *first = given_call(t, go);
    Turn *later = say_to_skill(t, &installed_skill, "$word2", J({"session_id": "$session2"}));
    Call *second = expect_call(t, "the later one does not wait for the earlier", go);
    if (second->frame->missing)
        return;

    /* The earlier one speaks first, when the later one's message is the last that the skill has seen. */
    answer(t, first, echo);
    expect_one(t, "the earlier turn ends once", earlier, END_MARKER);
    expect_none_yet(t, "the later turn is still open", later, END_MARKER);
    answer(t, second, echo);
    expect_one(t, "the later turn ends once", later, END_MARKER);
    expect_own_speech(t, "the earlier", earlier, "$session", "$word");
    expect_own_speech(t, "the later", later, "$session2", "$word2");
}

static void expect_answer(Case *t, const char *label, const OpenQuestion *question, const char *words)
{
    say(t, words, with_stages(t, session_of(t, question->waiting), CONVERSE_PLUGIN));
    expect_match(t, label, answer_received(t, question),
                 fill(t, J({"data": {"value": $1}}), expand(t, words)));
    dismiss(t, question->handler);
}

SUITE("STACK/3/questions-overlap", .needs = CORE | SKILLS, .turns = 2)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *earlier = pose_question(t, NULL);
    OpenQuestion *later = pose_question(t, J({"session_id": "$session2"}));
    expect_answer(t, "the earlier handler gets its session's answer", earlier, "$word2");
    expect_answer(t, "the later handler gets its session's answer", later, "$word3");
}
