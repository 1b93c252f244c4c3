#include "support/fallback.h"

#include <string.h>

typedef struct {
    const char *topic, *data, *context;
} Withdrawal;

static void withdraw(Case *t, void *data)
{
    const Withdrawal *withdrawal = data;
    emit(t, withdrawal->topic, withdrawal->data, withdrawal->context);
    let_stack_react(t); /* or it may still be in the pool of the next case */
}

static const char *in_dialect(Case *t, const char *topic, bool legacy)
{
    if (legacy)
        via_legacy(t);
    return legacy ? legacy_topic(t, topic) : topic;
}

static void send_registration(Case *t, bool legacy, const char *skill, int priority, const char *data,
                              const char *context)
{
    const char *identity = fill(t, J({"skill_id": $1}), expand(t, skill));
    Withdrawal *withdrawal = allocate(t, sizeof *withdrawal);
    *withdrawal =
        (Withdrawal){in_dialect(t, FALLBACK_DEREGISTER, legacy), identity, merged(t, context, identity)};
    defer(t, withdraw, withdrawal);
    const char *payload = merged(t, identity, fill(t, J({"priority": $1}), priority));
    emit(t, in_dialect(t, FALLBACK_REGISTER, legacy), merged(t, payload, data), merged(t, identity, context));
}

static const char *find_dialect(Case *t)
{
    send_registration(t, false, "$skill", MEDIUM_PRIORITY, NULL, NULL);
    Turn *turn = say_to(t, &fallback_poll, NULL);
    await_frame(t, turn, text(t, "%s|" END_MARKER, any_ping(t, &fallback_poll)));
    return first_frame(t, turn, any_ping(t, &fallback_poll))->missing ? "legacy" : "spec";
}

static bool takes_only_legacy(Case *t)
{
    return g_str_equal(once(t, "which topics take fallback registrations", find_dialect), "legacy");
}

void register_fallback(Case *t, const char *skill, int priority, const char *data, const char *context)
{
    send_registration(t, takes_only_legacy(t), skill, priority, data, context);
}

void deregister_fallback(Case *t, const char *skill, const char *data, const char *context)
{
    const char *identity = fill(t, J({"skill_id": $1}), expand(t, skill));
    emit(t, in_dialect(t, FALLBACK_DEREGISTER, takes_only_legacy(t)), merged(t, identity, data),
         merged(t, identity, context));
}

static const char *enlist(Case *t, const char *skills)
{
    int priority = MEDIUM_PRIORITY;
    back_to_back(t, true); /* the priorities differ, so their order is no matter */
    for (const char *skill = skills; *skill; skill += strspn(skill, " ")) {
        int length = (int)strcspn(skill, " ");
        register_fallback(t, text(t, "%.*s", length, skill), priority++, NULL, NULL);
        skill += length;
    }
    back_to_back(t, false);
    return NULL;
}

const PollProtocol fallback_poll = {
    .stage = FALLBACK_PLUGIN "-medium",
    .intent = "fallback",
    .payload = J({"utterances": ["$word", "$word2"], "lang": "en-GB"}),
    .spec = {"ovos.fallback.ping", "ovos.fallback.pong", "can_handle"},
    .legacy = {"ovos.skills.fallback.ping", "ovos.skills.fallback.pong", "can_handle"},
    .enlist = enlist,
};
