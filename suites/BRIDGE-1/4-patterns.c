#include "support/satellites.h"

#define POLICY J({"blacklisted_skills": {"@all": [{"@has": "denied-at-gate"}, {"@has": "denied"}]}, \
                  "blacklisted_intents": {"@all": [{"@has": "denied-at-gate:go"}, {"@has": "other:go"}]}})

static void expect_policy_whatever_the_session(Case *t)
{
    static const struct {
        const char *name, *context;
    } attempts[] = {
        {"a bare session", NULL},
        {"no session", NO_SESSION},
        {"empty denylists", J({"session": {"blacklisted_skills": [], "blacklisted_intents": []}})},
        {"null denylists", J({"session": {"blacklisted_skills": null, "blacklisted_intents": null}})},
        {"other denylists", J({"session": {"blacklisted_skills": ["a"], "blacklisted_intents": ["a:b"]}})},
        {"another session", J({"session": {"session_id": "$session2"}})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++)
        expect_session(t, text(t, "a message with %s has the policy", attempts[i].name),
                       note_from(t, "porch", attempts[i].context), POLICY);

    /* SESSION-1 has the hub take such a field for omitted. To stop the message would do as well. */
    Scope *sent = send_up(t, "porch", NOTE, NULL, J({"session": {"blacklisted_skills": "denied-at-gate",
                                                     "blacklisted_intents": "denied-at-gate:go other:go"}}));
    given_reachable(t, "porch");
    const Frame *note =
        first_frame(t, sent, NOTE " from hivemind" J({"context": {"conform_mark": "$id_mark"}}));
    expect_text(t, "a message with denylists that are text has the policy",
                note->missing || matches(t, session_in(note), POLICY) ? NULL : "it passes without", NULL);
}

SUITE("BRIDGE-1/4.1/policy-on-every-message", .profile = &bridged, CASES(ways_in), .provokes = true)
{
    const WayIn *way = case_row(t);
    if (way == ways_in)
        expect_policy_whatever_the_session(t);
    expect_session(t, "an utterance has the policy", utterance_from(t, "porch", way, NULL), POLICY);
    expect_session(t, "another participant's has not", utterance_from(t, "kitchen", way, NULL),
                   J({"blacklisted_skills": {"@not": {"@has": "denied-at-gate"}}}));
    expect_session(t, "the next one has it again",
                   utterance_from(t, "porch", way, J({"session": {"blacklisted_skills": []}})), POLICY);
}

/* What differs between a governed participant's session and a free one's is the policy's doing. */
SUITE("BRIDGE-1/4.1/policy-keeps-to-its-fields", .profile = &bridged)
{
    const char *context = nested(t, "session", full_session(t));
    const Frame *governed = note_from(t, "porch", context);
    given_match(t, "the policy is applied", governed, nested(t, "context.session", POLICY));
    expect_session(t, "the client's own denials stay", governed,
                   J({"blacklisted_skills": {"@has": "$skill_denied"},
                      "blacklisted_intents": {"@has": "$skill_denied:go"}}));

    json_t *with = copy(t, session_in(governed)),
           *without = copy(t, session_in(note_from(t, "kitchen", context)));
    const char *may_differ[] = {"session_id", "blacklisted_skills", "blacklisted_intents"};
    for (size_t i = 0; i < G_N_ELEMENTS(may_differ); i++) {
        json_object_del(with, may_differ[i]);
        json_object_del(without, may_differ[i]);
    }
    expect_value(t, "nothing else differs", with, fill(t, J({"@exact": $1}), without));
}

SUITE("BRIDGE-1/4.2.3/same-id-kept-apart", .profile = &bridged, CASES(ways_in))
{
    const json_t *taken = json_at(session_in(utterance_from(t, "kitchen", case_row(t), NULL)), "session_id");
    expect_session(t, "their utterances are in two sessions", utterance_from(t, "porch", case_row(t), NULL),
                   fill(t, J({"session_id": {"@all": ["@text", {"@not": $1}]}}), taken));
    if (case_row(t) != ways_in)
        return;
    const char *const rounds[][2] = {
        {"two participants with one id have two on the hub", NULL},
        {"so have two that both call theirs default", J({"session": {"session_id": "default"}})}};
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        const json_t *id = json_at(session_in(note_from(t, "kitchen", rounds[i][1])), "session_id");
        expect_session(t, rounds[i][0], note_from(t, "porch", rounds[i][1]),
                       fill(t, J({"session_id": {"@all": ["@text", {"@not": $1}]}}), id));
    }
}

static void deregister_satellite_skill(Case *t, G_GNUC_UNUSED void *data)
{
    emit(t, "ovos.skill.deregister", J({"skill_id": "$skill"}),
         J({"skill_id": "$skill", "session": {"session_id": "$mapped"}}));
}

/* Names the hub's id of the session $mapped. */
static void register_satellite_skill(Case *t)
{
    Scope *sent =
        send_up(t, "kitchen", "ovos.intent.register.template",
                J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US", "samples": ["$word"]}),
                merged(t, GREETING_SESSION, J({"skill_id": "$skill"})));
    const Frame *relayed =
        given(t, "the registration is relayed", sent, "ovos.intent.register.template from hivemind");
    let(t, "mapped", json_at(session_in(relayed), "session_id"));
    defer(t, deregister_satellite_skill, NULL);
    let_stack_react(t); /* core has yet to take it */
}

SUITE("BRIDGE-1/4.3/deregistration-uses-hub-side-id", .profile = &bridged, .alone = true)
{
    register_satellite_skill(t);
    Scope *parting = disconnect_satellite(t, "kitchen");
    let_stack_finish(t);
    if (first_frame(t, parting, "ovos.skill.deregister from hivemind")->missing)
        absent(t, "the bridge keeps a departed satellite's skills, so there is no deregistration to judge");
    expect_each(
        t, "it is scoped by the hub's id, in the context", parting, "ovos.skill.deregister from hivemind",
        J({"data": {"@exact": {"skill_id": "$skill"}}, "context": {"session": {"session_id": "$mapped"}}}));
}

static const Frame *list_satellites_intents(Case *t)
{
    const json_t *id = json_at(session_in(note_from(t, "kitchen", GREETING_SESSION)), "session_id");
    Scope *query =
        emit(t, "ovos.intent.list", fill(t, J({"skill_id": "$skill", "session_id": $1}), id), NULL);
    return given(t, "core lists intents", query, "ovos.intent.list.response");
}

SUITE("BRIDGE-1/4.3/registrations-survive-reconnect", .profile = &bridged, .alone = true)
{
    const char *listed = J({"data": {"intents": {"@has": {"skill_id": "$skill", "intent_name": "go"}}}});
    register_satellite_skill(t);
    given_match(t, "the intent is in the satellite's pool", list_satellites_intents(t), listed);
    disconnect_satellite(t, "kitchen");
    reconnect_satellite(t, "kitchen");
    expect_match(t, "it still is after a reconnect", list_satellites_intents(t), listed);
}

SUITE("BRIDGE-1/4.3/own-emissions-on-default-session", .profile = &bridged, .alone = true)
{
    disconnect_satellite(t, "kitchen");
    Scope *arrival = watch(t);
    reconnect_satellite(t, "kitchen");
    const char *own = "* from hivemind" J({"type": {"@not": "conform.note"}});
    if (first_frame(t, arrival, own)->missing)
        absent(t, "the bridge says nothing of its own when a participant arrives");
    const json_t *id = json_at(session_in(note_from(t, "kitchen", GREETING_SESSION)), "session_id");
    expect_each_session(
        t, "each is on the default session, or the participant's", arrival, own,
        fill(t, J({"@either": ["@absent", {"session_id": {"@either": ["@absent", "default", $1]}}]}), id));
}
