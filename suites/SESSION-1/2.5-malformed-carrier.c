/* A bus may filter these frames, which would hide what a consumer does. So consumers get them past the bus.
 */
#include "support/producers.h"

#define REJECTED "ovos.session.rejected"

/* The first four are what a test for truth takes for an absent session. They lead, since an older client
 * leaves the bus at any of the others and so misses what follows. The last is a session encoded twice. */
static const char *const carriers[] = {
    J(""), "0", "[]", "false", J("kitchen"), "7", J(["kitchen"]), "true", J("{\"session_id\": \"kitchen\"}"),
};

static const ServiceRequest to_core = {CORE, "core", ENTRY, J({"utterances": ["$word"], "lang": "en-US"}),
                                       "call third.match"};
static const ServiceRequest to_skill = {SKILLS, "skills", "$skill:go", J({"lang": "en-US"}),
                                        "call $skill.go"};

static const struct consumer {
    CaseInfo info;
    const ServiceRequest *request;
} consumers[] = {
    {CASE("core", .needs = CORE), &to_core},
    {CASE("skill", .needs = CORE | SKILLS), &to_skill},
    SERVICE_CASES(NULL),
};

static const ServiceRequest *request_of_case(Case *t)
{
    const struct consumer *consumer = case_row(t);
    return consumer->request ?: service_request(t);
}

/* What shows that the request was served. A service may also answer unasked, with no tag. */
static const char *served(Case *t, const ServiceRequest *request)
{
    return text(t, "%s %s", request->answer, J({"context": {"conform_tag": "@any"}}));
}

/* An older client leaves the bus a moment after the frame, which must not fall into the next case. */
static void await_return(Case *t, G_GNUC_UNUSED void *data)
{
    let_stack_react(t);
}

static Scope *hand_over(Case *t, const ServiceRequest *request, const char *carrier)
{
    const char *topic = request == &to_core ? entry_topic(t) : expand(t, request->topic);
    const char *frame = J({"type": $1, "data": $2, "context": {"session": $3, "conform_tag": "$tag"}});
    return emit_past_bus(t, request->service,
                         fill(t, frame, topic, parse(t, request->data), parse(t, carrier)));
}

/* Gives a scope that holds all that follows the malformed carriers, and nothing of the control. */
static Scope *hand_over_each(Case *t, const ServiceRequest *request)
{
    if (request == &to_skill)
        make_go_skill(t);
    Scope *control = hand_over(t, request, J({"session_id": "$session"}));
    given(t, "a well-formed carrier is served", control, served(t, request));
    if (request->service & (CORE | SKILLS))
        await_frame(t, control, END_MARKER "|mycroft.skill.handler.complete");
    let_stack_react(t); /* for the rest of the control's frames */
    defer(t, await_return, NULL);
    back_to_back(t, true); /* a wait would let a client that has left the bus come back */
    Scope *all = watch(t);
    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++)
        hand_over(t, request, carriers[i]);
    return all;
}

SUITE("SESSION-1/2.5/consumer-drops", .alone = true, CASES(consumers))
{
    const ServiceRequest *request = request_of_case(t);
    Scope *all = hand_over_each(t, request);
    expect_none(t, "no handler runs", all, served(t, request));
    expect_none(
        t, "no lifecycle starts", all,
        text(t, MATCHED "|ovos.intent.handler.*|mycroft.skill.handler.*|%s", in_any_dialect(t, UNMATCHED)));
    expect_none(t, "no end marker", all, END_MARKER);
}

/* The next message goes down the same connection, so its being served shows that this is still open. */
SUITE("SESSION-1/2.5/consumer-survives", .alone = true, CASES(consumers))
{
    const ServiceRequest *request = request_of_case(t);
    Scope *all = hand_over_each(t, request);
    expect(t, "the next message is served", hand_over(t, request, J({"session_id": "$session"})),
           served(t, request));
    let_stack_react(t); /* a client may leave after it has answered */
    expect_none_yet(t, "the connection stays open", all, text(t, "link closed from %s", request->name));
}

SUITE("SESSION-1/2.5/no-default-substituted", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    const Frame *before =
        default_turn(t, J({"intent_context": {"$id": {"value": "a", "turns_remaining": 50}}}));
    given_match(
        t, "the store holds an entry that ages", before,
        J({"context": {"session": {"intent_context": {"$id": {"turns_remaining": {"@between": [49, 50]}}}}}}));
    Scope *all = hand_over_each(t, &to_core);
    let_stack_finish(t);
    close_scope(t, all);
    expect_none(t, "no plugin is asked", all, "call *.match");
    expect_none(t, "nothing is said on the default session", all,
                "* from core" J({"type": {"@not": "ovos.session.rejected"},
                                 "context": {"conform_tag": "@any", "session": "@object"}}));

    const char *count = expand(t, "intent_context.$id.turns_remaining");
    double spent = json_number_value(json_at(session_in(before), count)) -
                   json_number_value(json_at(session_in(unmatched_turn(t, NO_SESSION)), count));
    expect_value(t, "the default session has aged by its own turn only", spent, J({"@between": [0, 1]}));
}

SUITE("SESSION-1/2.5/drop-logged", .alone = true, CASES(consumers))
{
    const ServiceRequest *request = request_of_case(t);
    Scope *all = hand_over_each(t, request);
    const char *complaint =
        J({"data": {"line": {"@regex": "(?i)(malformed|invalid).*session|session.*(malformed|object)"}}});
    expect(t, "the log tells of the session", all, text(t, "log %s %s", request->name, complaint));
}

/* A bus that passes them all on is a plain transport, as SESSION-2 section 6.1 has it, and no relay. */
SUITE("SESSION-1/2.5/relay-drops", .needs = CORE, .alone = true)
{
    defer(t, await_return, NULL);
    back_to_back(t, true); /* as in hand_over_each */
    Scope *all = watch(t), *sent[G_N_ELEMENTS(carriers)];
    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++)
        sent[i] = emit(t, "conform.$nonce", NULL,
                       fill(t, J({"session": $1, "utterance_id": "$id-$2"}), parse(t, carriers[i]), i));
    given(t, "a null session is passed on", emit(t, "conform.$nonce", NULL, J({"session": null})),
          "echo conform.$nonce");
    if (count_frames(t, all, "echo conform.$nonce") > G_N_ELEMENTS(carriers))
        absent(t, "the bus does not look at sessions, so the stack has no relay");

    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++) {
        expect_none(t, text(t, "%s is not passed on", carriers[i]), sent[i], "echo conform.$nonce");
        expect_one(t, text(t, "%s is rejected once", carriers[i]), all,
                   text(t, REJECTED " %s", fill(t, J({"context": {"utterance_id": "$id-$1"}}), i)));
    }
}

SUITE("SESSION-1/2.5/rejection-shape", .needs = CORE, .alone = true)
{
    defer(t, await_return, NULL);
    Scope *all = watch(t);
    emit(t, "conform.$nonce", NULL, J({"session": "kitchen", "utterance_id": "$id"}));
    const Frame *first = await_frame(t, all, REJECTED);
    if (first->missing) {
        given(t, "a null session is passed on", emit(t, "conform.$nonce", NULL, J({"session": null})),
              "echo conform.$nonce");
        absent(t, "the stack does not announce rejections, which is its choice");
    }
    expect_match(t, "it names the topic and the utterance, and has no session", first,
                 J({"data": {"msg_type": "conform.$nonce", "reason": "malformed_carrier"},
                    "context": {"utterance_id": "$id", "session": "@absent"}}));

    emit(t, "conform.other", NULL, J({"session": 7}));
    expect_match(t, "it invents no utterance_id",
                 await_frame(t, all, REJECTED J({"data": {"msg_type": "conform.other"}})),
                 J({"context": {"@either": ["@absent", {"utterance_id": "@absent", "session": "@absent"}]}}));
}
