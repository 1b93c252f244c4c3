#include "AUDIO-1/clips.h"
#include "support/skill.h"

#define FLAG_BY_BOTH_NAMES J({"listen": true, "expect_response": true})

static const struct item {
    CaseInfo info;
    bool spoken, by_a_skill;
} items[] = {{CASE("speech"), .spoken = true}, {CASE("queued-sound"), .spoken = false}},
  with_a_skill[] = {{CASE("speech"), .spoken = true},
                    {CASE("queued-sound"), .spoken = false},
                    {CASE("from-a-skill", .needs = SKILLS), .by_a_skill = true}};

static Scope *queue_item(Case *t, const char *sound, const char *flags)
{
    const struct item *item = case_row(t);
    if (item->spoken)
        return speak_aloud(t, sound, flags, NULL);
    return tell_audio(t, QUEUE_SOUND, merged(t, fill(t, J({"uri": $1}), make_clip(t, sound)), flags), NULL);
}

/* Whichever name the two agree on, a real skill's question must open the microphone. */
static void ask_from_a_skill(Case *t, const Scope *all)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    run_python(t, host(t), PY(kept[$skill].speak($word)));
    finish_playing(t, given_clip_playing(t, "$word"));
    run_python(t, host(t), PY(kept[$skill].speak($word2, expect_response=True)));
    Call *player = given_clip_playing(t, "$word2");
    expect_none_yet(t, "none comes without the flag, or while the clip plays", all,
                    in_any_dialect(t, MIC_LISTEN));
    const Frame *ended = finish_playing(t, player);
    expect_order(t, "it follows the end in some form", ended,
                 await_frame(t, all, in_any_dialect(t, MIC_LISTEN)));
}

static void ask_behind_a_statement(Case *t)
{
    const struct item *item = case_row(t);
    const Scope *both = watch(t);
    queue_item(t, "$word4", NULL);
    Call *player = given_clip_playing(t, "$word4");
    queue_item(t, "$word5", FLAG_BY_BOTH_NAMES);
    if (item->spoken)
        dismiss(t, given_call(t, "voice.get_tts"));
    let_stack_react(t); /* nothing shows that it has reached the queue */
    dismiss(t, player);
    player = given_clip_playing(t, "$word5");
    expect_none_yet(t, "none comes between a statement and a question", both, in_any_dialect(t, MIC_LISTEN));
    const Frame *ended = finish_playing(t, player);
    expect_order(t, "it follows the end in some form", ended,
                 await_frame(t, both, in_any_dialect(t, MIC_LISTEN)));
}

SUITE("AUDIO-1/4.4/listen-after-playback", .needs = AUDIO, .alone = true, CASES(with_a_skill))
{
    const struct item *item = case_row(t);
    const Scope *all = use_audio_output(t);
    if (item->by_a_skill) {
        ask_from_a_skill(t, all);
        return;
    }
    queue_item(t, "$word", NULL);
    finish_playing(t, given_clip_playing(t, "$word"));

    Scope *question = queue_item(t, "$word2", J({"listen": true}));
    Call *player = given_clip_playing(t, "$word2");
    let_stack_react(t); /* a request may follow the start */
    expect_none_yet(t, "none comes without the flag, or while the clip plays", all,
                    in_any_dialect(t, MIC_LISTEN));
    const Frame *ended = finish_playing(t, player);
    ending_at(t, question, in_any_dialect(t, OUTPUT_ENDED));
    expect_order(t, "the request to listen follows the end", ended, await_frame(t, question, MIC_LISTEN));

    let_stack_react(t); /* it may come in both dialects */
    const Scope *statement = queue_item(t, "$word3", J({"listen": false}));
    finish_playing(t, given_clip_playing(t, "$word3"));
    let_stack_react(t); /* a request may follow the end */
    expect_none_yet(t, "none follows a later item with the flag off", statement,
                    in_any_dialect(t, MIC_LISTEN));
    ask_behind_a_statement(t);
}

SUITE("AUDIO-1/4.4/no-listen-after-stop", .needs = AUDIO, .alone = true, CASES(items))
{
    /* A service that ignored the flag would pass, so its legacy name goes along. */
    const char *flag = FLAG_BY_BOTH_NAMES;
    use_audio_output(t);
    const Scope *finished = queue_item(t, "$word", flag);
    dismiss(t, given_clip_playing(t, "$word"));
    given(t, "left to finish, it asks to listen", finished, in_any_dialect(t, MIC_LISTEN));
    let_stack_react(t); /* it may come in both dialects */

    Scope *stopped = watch(t);
    queue_item(t, "$word2", flag);
    given_clip_under_way(t, "$word2");
    tell_audio(t, STOP_AUDIO, NULL, NULL);
    given(t, "the stop ends the clip", stopped, PLAYER_ENDED);
    expect_none(t, "stopped, it does not", stopped, in_any_dialect(t, MIC_LISTEN));
    let_stack_finish(t);
    close_scope(t, stopped);

    const Scope *next = queue_item(t, "$word3", flag);
    dismiss(t, given_clip_playing(t, "$word3"));
    expect(t, "the next question asks to listen again", next, in_any_dialect(t, MIC_LISTEN));
    let_stack_react(t); /* it may come in both dialects */

    const Scope *universal = watch(t);
    queue_item(t, "$word4", flag);
    given_clip_under_way(t, "$word4");
    tell_audio(t, "ovos.stop", NULL, NULL);
    given(t, "the universal stop ends the clip", universal, PLAYER_ENDED);
    expect_none(t, "nor does it after the universal stop", universal, in_any_dialect(t, MIC_LISTEN));
}
