/* What a skill's handlers do when they run. */
#include "subjects/exceptions.h"
#include "subjects/tour.h"

static Defect at_handler(Case *t, const json_t *account, const json_t *turn, const char *seen,
                         const char *expected)
{
    const json_t *place =
        json_object_get(json_at(account, "handlers"), field(turn, "part")) ?: json_at(account, "place");
    return (Defect){seen, expected, own_path(account, field(place, "file")), field_int(place, "line"),
                    .said = as_said(t, turn)};
}

static bool goes_on_speaking(Case *t, const json_t *turn)
{
    int late = 0;
    EACH_ITEM (speech, json_at(turn, "speech"))
        late += matches(t, speech, fill(t, J({"late": true, "session": $1}), json_at(turn, "session_id")));
    return late > 1; /* one sentence may be its answer, or its goodbye */
}

/* Such a mistake is one with a key too. */
static bool blames_slip(const json_t *exception)
{
    return g_regex_match_simple(
               "^(NameError|TypeError|AttributeError|ImportError|ModuleNotFoundError|RuntimeError)$",
               field(exception, "type"), 0, 0) &&
           !strstr(field(exception, "text"), "NoneType");
}

static bool has_said_what_it_lacks(Case *t, const json_t *turn)
{
    return matches(
        t, json_at(turn, "speech"),
        J({"@has": {"dialog": {"@regex": "(?i)(^|[._-])(api|key|apikey|token|credentials?|login|offline|internet)([._-]|$)"}}}));
}

SUITE("SKILL/3/handlers-finish", ANY_SKILL)
{
    const char *label = "its handler runs to its end";
    const json_t *account = loaded_subject(t);
    EACH_ITEM (turn, handled_turns(t)) {
        const json_t *facts = json_at(turn, "facts"), *exception = uncaught_exception(account, facts);
        const char *part = field(turn, "part");
        Defect defect = at_handler(t, account, turn, json_at(turn, "fatal") ? "it ends the whole process" : json_text_at(turn, "failed") ?: "it is still running 15 s after a stop", "an end");
        place_defect(t, account, json_at(turn, "stuck"), &defect);
        if (exception && !blames_slip(exception) && has_said_what_it_lacks(t, turn))
            skip_part(t, part,
                      text(t, "needs a key or the network, as it says (%s)", field(exception, "type")));
        else if (exception)
            judge_exception(t, part, label, account, facts, exception, defect.said);
        else if (waits_for_service(json_at(turn, "stuck")))
            skip_part(t, part, "needs an answer from a service that is not there");
        else if (json_at(turn, "stuck") && !json_at(turn, "asked") && reached_outside(facts))
            skip_part(t, part, "waits for the network or a program");
        else if (json_at(turn, "stuck") && (goes_on_speaking(t, turn) || field_int(turn, "asked")))
            skip_part(t, part, "does not stop; see SKILL/3/stop-stops-it");
        else
            judge_part(t, part, label,
                       json_at(turn, "stuck") || json_at(turn, "fatal") || json_at(turn, "failed") ? &defect
                                                                                                   : NULL);
    }
}

SUITE("SKILL/3/speech-is-rendered", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *resources = resources_of(t, account, subject_of(t));
    bool any = false;
    EACH_ITEM (turn, handled_turns(t)) {
        const json_t *files = json_object_get(resources, field(turn, "lang"));
        EACH_ITEM (speech, json_at(turn, "speech")) {
            const char *said = field(speech, "text"), *dialog = field(speech, "dialog");
            const char *file = json_text_at(json_object_get(files, text(t, "%s.dialog", dialog)), "0");
            bool is_error = g_str_equal(said, "skill.error") || g_str_equal(dialog, "skill.error");
            if (!field_is(speech, "session", field(turn, "session_id")) ||
                (is_error && json_at(turn, "failed")))
                continue;
            Defect defect = at_handler(t, account, turn, NULL, "a sentence of one of its dialogs");
            defect.seen = is_error ? "it speaks the error dialog" : fault_in_speech(t, speech, files);
            defect.file = file ?: defect.file;
            defect.line = file ? 1 : defect.line;
            if (is_error && reached_outside(json_at(turn, "facts")))
                skip_part(t, field(turn, "part"), "needs the network or a program, and says that it failed");
            else
                judge_part(t, field(turn, "part"), "what it says is fit to be heard",
                           defect.seen ? &defect : NULL);
            any = true;
        }
    }
    if (!any)
        absent(t, "it said nothing");
}

SUITE("SKILL/3/one-end-marker", ANY_SKILL)
{
    const json_t *account = loaded_subject(t);
    EACH_ITEM (turn, handled_turns(t)) {
        size_t markers = field_size(turn, "markers");
        Defect defect =
            at_handler(t, account, turn, text(t, "%zu end markers", markers), "one, which core sends");
        if (json_at(turn, "stuck") || json_at(turn, "fatal"))
            skip_part(t, field(turn, "part"), "does not end");
        else if (!markers && json_at(turn, "asked"))
            skip_part(t, field(turn, "part"), "asks a question, and the stack does not end such a turn");
        else
            judge_part(t, field(turn, "part"), "its turn ends once", markers == 1 ? NULL : &defect);
    }
}

/* Beside an answer of its own, speech in an earlier asker's session is an earlier handler's. */
static const json_t *speech_elsewhere(const json_t *turn)
{
    EACH_ITEM (speech, json_at(turn, "speech"))
        if (!field_is(speech, "session", field(turn, "session_id")) &&
            (field_is(speech, "session", "default") || field_size(turn, "speech") == 1))
            return speech;
    return NULL;
}

SUITE("SKILL/3/answers-the-asker", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *turns = handled_turns(t);
    if (!matches(t, turns, J({"@has": {"speech": {"@first": "@any"}}})))
        absent(t, "it said nothing");
    EACH_ITEM (turn, turns) {
        const json_t *astray = speech_elsewhere(json_at(turn, "earlier")) ? speech_elsewhere(turn) : NULL;
        Defect defect = at_handler(t, account, turn,
                                   field_is(astray, "session", "default") ? "it speaks in the default session"
                                                                          : "it speaks in another session",
                                   "the session of the utterance");
        if (field_size(turn, "speech"))
            judge_part(t, field(turn, "part"), "it speaks to whoever asked", astray ? &defect : NULL);
    }
}

SUITE("SKILL/3/questions-get-answers", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *turns = handled_turns(t);
    if (!matches(t, turns, J({"@has": {"answered": "@any"}})))
        absent(t, "it asked no question");
    EACH_ITEM (turn, turns) {
        Defect defect =
            at_handler(t, account, turn, "it takes no answer, nor \"cancel\"", "get_response returns");
        if (json_at(turn, "answered"))
            judge_part(t, field(turn, "part"), "its question takes an answer",
                       json_at(turn, "taken") || json_at(turn, "failed") ? NULL : &defect);
    }
}

SUITE("SKILL/3/stop-stops-it", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *turns = handled_turns(t);
    if (!matches(t, turns, J({"@has": {"stopped": true}})))
        absent(t, "no handler was at work for long enough to be stopped");
    EACH_ITEM (turn, turns) {
        const char *seen = goes_on_speaking(t, turn)                            ? "it goes on speaking"
                           : json_at(turn, "stuck") && field_int(turn, "asked") ? "it goes on asking"
                                                                                : NULL;
        Defect defect = at_handler(t, account, turn, seen, "silence, and an end");
        defect.said = text(t, "%s, and then \"stop\"", defect.said);
        if (json_at(turn, "stopped"))
            judge_part(t, field(turn, "part"), "a stop stops it", seen ? &defect : NULL);
    }
}
