#include "subjects/sequel.h"

#include "subjects/intents.h"
#include "subjects/sentences.h"
#include "subjects/tour.h"
#include "support/turn.h"

#define MOST_SCHEDULES 4
#define SOUNDS SPEAK "|speak|mycroft.audio.play_sound|mycroft.audio.queue from skills"

static const json_t *plain_turn_of(Case *t, const json_t *turns, const json_t *registration)
{
    EACH_ITEM (turn, turns)
        if (field_is(registration, "intent_name",
                     intent_in(t, subject_of(t), json_text_at(turn, "intent"))) &&
            !g_ascii_strcasecmp(field(turn, "lang"), field(registration, "lang")) &&
            !json_at(turn, "stopped"))
            return turn;
    return NULL;
}

/* {"said", "lang", "topic", "part", "slots", "lacks"}, or NULL if the tour's turn had no slot to spare. */
static json_t *bare_plan(Case *t, const json_t *registration, const json_t *turn)
{
    const Frame *dispatch = first_frame(t, since_boot(t),
                                        text(t, "%s %s", field(turn, "intent"),
                                             fill(t, J({"context": {$1: $2}}), TAG_KEY, field(turn, "tag"))));
    json_t *plan = parse(t, fill(t, J({"topic": $1, "part": $2, "slots": {}}), json_at(turn, "intent"),
                                 json_at(registration, "intent_name")));
    fields_copy(plan, turn, NAMES("said", "lang"));
    EACH_ITEM (slot, slots_of_templates(t, json_at(registration, "samples"))) {
        const char *name = field(slot, "");
        json_t *value =
            json_object_get(json_at(dispatch->data, "slots"), name) ?: json_object_get(dispatch->data, name);
        if (value && has_text(json_at(registration, "required_slots"), name))
            json_object_set(json_at(plan, "slots"), name, value);
        else if (value)
            json_object_set_new(plan, "lacks",
                                json_text(text(t, "%s%s{%s}", field(plan, "lacks"),
                                               json_at(plan, "lacks") ? ", " : "", name)));
    }
    return json_at(plan, "lacks") ? plan : NULL;
}

/* No matcher leaves a slot out on request, so a puppet is the matcher. The handler is the same in each
 * language. */
static json_t *play_bare(Case *t, const json_t *account, const json_t *turns)
{
    json_t *plans = parse(t, "{}"), *played = parse(t, "[]");
    EACH_FRAME (frame, all_frames(t, while_loading(t, account), REGISTER_TEMPLATE " from skills")) {
        const json_t *turn =
            field_size(frame->data, "requires_context") ? NULL : plain_turn_of(t, turns, frame->data);
        json_t *plan = turn && first_time(t, text(t, "bare %s", field(turn, "intent")))
                           ? bare_plan(t, frame->data, turn)
                           : NULL;
        if (plan)
            json_object_set(plans, expand(t, text(t, "$session-bare-%zu", json_object_size(plans))), plan);
    }
    if (!json_object_size(plans))
        return played;
    always_answer(t, "first.match", match_of(t, "$subject:bare", fill(t, PY(
        (lambda plan: {"match_type": plan["topic"], "match_data": plan["slots"]})($1[message.context["session"]["session_id"]])), plans)));
    EACH_MEMBER (id, plan, plans) {
        json_t *turn = play_turn(t, account,
                                 (Request){field(plan, "said"), field(plan, "lang"), parse(t, J(["first"])),
                                           parse(t, fill(t, J({"session_id": $1}), id)), .stops = true});
        fields_copy(turn, plan, NAMES("part", "lacks"));
        json_object_del(turn, "session");
        json_array_append(played, turn);
    }
    return played;
}

/* Only a schedule that is stored can fire again after a crash. */
static json_t *fire_twice(Case *t)
{
    json_t *fires = parse(t, "[]");
    EACH_FRAME (
        request,
        all_frames(t, since_boot(t),
                   "ovos.scheduler.schedule from skills" J({"data": {"ephemeral": {"@not": true}}}))) {
        if (json_array_size(fires) == MOST_SCHEDULES ||
            !first_time(t, text(t, "fire %s", field(request->data, "id"))))
            continue;
        json_t *context = copy(t, request->context), *fire = parse(t, "{}");
        json_object_del(context, TAG_KEY);
        json_object_set(
            context, "scheduler",
            parse(
                t,
                fill(
                    t,
                    J({"id": $1, "due": "2030-01-01T00:00:00+00:00", "fired": "2030-01-01T00:00:00+00:00", "remaining": null}),
                    json_at(request->data, "id"))));
        json_object_set(fire, "id", json_at(request->data, "id"));
        for (bool heard = true; heard && field_size(fire, "heard") < 2;) {
            const Scope *fired = emit(t, as_template(t, field(request->data, "event")),
                                      dump(t, copy(t, json_at(request->data, "data"))), dump(t, context));
            let_stack_react(t);
            heard = count_frames(
                t, fired, text(t, SOUNDS "%s", fill(t, J({"context": {$1: $2}}), TAG_KEY, tag_of(fired))));
            json_array_append_new(list_at(fire, "heard"), json_boolean(heard));
        }
        json_array_append(fires, fire);
    }
    return fires;
}

static const char *play_sequel(Case *t)
{
    const json_t *account = subject_loading(t), *turns = json_at(tour_of_subject(t), "turns");
    golden_turns(t);
    json_t *rounds = parse(t, "[]");

    for (SkillKind kind = FALLBACK_SKILL; kind <= STOPPABLE_SKILL; kind++)
        json_array_append(rounds,
                          subject_is_of(t, kind) ? play_rounds(t, account, kind, turns) : parse(t, "[]"));
    json_t *bare = play_bare(t, account, turns), *fires = fire_twice(t);
    run_python(t, host(t), PY(load("conform_witness").take()));
    return fill(t, J({"rounds": $1, "bare": $2, "fires": $3}), rounds, bare, fires);
}

static const json_t *sequel(Case *t, const char *path)
{
    tour_of_subject(t);
    golden_turns(t);
    subject_is_of(t, FALLBACK_SKILL);
    return json_at(parse(t, once(t, "what the subject does after its tour", play_sequel)), path);
}

const json_t *rounds_if_any(Case *t, SkillKind kind)
{
    loaded_subject(t);
    return subject_is_of(t, kind) ? sequel(t, text(t, "rounds.%d", kind)) : NULL;
}

const json_t *rounds_of(Case *t, SkillKind kind)
{
    static const char *const lacks[] = {[FALLBACK_SKILL] = "it has no fallback handler",
                                        [CONVERSING_SKILL] = "it does not converse",
                                        [QUERY_SKILL] = "it answers no common queries",
                                        [MEDIA_SKILL] = "it does not search for media",
                                        [STOPPABLE_SKILL] = "it has no stop method"};
    const json_t *rounds = rounds_if_any(t, kind);
    if (!rounds)
        absent(t, lacks[kind]);
    return rounds;
}

const json_t *bare_turns(Case *t)
{
    return sequel(t, "bare");
}

const json_t *repeated_fires(Case *t)
{
    return sequel(t, "fires");
}
