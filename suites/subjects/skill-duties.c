/* What the specs ask of a skill's author: about contexts, the converse list, missing slots and schedules. */
#include "subjects/exceptions.h"
#include "subjects/intents.h"
#include "subjects/sequel.h"
#include "subjects/tour.h"

#define SCHEDULE "ovos.scheduler.schedule"

static Defect at_intent(Case *t, const char *intent, const char *seen, const char *expected)
{
    const json_t *account = subject_loading(t),
                 *place =
                     json_object_get(json_at(account, "handlers"), intent ?: "") ?: json_at(account, "place");
    return (Defect){seen, expected, own_path(account, field(place, "file")),
                    .line = field_int(place, "line")};
}

static const char *gate_name(Case *t, const json_t *gate)
{
    return text(t, "the %s key \"%s\"", json_text_at(gate, "scope") ?: "private",
                json_text_at(gate, "key") ?: field(gate, ""));
}

SUITE("CONTEXT-1/6.1/key-not-in-both-lists", ANY_SKILL)
{
    const char *label = "no intent requires a key that it excludes";
    bool any = false;
    EACH_FRAME (frame, all_frames(t, while_loading(t, loaded_subject(t)),
                                  REGISTER_TEMPLATE "|" REGISTER_KEYWORD " from skills")) {
        const char *intent = field(frame->data, "intent_name");
        EACH_ITEM (required, json_at(frame->data, "requires_context")) {
            Defect defect =
                at_intent(t, intent, text(t, "%s requires and excludes %s", intent, gate_name(t, required)),
                          "one or the other, or it can never match");
            bool both = false;
            EACH_ITEM (excluded, json_at(frame->data, "excludes_context"))
                both |= g_str_equal(gate_name(t, required), gate_name(t, excluded));
            judge_part(t, NULL, label, both ? &defect : NULL);
            any = true;
        }
    }
    if (!any)
        absent(t, "no intent requires a context");
}

SUITE("CONVERSE-1/2.1/ids-have-no-colon", ANY_SKILL)
{
    loaded_subject(t);
    const char *id = field(subject_of(t), "name");
    Defect defect = at_intent(t, NULL, text(t, "its entry point is named %s", id), "a name with no colon");
    judge_part(t, NULL, "its id holds no colon", strchr(id, ':') ? &defect : NULL);
}

static const char *fault_of_list(const json_t *list)
{
    EACH_ITEM (entry, list) {
        if (item_like(list, entry, NAMES("skill_id")) != entry)
            return "names a skill twice";
        if (entry_index &&
            json_number_value(json_at(entry, "activated_at")) >
                json_number_value(json_at(json_array_get(list, entry_index - 1), "activated_at")))
            return "is not in order, newest first";
    }
    return NULL;
}

SUITE("CONVERSE-1/3.3/mutations-keep-the-invariants", ANY_SKILL)
{
    json_t *turns = parse(t, "{}");
    EACH_ITEM (turn, handled_turns(t))
        json_object_set(turns, field(turn, "tag"), turn);
    const char *label = "it leaves the converse list in order, with no repeats";
    judge_part(t, NULL, label, NULL);
    EACH_FRAME (frame, all_frames(t, since_boot(t), "*")) {
        const char *tag = field(frame->context, TAG_KEY);
        const json_t *turn = json_object_get(turns, tag);
        const char *fault = turn ? fault_of_list(json_at(frame->context, "session.converse_handlers")) : NULL;
        /* Whoever shows it first in a turn has done it. */
        if (!fault || !first_time(t, tag) || !g_str_equal(frame->sender, "skills"))
            continue;
        Defect defect =
            at_intent(t, field(turn, "part"),
                      text(t, "after %s, session.converse_handlers %s", field(turn, "part"), fault),
                      "each skill once, newest first");
        defect.said = as_said(t, turn);
        judge_part(t, NULL, label, &defect);
    }
}

static bool raised_in_tour(Case *t, const json_t *account, const json_t *exception)
{
    Defect here = {0};
    place_defect(t, account, json_at(exception, "stack"), &here);
    EACH_ITEM (turn, handled_turns(t)) {
        const json_t *earlier = uncaught_exception(account, json_at(turn, "facts"));
        Defect there = {0};
        place_defect(t, account, json_at(earlier, "stack"), &there);
        if (earlier && here.line == there.line && g_strcmp0(here.file, there.file) == 0)
            return true;
    }
    return false;
}

SUITE("INTENT-3/7.1/handlers-cope", ANY_SKILL)
{
    const char *label = "its handler copes without the slots that are not required";
    const json_t *account = loaded_subject(t), *turns = bare_turns(t);
    if (!json_array_size(turns))
        absent(t, "SKILL/3/handlers-finish has left no slot to take away");
    EACH_ITEM (turn, turns) {
        const char *part = field(turn, "part");
        const json_t *facts = json_at(turn, "facts");
        /* To ask for what is missing is to cope. */
        const json_t *exception = field_int(turn, "asked") ? NULL : uncaught_exception(account, facts);
        if (!json_text_at(turn, "intent"))
            skip_part(t, part, "core did not dispatch it without its slots");
        else if (exception && raised_in_tour(t, account, exception))
            skip_part(t, part, "raises with its slots too; see SKILL/3/handlers-finish");
        else
            judge_exception(t, part, label, account, facts, exception,
                            text(t, "%s, matched without %s", as_said(t, turn), field(turn, "lacks")));
    }
}

SUITE("SCHEDULER-1/5.1/owner-deduplicates", ANY_SKILL)
{
    const json_t *fires = repeated_fires(t);
    if (!json_array_size(fires))
        absent(t, "it schedules nothing");
    if (!matches(t, fires, J({"@has": {"heard": {"@first": true}}})))
        absent(t, "nothing can be heard when its schedules fire");
    EACH_ITEM (fire, fires) {
        Defect defect =
            at_intent(t, NULL,
                      text(t, "it is heard twice when the schedule \"%s\" fires twice for one occurrence",
                           field(fire, "id")),
                      "once for each id and due of message.context[\"scheduler\"]");
        judge_part(t, NULL, "a repeated fire does nothing",
                   json_is_true(json_at(fire, "heard.1")) ? &defect : NULL);
    }
}

/* What it schedules while it loads, it re-creates at each start. Workshop replaces no repeating schedule
 * unless that is cancelled first, so there the skill has no choice. */
SUITE("SCHEDULER-1/9/owner-keeps-ids", ANY_SKILL)
{
    const Scope *loading = while_loading(t, loaded_subject(t));
    const char *unsteady = text(t, "[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|%.0f\\d{4}(\\.?\\d+)?",
                                (double)(long)(unix_time() / 1e4));
    if (first_frame(t, loading, SCHEDULE " from skills")->missing)
        absent(t, "it schedules nothing when it starts");
    EACH_FRAME (frame, all_frames(t, loading, SCHEDULE " from skills")) {
        const char *id = field(frame->data, "id");
        const Frame *cancel = first_frame(t, loading,
                                          text(t, "ovos.scheduler.cancel from skills %s",
                                               fill(t, J({"data": {"id": $1}}), text_value(t, id))));
        Defect drifting = at_intent(t, NULL, "a schedule's name holds the time or a UUID",
                                    "the same name at each start"),
               cancelled =
                   at_intent(t, NULL, text(t, "it cancels the schedule \"%s\", and then creates it", id),
                             "no cancel: a schedule replaces the one of its name");
        judge_part(t, NULL, "its schedules keep their names",
                   g_regex_match_simple(unsteady, id, 0, 0) ? &drifting : NULL);
        judge_part(t, NULL, "it replaces its schedules",
                   !cancel->missing && cancel->seq < frame->seq && !json_at(frame->data, "every") ? &cancelled
                                                                                                  : NULL);
    }
}
