#include "support/carrier.h"
#include "support/fallback.h"

#define AS_SKILL J({"skill_id": "$skill"})

/* $skill_spare keeps the pool from being empty, and wins unless $skill is in it. */
static void register_spare(Case *t, const char *context)
{
    register_fallback(t, "$skill_spare", MEDIUM_PRIORITY + 10, NULL, context);
}

static Turn *both_claim(Case *t, const char *session)
{
    return run_poll(t, &fallback_poll, session, "+$skill / +$skill_spare");
}

static void given_skill_wins(Case *t)
{
    register_spare(t, NULL);
    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, NULL);
    given_winner(t, "the registered skill wins", both_claim(t, NULL), "$skill:fallback");
}

SUITE("FALLBACK-1/3.1/registry-topics", .needs = CORE)
{
    given_skill_wins(t);
    emit(t, FALLBACK_DEREGISTER, AS_SKILL, AS_SKILL);
    expect_winner(t, "ovos.fallback.deregister is heard", both_claim(t, NULL), "$skill_spare:fallback");

    deregister_fallback(t, "$skill", NULL, NULL);
    emit(t, FALLBACK_REGISTER, fill(t, J({"skill_id": "$skill", "priority": $1}), MEDIUM_PRIORITY), AS_SKILL);
    expect_winner(t, "ovos.fallback.register is heard", both_claim(t, NULL), "$skill:fallback");

    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, NULL);
    deregister_fallback(t, "$skill", NULL, NULL);
    expect_winner(t, "a deregistration is heard in some form", both_claim(t, NULL), "$skill_spare:fallback");
}

SUITE("FALLBACK-1/3.1/re-registration-replaces", .needs = CORE)
{
    given_skill_wins(t);
    register_fallback(t, "$skill", MEDIUM_PRIORITY + 20, NULL, NULL);
    expect_winner(t, "the earlier, better priority is gone", both_claim(t, NULL), "$skill_spare:fallback");
    expect_winner(t, "the skill is still in the pool",
                  run_poll(t, &fallback_poll, NULL, "+$skill -$skill_spare"), "$skill:fallback");
    register_fallback(t, "$skill", MEDIUM_PRIORITY + 5, NULL, NULL);
    expect_winner(t, "a better priority replaces a worse one too", both_claim(t, NULL), "$skill:fallback");
    deregister_fallback(t, "$skill", NULL, NULL);
    expect_winner(t, "no earlier entry is left behind it", both_claim(t, NULL), "$skill_spare:fallback");
}

static const struct source {
    CaseInfo info;
    const char *context;
} sources[] = {
    {CASE("another-skill"), J({"skill_id": "$skill_source"})},
    {CASE("no-source"), J({"skill_id": "@absent"})},
};

SUITE("FALLBACK-1/3.1/payload-names-the-target", .needs = CORE, CASES(sources))
{
    const struct source *source = case_row(t);
    register_spare(t, NULL);
    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, source->context);
    expect_winner(t, "the target is indexed", both_claim(t, NULL), "$skill:fallback");
    expect_winner(t, "the source is not",
                  run_poll(t, &fallback_poll, NULL, "+$skill_source -$skill / +$skill_spare"),
                  "$skill_spare:fallback");
}

SUITE("FALLBACK-1/3.1/other-source-logged", .profile = &with_tuned_polls)
{
    register_spare(t, NULL);
    given(t, "core logs at DEBUG", since_boot(t), "log core" J({"data": {"level": "DEBUG"}}));
    Scope *all = watch(t);
    register_fallback(t, "$skill_target", MEDIUM_PRIORITY, NULL, J({"skill_id": "$skill_source"}));
    expect(t, "a line names the source and the target", all,
           "log core" J({"data": {"level": "DEBUG", "line": {"@all": [{"@contains": "$skill_source"},
                                                                     {"@contains": "$skill_target"}]}}}));
}

SUITE("FALLBACK-1/3.2/deregistration-removes-one", .needs = CORE)
{
    given_skill_wins(t);
    deregister_fallback(t, "$skill_unknown", NULL, NULL);
    deregister_fallback(t, "$skill.more", NULL, NULL);
    expect_winner(t, "an unknown id changes nothing", both_claim(t, NULL), "$skill:fallback");
    deregister_fallback(t, "$skill", NULL, NULL);
    expect_winner(t, "the skill is gone, and the other stays", both_claim(t, NULL), "$skill_spare:fallback");
}

static void deregister_default_entry(Case *t)
{
    register_spare(t, NULL);
    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, IN_DEFAULT_SESSION);
    given_winner(t, "the registered skill wins", both_claim(t, NULL), "$skill:fallback");
    deregister_fallback(t, "$skill", J({"session_id": "default"}), IN_OTHER_SESSION);
    expect_winner(t, "not from a named session", both_claim(t, NULL), "$skill:fallback");
    deregister_fallback(t, "$skill", NULL, IN_DEFAULT_SESSION);
    expect_winner(t, "from the default session", both_claim(t, NULL), "$skill_spare:fallback");
}

static const struct entry {
    CaseInfo info;
    bool is_default;
} entries[] = {{CASE("main"), false}, {CASE("default-entry", .alone = true), true}};

SUITE("FALLBACK-1/3.2/deregistration-is-scoped", .needs = CORE, CASES(entries))
{
    const struct entry *entry = case_row(t);
    if (entry->is_default) {
        deregister_default_entry(t);
        return;
    }
    given_skill_wins(t);
    /* So that the other session has an entry of its own to lose. */
    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, IN_OTHER_SESSION);
    deregister_fallback(t, "$skill", J({"session_id": "$session"}), IN_OTHER_SESSION);
    expect_winner(t, "not from another session, though the payload names this one", both_claim(t, NULL),
                  "$skill:fallback");
    deregister_fallback(t, "$skill", NULL, IN_DEFAULT_SESSION);
    expect_winner(t, "not from the default session", both_claim(t, NULL), "$skill:fallback");
    deregister_fallback(t, "$skill", J({"session_id": "$session_other"}), NULL);
    expect_winner(t, "from this session, though the payload names another", both_claim(t, NULL),
                  "$skill_spare:fallback");
}

/* A deployment's policy may refuse it, but the stack under test is given none. */
SUITE("FALLBACK-1/3.2/payload-names-the-target", .needs = CORE, CASES(sources))
{
    const struct source *source = case_row(t);
    given_skill_wins(t);
    register_fallback(t, "$skill_source", MEDIUM_PRIORITY + 5, NULL, NULL);
    deregister_fallback(t, "$skill", NULL, source->context);
    expect_winner(t, "the target is gone, and the source stays",
                  run_poll(t, &fallback_poll, NULL, "+$skill +$skill_spare / +$skill_source"),
                  "$skill_source:fallback");
}

static const struct scope {
    CaseInfo info;
    const char *data, *context, *winner_elsewhere;
} scopes[] = {
    {CASE("named"), NULL, NULL, "$skill_spare:fallback"},
    {CASE("payload-names-another"), J({"session_id": "$session_other"}), NULL, "$skill_spare:fallback"},
    {CASE("default", .alone = true), NULL, IN_DEFAULT_SESSION, "$skill:fallback"},
};

SUITE("FALLBACK-1/3.4/registration-is-scoped", .needs = CORE, CASES(scopes))
{
    const struct scope *scope = case_row(t);
    register_spare(t, NULL);
    register_spare(t, IN_OTHER_SESSION);
    register_fallback(t, "$skill", MEDIUM_PRIORITY, scope->data, scope->context);
    expect_winner(t, "in this session", both_claim(t, NULL), "$skill:fallback");
    expect_winner(t, "in another", both_claim(t, J({"session_id": "$session_other"})),
                  scope->winner_elsewhere);
    if (!scope->info.alone)
        return;

    register_fallback(t, "$skill", MEDIUM_PRIORITY + 20, NULL, J({"session": {"session_id": "default"}}));
    expect_winner(t, "default and named entries are ranked as one pool", both_claim(t, NULL),
                  "$skill_spare:fallback");
    use_fresh_default_session(t);
    expect_winner(t, "the default session has only its own", both_claim(t, J({"session_id": "default"})),
                  "$skill:fallback");
}
