#include "subjects/rounds.h"

#include "subjects/intents.h"
#include "support/dialect.h"

#define LATE_SECONDS 15.0
#define PULSE_SECONDS 0.1
#define MOST_EXAMPLES 3
#define ANY_WORDS "purple teapots hum quietly"

/* Topics are in both dialects. */
static const struct {
    const char *stages, *poll, *reply, *dispatch, *asking;
} polls[] = {
    [FALLBACK_SKILL] =
        {J(["ovos-fallback-pipeline-plugin-high", "ovos-fallback-pipeline-plugin-medium", "ovos-fallback-pipeline-plugin-low"]),
         "ovos.fallback.ping|ovos.skills.fallback.ping",
         "ovos.fallback.pong|ovos.skills.fallback.pong from skills",
         "$subject:fallback|ovos.skills.fallback.$subject.request", "fallback_ack"},
    [CONVERSING_SKILL] = {J(["ovos-converse-pipeline-plugin"]), "ovos.converse.ping|$subject.converse.ping",
                          "ovos.converse.pong|skill.converse.pong from skills",
                          "$subject:converse|$subject.converse.request", "converse_.*ack"},
    [QUERY_SKILL] =
        {J(["ovos-common-query-pipeline-plugin"]), "ovos.common_query.request|question:query",
         "ovos.common_query.response|question:query.response from skills" J({"data": {"searching": {"@not": true}}}),
         "ovos.common_query.request|question:query", "question_query"},
    [STOPPABLE_SKILL] = {J(["ovos-stop-pipeline-plugin-high"]), "ovos.stop.ping|$subject.stop.ping",
                         "ovos.stop.pong|skill.stop.pong from skills", "$subject:stop|$subject.stop",
                         "stop_ack"},
};

static const char *find_traits(Case *t)
{
    return dump(t, run_python(t, host(t), PY(
        import conform_witness as witness;
        skill = kept[$subject];
        own = lambda code: callable(code) and not (getattr(code, "__module__", None) or "").startswith("ovos_workshop.");
        methods = {name: getattr(skill, name, None) for name in ("can_answer", "can_converse", "converse", "can_stop", "stop", "stop_session")};
        methods["answer"] = getattr(skill, "_cq_handler", None);
        methods["search"] = next(iter(getattr(skill, "_search_handlers", [])), None);
        methods["fallback"] = next((each[1] for each in getattr(skill, "_fallback_handlers", [])), None);
        {"methods": {name: witness.place_of(code) for name, code in methods.items() if own(code)},
         "media": [int(each) for each in getattr(skill, "supported_media", [])],
         "aliases": sorted(map(str, getattr(skill, "skill_aliases", [])))})));
}

static const json_t *traits(Case *t)
{
    return parse(t, once(t, "which methods the subject has", find_traits));
}

bool subject_is_of(Case *t, SkillKind kind)
{
    static const char *const signs[] = {[FALLBACK_SKILL] = "^fallback$",
                                        [CONVERSING_SKILL] = "converse$",
                                        [QUERY_SKILL] = "^answer$",
                                        [MEDIA_SKILL] = "^search$",
                                        [STOPPABLE_SKILL] = "stop"};
    const json_t *methods = json_at(traits(t), "methods");
    EACH_MEMBER (name, place, methods)
        if (g_regex_match_simple(signs[kind], name, 0, 0))
            return true;
    return false;
}

Defect at_method(Case *t, const char *method, const json_t *round, const char *seen, const char *expected)
{
    const json_t *account = subject_loading(t), *place = json_at(traits(t), text(t, "methods.%s", method));
    place = json_at(place, "file") ? place : json_at(account, "place");
    const char *said = !round ? NULL
                       : json_at(round, "after")
                           ? text(t, "%s, after \"%s\"", as_said(t, round), field(round, "after"))
                           : as_said(t, round);
    return (Defect){seen, expected, own_path(account, field(place, "file")), field_int(place, "line"),
                    .said = said};
}

const json_t *exception_through(const json_t *round, const char *functions)
{
    EACH_ITEM (fact, json_at(round, "facts")) {
        if (!field_is(fact, "kind", "exception") || g_str_has_prefix(field(fact, "type"), "Abort"))
            continue;
        /* A traceback starts where the exception was caught, so one that the skill caught has no such frame.
         */
        EACH_ITEM (place, json_at(fact, "stack"))
            if (strstr(field(place, "file"), "/ovos_workshop/") &&
                g_regex_match_simple(functions, field(place, "function"), 0, 0))
                return fact;
    }
    return NULL;
}

static void take_facts(Case *t, json_t *round)
{
    json_array_extend(list_at(round, "facts"),
                      (json_t *)run_python(t, host(t), PY(load("conform_witness").take())));
}

/* After an exception nothing will come. */
static const Frame *await_unless_raised(Case *t, json_t *round, const Scope *scope, const char *selector,
                                        const char *functions)
{
    const Frame *frame = first_frame(t, scope, selector);
    for (double end = now() + LATE_SECONDS;
         frame->missing && !exception_through(round, functions) && now() < end;) {
        frame = await_frame_for(t, scope, selector, PULSE_SECONDS);
        take_facts(t, round);
    }
    return frame;
}

static json_t *play_once(Case *t, const json_t *account, SkillKind kind, Request request)
{
    back_to_back(t, true);
    const Scope *all = watch_stack(t);
    request.stages = parse(t, polls[kind].stages);
    json_t *round = play_turn(t, account, request);
    back_to_back(t, true);
    const Frame *poll = first_frame(t, all, polls[kind].poll);
    if (poll->missing || json_at(round, "fatal"))
        return round;
    const Frame *reply =
        await_unless_raised(t, round, after(t, all, poll), polls[kind].reply, polls[kind].asking);
    json_object_set_new(round, "polled", json_true());
    if (!first_frame(t, all, polls[kind].dispatch)->missing)
        json_object_set_new(round, "taken_up", json_true());
    if (reply->missing)
        return round;
    json_object_set(round, "reply", (json_t *)reply->data);
    if (kind != QUERY_SKILL && reply->at - poll->at - machine_lateness(t, poll->at, reply->at) > POLL_SECONDS)
        json_object_set_new(round, "late", json_true());
    EACH_FRAME (speech, all_frames(t, after(t, all, poll), SPEAK "|speak from skills"))
        if (speech->seq < reply->seq && field_is(speech->context, TAG_KEY, field(round, "tag")))
            json_object_set(round, "early", json_at(speech->data, "utterance"));
    return round;
}

static bool spoke_elsewhere(const json_t *round)
{
    EACH_ITEM (speech, json_at(round, "speech"))
        if (field_is(speech, "session", "default"))
            return true;
    return false;
}

/* A first call may fill a cache, and a timer may speak at any time, so these count only if they come twice.
 */
static json_t *play(Case *t, json_t *rounds, const json_t *account, SkillKind kind, Request request)
{
    json_t *round = play_once(t, account, kind, request);
    if (json_at(round, "late") || spoke_elsewhere(round)) {
        const json_t *again = play_once(t, account, kind, request);
        if (!json_at(again, "late"))
            json_object_del(round, "late");
        if (spoke_elsewhere(round) && spoke_elsewhere(again))
            json_object_set_new(round, "astray", json_true());
    }
    json_object_del(round, "session");
    json_array_append(rounds, round);
    return round;
}

/* As core leaves a session in which the skill has just handled an intent. `turn` may be NULL. */
static const json_t *active_session(Case *t, const json_t *turn)
{
    json_t *session = parse(t, fill(t, J({
        "active_handlers": [{"skill_id": "$subject", "activated_at": $1}],
        "converse_handlers": [{"skill_id": "$subject", "activated_at": $1}]}), unix_time()));
    if (turn)
        json_object_set(session, "session_id", json_at(turn, "session_id"));
    return session;
}

/* In a new session, and in one of each intent's, where a handler may have left the skill at work. */
static void play_in_sessions(Case *t, json_t *rounds, const json_t *account, SkillKind kind,
                             const json_t *turns)
{
    bool stops = kind == STOPPABLE_SKILL;
    const char *said = stops ? "stop" : ANY_WORDS;
    EACH_ITEM (lang, stops ? parse(t, J(["en-US"])) : json_at(subject_of(t), "langs"))
        play(t, rounds, account, kind, (Request){said, field(lang, ""), .session = active_session(t, NULL)});
    /* A skill that never answers would cost a window each time. */
    if (!json_at(rounds, "0.reply") || json_at(rounds, "0.late"))
        return;
    EACH_ITEM (turn, turns) {
        if (!json_text_at(turn, "intent") || json_at(turn, "stopped") ||
            !first_time(t, text(t, "%d after %s", kind, field(turn, "intent"))))
            continue;
        Request request = {said, stops ? "en-US" : field(turn, "lang"), .session = active_session(t, turn)};
        json_object_set(play(t, rounds, account, kind, request), "after", json_at(turn, "said"));
    }
}

/* Core waits out its whole window when no skill has an answer. So a question is put as core puts it, and only
 * the first that has an answer goes through core as well. */
static void ask(Case *t, json_t *rounds, const json_t *account, Request request)
{
    json_t *round = parse(
        t,
        fill(t, J({"said": $1, "lang": $2, "session_id": "$session-query", "speech": [], "taken_up": true}),
             text_value(t, request.said), request.lang));
    const char *context =
        fill(t, J({"session": {"session_id": "$session-query", "lang": $1}, "lang": $1}), request.lang);
    const Scope *all = watch_stack(t);
    const Scope *asked =
        emit(t, "question:query", fill(t, J({"phrase": $1}), text_value(t, request.said)), context);
    if (await_frame(t, asked, "question:query.response")
            ->missing) /* the legacy dialect acknowledges at once */
        asked =
            emit(t, "ovos.common_query.request",
                 fill(t, J({"utterance": $1, "skill_id": "$subject"}), text_value(t, request.said)), context);
    const Frame *reply =
        await_unless_raised(t, round, asked, polls[QUERY_SKILL].reply, polls[QUERY_SKILL].asking);
    take_facts(t, round);
    const Frame *speech = first_frame(
        t, all, SPEAK "|speak from skills" J({"context": {"session": {"session_id": "$session-query"}}}));
    json_object_set(round, "reply", (json_t *)reply->data);
    json_object_set(round, "early", json_at(speech->data, "utterance"));
    json_array_append(rounds, round);
    if (json_at(reply->data, "answer") && !matches(t, rounds, J({"@has": {"polled": true}})))
        play(t, rounds, account, QUERY_SKILL, request);
}

static void put(Case *t, json_t *rounds, const json_t *account, SkillKind kind, Request request)
{
    /* One that never responds is enough. */
    const json_t *last = json_array_get(rounds, json_array_size(rounds) - 1);
    if (json_at(last, "taken_up") && !json_at(last, "reply") && !exception_through(last, polls[kind].asking))
        return;
    if (kind == QUERY_SKILL)
        ask(t, rounds, account, request);
    else
        play(t, rounds, account, kind, request);
}

static void play_questions(Case *t, json_t *rounds, const json_t *account, SkillKind kind)
{
    const json_t *examples = examples_of(t, account, subject_of(t));
    EACH_ITEM (lang, json_at(subject_of(t), "langs")) {
        Request request = {ANY_WORDS, .lang = field(lang, "")};
        if (kind == FALLBACK_SKILL)
            put(t, rounds, account, kind, request);
        request.said = "what is the meaning of chocolate";
        if (g_str_has_prefix(request.lang, "en"))
            put(t, rounds, account, kind, request);
        int left = lang_index ? 1 : MOST_EXAMPLES;
        EACH_ITEM (example, examples) {
            request.said = field(example, "said");
            if (field_is(example, "lang", request.lang) && left-- > 0)
                put(t, rounds, account, kind, request);
        }
    }
}

/* As the OCP pipeline asks. It is not loaded, since it would go on to play what is found. */
static json_t *search(Case *t, const char *phrase, const char *lang, const json_t *media)
{
    json_t *round = parse(
        t,
        fill(
            t,
            J({"said": $1, "lang": $2, "session_id": "$session-search", "results": [], "speech": [], "taken_up": true}),
            text_value(t, phrase), lang));
    const Scope *asked = emit(t, "ovos.common_play.query",
                              fill(t, J({"phrase": $1, "question_type": $2}), text_value(t, phrase), media),
                              fill(t, J({"session": {"session_id": "$session-search", "lang": $1}}), lang));
    const Frame *end = await_unless_raised(t, round, asked, "ovos.common_play.skill.search_end", "ocp_query");
    take_facts(t, round);
    json_object_set_new(round, "ended", json_boolean(!end->missing));
    EACH_FRAME (frame, all_frames(t, asked, "ovos.common_play.query.response from skills"))
        json_array_extend(json_at(round, "results"), json_at(frame->data, "results"));
    if (end->missing)
        emit(t, "ovos.common_play.search.stop", NULL, NULL);
    return round;
}

static void play_searches(Case *t, json_t *rounds)
{
    const json_t *known = traits(t);
    EACH_ITEM (lang, json_at(subject_of(t), "langs")) {
        EACH_ITEM (media, json_at(known, "media")) {
            for (const char *const *phrase = NAMES("jazz", json_text_at(known, "aliases.0"));
                 *phrase && !(lang_index && media_index); phrase++) {
                json_t *round = search(t, *phrase, field(lang, ""), media);
                json_array_append(rounds, round);
                if (!json_is_true(json_at(round, "ended")) && !exception_through(round, "ocp_query"))
                    return; /* one that never ends is enough */
            }
        }
    }
}

json_t *play_rounds(Case *t, const json_t *account, SkillKind kind, const json_t *turns)
{
    json_t *rounds = parse(t, "[]");
    if (kind == MEDIA_SKILL)
        play_searches(t, rounds);
    else if (kind == FALLBACK_SKILL || kind == QUERY_SKILL)
        play_questions(t, rounds, account, kind);
    else
        play_in_sessions(t, rounds, account, kind, turns);
    back_to_back(t, false);
    return rounds;
}
