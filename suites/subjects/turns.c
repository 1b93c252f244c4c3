#include "subjects/turns.h"

#include "support/turn.h"

#define PULSE_SECONDS 0.05
#define THREAD_SECONDS 1.0  /* for a thread that a handler leaves behind */
#define WORK_SECONDS 5.0    /* then it is told to stop */
#define SILENCE_SECONDS 1.0 /* to fall silent in, after a stop */
#define END_SECONDS 15.0
#define SERVICE_SECONDS 3.0 /* further, for one that asks services which are not there */
#define MATCH_SECONDS 60.0
#define MOST_ANSWERS 6

/* Workshop gives a question up if its answer comes before the thread that waits has started. */
#define ANSWER_DELAY 0.15

typedef struct {
    Request request;
    json_t *turn;
    const char *session_id, *answer_tag, *stop_tag;
    const Frame *speaking;
    double deadline, ended_at, stopped_at, answer_at;
    bool lingered; /* a thread went on after the handler */
    int tries;     /* answers to the question that is open */
} Play;

const char *as_said(Case *t, const json_t *turn)
{
    return text(t, "%s \"%s\"", field(turn, "lang"), field(turn, "said"));
}

static void count(Play *play, const char *name)
{
    json_object_set_new(play->turn, name, json_integer(field_int(play->turn, name) + 1));
}

/* Gives its tag. */
static const char *say_in_session(Case *t, const Play *play, const char *said, const char *lang,
                                  const json_t *stages)
{
    json_t *session = copy(t, json_at(play->turn, "session"));
    json_object_update(session, parse(t, fill(t, J({"session_id": $1, "lang": $2, "pipeline": $3}),
                                              play->session_id, lang, stages)));
    return tag_of(emit(t, entry_topic(t),
                       fill(t, J({"utterances": [$1], "lang": $2}), text_value(t, said), lang),
                       fill(t, J({"source": "$peer", "destination": "skills", "session": $1}), session)));
}

static void stop(Case *t, Play *play)
{
    play->stop_tag =
        say_in_session(t, play, "stop", "en-US", parse(t, J(["ovos-stop-pipeline-plugin-high"])));
    play->answer_at = 0;
    play->deadline = now() + END_SECONDS;
    json_object_set_new(play->turn, "stopped", json_true());
}

/* "Yes" will do for a free answer too. A question that is put again gets a number, and then is called off. */
static void reply(Case *t, Play *play)
{
    play->answer_at = 0;
    if (play->request.stops || field_int(play->turn, "answered") == MOST_ANSWERS) {
        stop(t, play);
        return;
    }
    const json_t *words = json_at(try_python(t, host(t),
                                             fill(t, PY(kept[$subject].voc_list($1, $2)),
                                                  play->tries ? "cancel" : "yes", play->request.lang))
                                      ->data,
                                  "value");
    const char *word = play->tries == 1 ? "1" : json_text_at(words, "0") ?: play->tries ? "cancel" : "yes";
    play->answer_tag =
        say_in_session(t, play, word, play->request.lang, parse(t, J(["ovos-converse-pipeline-plugin"])));
    play->tries++;
    play->deadline = now() + WORK_SECONDS;
    count(play, "answered");
}

static void hear_speech(Case *t, Play *play, const Frame *frame)
{
    json_array_append_new(json_at(play->turn, "speech"),
                          json_pack("{s:s, s:s?, s:s, s:b}", "text", field(frame->data, "utterance"),
                                    "dialog", json_text_at(frame->data, "meta.dialog"), "session",
                                    json_text_at(frame->context, "session.session_id") ?: "default", "late",
                                    play->stopped_at && frame->at > play->stopped_at + SILENCE_SECONDS));
    play->speaking = frame;
    if (play->tries && !play->stop_tag &&
        matches(t, frame->data, J({"@either": [{"expect_response": true}, {"listen": true}]})) &&
        !json_at(frame->data, "meta.dialog"))
        play->answer_at = now() + ANSWER_DELAY;
}

static void hear(Case *t, Play *play, const Frame *frame)
{
    const char *tag = field(frame->context, TAG_KEY), *type = frame->type;
    bool of_turn = field_is(play->turn, "tag", tag), of_skill = g_str_equal(frame->sender, "skills");
    if (of_skill && (g_str_equal(type, SPEAK) || g_str_equal(type, "speak")))
        hear_speech(t, play, frame);
    if (!field_is(frame->context, "session.session_id", play->session_id))
        return;
    if (of_turn)
        json_object_set(play->turn, "session", json_at(frame->context, "session"));
    if (of_turn && !of_skill && !json_text_at(play->turn, "intent") &&
        g_str_has_prefix(type, expand(t, "$subject:"))) {
        json_object_set_new(play->turn, "intent", json_text(type));
        play->deadline = now() + WORK_SECONDS;
    } else if (g_str_has_suffix(type, ".get_response.waiting")) {
        count(play, "asked");
        play->tries = 0;
        play->answer_at = play->stop_tag ? 0 : now() + ANSWER_DELAY;
    } else if (g_str_equal(type, "skill.converse.get_response.disable")) {
        play->tries = 0;
        play->answer_at = 0;
        if (!play->stop_tag)
            count(play, "taken");
    } else if (of_turn && of_skill && g_str_equal(type, "mycroft.skill.handler.error")) {
        json_object_set_new(play->turn, "failed", json_text(field(frame->data, "exception")));
    } else if (g_str_equal(type, END_MARKER) ||
               (of_turn && of_skill && g_str_equal(type, "mycroft.skill.handler.complete") &&
                json_at(play->turn, "asked"))) {
        /* Core may never end a turn whose handler has asked a question. */
        play->ended_at = of_turn && !play->ended_at ? now() : play->ended_at;
        play->stopped_at =
            g_strcmp0(tag, play->stop_tag) == 0 && !play->stopped_at ? now() : play->stopped_at;
    }
}

static const json_t *threads_now(Case *t, const json_t *account)
{
    return run_python(t, host(t), fill(t, PY(load("conform_witness").threads($1)), field(account, "code")));
}

/* One that the turn has started, or a handler's own. Workshop runs a handler that can be aborted on a
 * KThread. */
static const json_t *thread_at_work(const json_t *before, const json_t *threads, bool any)
{
    EACH_MEMBER (name, thread, threads) {
        bool pooled = g_str_has_prefix(name, "ThreadPool"),
             old = json_at(json_object_get(before, name), pooled ? "stack" : "type");
        if (!old && (pooled ? json_at(thread, "stack") != NULL : any || field_is(thread, "type", "KThread")))
            return thread;
    }
    return NULL;
}

bool waits_for_service(const json_t *stack)
{
    EACH_ITEM (place, stack)
        if (field_is(place, "function", "wait_for_response") ||
            field_is(place, "function", "wait_for_message"))
            return true;
    return false;
}

/* False when the turn is over, for good or ill. */
static bool attend(Case *t, Play *play, const json_t *account, const json_t *before)
{
    if (play->answer_at && now() >= play->answer_at)
        reply(t, play);
    bool overdue = now() > play->deadline, dispatched = json_text_at(play->turn, "intent");
    if (!dispatched)
        return !play->ended_at && !overdue;
    const json_t *thread = play->ended_at || overdue
                               ? thread_at_work(before, threads_now(t, account),
                                                play->ended_at && now() < play->ended_at + THREAD_SECONDS)
                               : NULL;
    play->lingered |= play->ended_at && thread;
    if (play->ended_at && !thread)
        return play->stop_tag && !play->stopped_at && !overdue;
    if (overdue && (play->stop_tag || (waits_for_service(json_at(thread, "stack")) &&
                                       now() > play->deadline + SERVICE_SECONDS))) {
        json_object_set(play->turn, "stuck", json_at(thread, "stack") ?: parse(t, "[]"));
        return false;
    }
    if (overdue && !waits_for_service(json_at(thread, "stack")))
        stop(t, play);
    return true;
}

json_t *play_turn(Case *t, const json_t *account, Request request)
{
    static unsigned sessions;
    json_t *turn = parse(t, fill(t, J({"said": $1, "lang": $2, "intent": null, "speech": [], "session": $3}),
                                 text_value(t, request.said), request.lang, copy(t, request.session)));
    const char *step = as_said(t, turn);
    if (deaths_at(step) >= 2)
        return parse(t, merged(t, dump(t, turn), J({"fatal": true})));
    Play play = {request, .turn = turn, .deadline = now() + MATCH_SECONDS,
                 .session_id = json_text_at(request.session, "session_id")
                                   ?: expand(t, text(t, "$session-%u", ++sessions))};
    back_to_back(t, true);
    const json_t *before = threads_now(t, account);
    Scope *rest = watch_stack(t);
    json_object_set_new(turn, "tag",
                        json_string(say_in_session(t, &play, request.said, request.lang, request.stages)));
    double attended = 0;
    for (bool open = true; open;) {
        const Frame *frame = await_frame_for(t, rest, "*", PULSE_SECONDS);
        bool had_ended = play.ended_at;
        if (!frame->missing) {
            rest = after(t, rest, frame);
            hear(t, &play, frame);
        } else if (play.speaking) { /* a handler may be waiting for its speech to end, or about to */
            forward_from(t, play.speaking, "recognizer_loop:audio_output_end", NULL, NULL);
        }
        if (frame->missing || had_ended != (play.ended_at > 0) ||
            (now() > play.deadline && now() > attended + PULSE_SECONDS)) {
            attended = now();
            open = attend(t, &play, account, before);
        }
    }
    json_object_set(turn, "facts", (json_t *)run_python(t, host(t), PY(load("conform_witness").take())));
    /* What a thread said just before it ended may still be on its way. */
    if (play.lingered)
        let_stack_react(t);
    EACH_FRAME (frame, all_frames(t, rest, "*"))
        hear(t, &play, frame);
    if (!play.ended_at && !json_text_at(turn, "intent"))
        cannot_judge(t, "core neither dispatched nor ended %s within %g s", step, MATCH_SECONDS);
    json_object_set_new(turn, "session_id", json_string(play.session_id));
    back_to_back(t, false);
    survived(step);
    return turn;
}

const json_t *winner_for(Case *t, const char *said, const char *lang, const json_t *stages,
                         const json_t *session)
{
    const Scope *asked = emit(
        t, "intent.service.intent.get", fill(t, J({"utterance": $1, "lang": $2}), text_value(t, said), lang),
        nested(t, "session",
               merged(t, dump(t, copy(t, session)), fill(t, J({"lang": $1, "pipeline": $2}), lang, stages))));
    const json_t *winner = json_at(
        given(t, "core says what it would match", asked, "intent.service.intent.reply")->data, "intent");
    return json_is_object(winner) ? winner : NULL;
}

/* Workshop says the name of a dialog that it does not find, with spaces for its dots. A name with a space in
 * it is a sentence that the skill meant to be said. */
const char *fault_in_speech(Case *t, const json_t *speech, const json_t *files)
{
    const char *said = field(speech, "text"), *dialog = field(speech, "dialog");
    if (g_regex_match_simple("^[^\\W\\d][\\w-]*([./][\\w-]+)*$", dialog, 0, 0) &&
        !json_object_get(files, text(t, "%s.dialog", dialog)) &&
        (g_str_equal(said, dialog) ||
         g_str_equal(said, g_strdelimit((char *)text(t, "%s", dialog), ".", ' '))))
        return text(t, "it speaks the name of %s.dialog, which it does not have", dialog);
    if (g_regex_match_simple("\\{\\{?\\s*[a-zA-Z_][\\w:]*\\s*\\}", said, 0, 0))
        return text(t, "it speaks the slot %.*s}", (int)strcspn(strchr(said, '{'), "}"), strchr(said, '{'));
    return NULL;
}
