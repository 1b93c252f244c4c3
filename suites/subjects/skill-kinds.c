/* Fallback, conversing, common-query, media and stoppable skills, where their own code decides the outcome.
 */
#include "subjects/exceptions.h"
#include "subjects/sequel.h"

#define CLAIM J({"reply": {"@either": [{"can_handle": true}, {"result": true}]}})

typedef struct {
    const char *name, *poll_method, *poll_functions, *handler, *handler_functions;
} KindInfo;

static const KindInfo kinds[] = {
    [FALLBACK_SKILL] = {"fallback", "can_answer", "fallback_ack", "fallback", "fallback_request"},
    [CONVERSING_SKILL] = {"converse", "can_converse", "converse_.*ack", "converse", "converse_request"},
    [QUERY_SKILL] = {"common query", NULL, NULL, "answer", "question_query|query_action"},
    [MEDIA_SKILL] = {"search", NULL, NULL, "search", "ocp_query"},
    [STOPPABLE_SKILL] = {"stop", "can_stop", "stop_ack", "stop", "session_stop"},
};

static void judge_round(Case *t, const char *label, const char *method, const json_t *round, const char *seen,
                        const char *expected)
{
    Defect defect = at_method(t, method, round, seen, expected);
    judge_part(t, NULL, label, seen ? &defect : NULL);
}

/* One that workshop raises over what the method returned has no line of the skill's. */
static void judge_raised(Case *t, const char *label, const char *method, const json_t *round,
                         const json_t *exception)
{
    json_t *account = copy(t, loaded_subject(t));
    Defect place = at_method(t, method, round, NULL, NULL);
    json_object_set_new(account, "place", json_pack("{s:s, s:i}", "file", place.file, "line", place.line));
    judge_exception(t, NULL, label, account, json_at(round, "facts"), exception, place.said);
}

static void absent_unless_any(Case *t, const json_t *rounds, const char *pattern, const char *reason)
{
    if (!matches(t, rounds, nested(t, "@has", pattern)))
        absent(t, reason);
}

static const char *kind_of_value(const json_t *value)
{
    return json_is_string(value)    ? "a string"
           : json_is_number(value)  ? "a number"
           : json_is_array(value)   ? "a list"
           : json_is_object(value)  ? "a dict"
           : json_is_boolean(value) ? "a boolean"
                                    : "None";
}

static void expect_pongs(Case *t, SkillKind kind)
{
    const char *label = "it answers each ping with True or False, in time", *method = kinds[kind].poll_method;
    const json_t *rounds = rounds_of(t, kind);
    absent_unless_any(t, rounds, J({"polled": true}), "core never polled it");
    EACH_ITEM (round, rounds) {
        const json_t *exception = exception_through(round, kinds[kind].poll_functions),
                     *reply = json_at(round, "reply"),
                     *verdict = json_at(reply, "can_handle") ?: json_at(reply, "result");
        bool lacking = field_is(exception, "type", "NotImplementedError"),
             slow = !reply || json_at(round, "late");
        if (!json_at(round, "polled"))
            continue;
        if (exception && !lacking)
            judge_raised(t, label, method, round, exception);
        else if (!lacking && slow && reached_outside(json_at(round, "facts")))
            skip_part(t, NULL, text(t, "%s waits for the network or a program", method));
        else
            judge_round(t, label, method, round,
                        lacking                     ? text(t, "%s is not implemented", method)
                        : !reply                    ? text(t, "%s gives no answer", method)
                        : !json_is_boolean(verdict) ? text(t, "%s returns %s", method, kind_of_value(verdict))
                        : slow                      ? text(t, "%s takes longer than core waits", method)
                                                    : NULL,
                        text(t, "True or False, within %g s", POLL_SECONDS));
    }
}

static void expect_handler_ends(Case *t, SkillKind kind)
{
    const char *label = text(t, "its %s handler runs to its end", kinds[kind].name),
               *method = kinds[kind].handler;
    const json_t *rounds = rounds_of(t, kind);
    absent_unless_any(t, rounds, J({"@either": [{"taken_up": true}, {"fatal": true}]}),
                      "nothing that was said came to its handler");
    EACH_ITEM (round, rounds) {
        const json_t *exception = exception_through(round, kinds[kind].handler_functions);
        bool ended = kind == QUERY_SKILL   ? json_at(round, "reply") != NULL
                     : kind == MEDIA_SKILL ? json_is_true(json_at(round, "ended"))
                                           : !json_at(round, "stuck");
        if (json_at(round, "fatal"))
            judge_round(t, label, method, round, "it ends the whole process", "an end");
        else if (exception)
            judge_raised(t, label, method, round, exception);
        else if (json_at(round, "taken_up") && waits_for_service(json_at(round, "stuck")))
            skip_part(t, NULL, "needs an answer from a service that is not there");
        else if (json_at(round, "taken_up") && !ended && reached_outside(json_at(round, "facts")))
            skip_part(t, NULL, "waits for the network or a program");
        else if (json_at(round, "taken_up"))
            judge_round(t, label, method, round, ended ? NULL : "it does not end", "an end");
    }
}

static void expect_silent_replies(Case *t, const json_t *rounds, const char *label, const char *method)
{
    EACH_ITEM (round, rounds)
        if (json_at(round, "reply"))
            judge_round(t, label, method, round,
                        json_at(round, "early") ? "it speaks before it is chosen" : NULL, "silence");
}

SUITE("FALLBACK-1/6.1/skill-answers", ANY_SKILL)
{
    expect_pongs(t, FALLBACK_SKILL);
}

SUITE("SKILL/4/fallback-finishes", ANY_SKILL)
{
    expect_handler_ends(t, FALLBACK_SKILL);
}

SUITE("CONVERSE-1/4.2/pong-is-a-reply", ANY_SKILL)
{
    expect_pongs(t, CONVERSING_SKILL);
}

SUITE("CONVERSE-1/4.2/decline-does-no-work", ANY_SKILL)
{
    json_t *declines = parse(t, "[]");
    EACH_ITEM (round, rounds_of(t, CONVERSING_SKILL))
        if (json_at(round, "reply") && !matches(t, round, CLAIM))
            json_array_append(declines, round);
    absent_unless_any(t, declines, "{}", "it declined nothing");
    expect_silent_replies(t, declines, "it says nothing when it declines", "can_converse");
}

SUITE("SKILL/4/converse-finishes", ANY_SKILL)
{
    expect_handler_ends(t, CONVERSING_SKILL);
}

SUITE("STOP-1/4.2/pong-is-a-reply", ANY_SKILL)
{
    expect_pongs(t, STOPPABLE_SKILL);
}

SUITE("STOP-1/4.2/idle-skill-does-not-claim", ANY_SKILL)
{
    const json_t *round = json_at(rounds_of(t, STOPPABLE_SKILL), "0");
    if (!json_at(round, "reply"))
        absent(t, "it does not answer; see STOP-1/4.2/pong-is-a-reply");
    judge_round(t, "it claims no stop where it has nothing to stop", "can_stop", round,
                matches(t, round, CLAIM) ? "can_stop returns True in a session that has never used the skill"
                                         : NULL,
                "False");
}

SUITE("SKILL/4/stop-finishes", ANY_SKILL)
{
    expect_handler_ends(t, STOPPABLE_SKILL);
}

SUITE("SKILL/4/answer-finishes", ANY_SKILL)
{
    expect_handler_ends(t, QUERY_SKILL);
}

SUITE("COMMON-QUERY-1/7.1/response-fields", ANY_SKILL)
{
    const json_t *rounds = rounds_of(t, QUERY_SKILL);
    absent_unless_any(t, rounds, J({"reply": {"answer": "@any"}}), "it found no answer");
    EACH_ITEM (round, rounds) {
        const json_t *found = json_at(round, "reply.answer"), *confidence = json_at(round, "reply.conf");
        bool in_range = json_is_number(confidence) && json_number_value(confidence) >= 0 &&
                        json_number_value(confidence) <= 1;
        if (!found)
            continue;
        judge_round(t, "its answer is text", "answer", round,
                    json_is_string(found) ? NULL : text(t, "its answer is %s", kind_of_value(found)),
                    "a string");
        judge_round(t, "its answer has a confidence", "answer", round,
                    in_range ? NULL : "its confidence is no number from 0 to 1", "such a number");
    }
}

SUITE("COMMON-QUERY-1/11/skill-does-not-speak", ANY_SKILL)
{
    const json_t *rounds = rounds_of(t, QUERY_SKILL);
    absent_unless_any(t, rounds, J({"reply": "@any"}), "it responded to no question");
    expect_silent_replies(t, rounds, "it returns its answer, and does not speak it", "answer");
}

SUITE("SKILL/4/search-finishes", ANY_SKILL)
{
    expect_handler_ends(t, MEDIA_SKILL);
}

SUITE("SKILL/4/results-can-be-played", ANY_SKILL)
{
    const json_t *rounds = rounds_of(t, MEDIA_SKILL);
    absent_unless_any(t, rounds, J({"results": {"@first": "@any"}}), "it found nothing");
    EACH_ITEM (round, rounds) {
        EACH_ITEM (result, json_at(round, "results")) {
            const json_t *confidence = json_at(result, "match_confidence");
            bool playable =
                *field(result, "uri") || field_size(result, "playlist") || *field(result, "extractor_id");
            Defect empty = at_method(t, "search", round, "a result has nothing to play",
                                     "a uri, a playlist or an extractor_id");
            if (!playable && (reached_outside(json_at(round, "facts")) ||
                              reached_outside(json_at(loaded_subject(t), "facts"))))
                skip_part(t, NULL, "needs the network for what it would play");
            else
                judge_part(t, NULL, "each result says what to play", playable ? NULL : &empty);
            judge_round(t, "each result can be ranked", "search", round,
                        !confidence || json_is_number(confidence)
                            ? NULL
                            : text(t, "a match_confidence is %s", kind_of_value(confidence)),
                        "a number");
        }
    }
}

/* Workshop reports a state only when the player has sent it a verb, and nothing here sends one. */
static void expect_never_sent(Case *t, const char *label, const char *topics)
{
    rounds_of(t, MEDIA_SKILL);
    judge_part(t, NULL, label, NULL);
    EACH_FRAME (frame, all_frames(t, since_boot(t), text(t, "%s from skills", topics)))
        judge_round(t, label, "class", NULL, text(t, "it emits %s", frame->type),
                    "that only the player does");
}

SUITE("OCP-1/4.1/skills-write-no-state", ANY_SKILL)
{
    expect_never_sent(
        t, "it reports no state of the player's",
        "ovos.common_play.player.state|ovos.common_play.media.state|ovos.common_play.track.state");
}

SUITE("OCP-1/4.3.1/skill-only-listens", ANY_SKILL)
{
    expect_never_sent(
        t, "it sends none of its own controls",
        "ovos.common_play.$subject.pause|ovos.common_play.$subject.resume|ovos.common_play.$subject.next|"
        "ovos.common_play.$subject.previous|ovos.common_play.$subject.stop|ovos.common_play.$subject.seek");
}

SUITE("SKILL/4/replies-are-heard", ANY_SKILL)
{
    const json_t *resources = resources_of(t, loaded_subject(t), subject_of(t));
    bool spoke = false;
    for (SkillKind kind = FALLBACK_SKILL; kind <= STOPPABLE_SKILL; kind++) {
        EACH_ITEM (round, rounds_if_any(t, kind)) {
            /* "stop" is said in English, which may not be a language that is judged. */
            bool judged = has_text(json_at(subject_of(t), "langs"), field(round, "lang"));
            const char *method = kinds[kind].handler;
            spoke |= field_size(round, "speech") > 0;
            EACH_ITEM (speech, json_at(round, "speech"))
                if (judged && field_is(speech, "session", field(round, "session_id")) &&
                    !field_is(speech, "text", "skill.error"))
                    judge_round(t, text(t, "what its %s handler says is fit to be heard", kinds[kind].name),
                                method, round,
                                fault_in_speech(t, speech, json_object_get(resources, field(round, "lang"))),
                                "a sentence of one of its dialogs");
            if (field_size(round, "speech"))
                judge_round(t, text(t, "its %s handler speaks to whoever asked", kinds[kind].name), method,
                            round, json_at(round, "astray") ? "it speaks in the default session" : NULL,
                            "the session of the utterance");
        }
    }
    if (!spoke)
        absent(t, "it said nothing outside its intents");
}
