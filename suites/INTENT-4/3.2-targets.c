/* The payload names the skill that a message acts on, and the context only who sent it. */
#include "INTENT-4/hints.h"
#include "INTENT-4/manifest.h"
#include "INTENT-4/producer.h"
#include "support/carrier.h"

#define NO_TARGET J({"skill_id": "@absent"})

static const struct {
    const char *name, *source;
    const char *unloader; /* a source apart, so that a fault of one topic does not hide another's */
} senders[] = {{"another skill", "$skill2", "$skill_unloader"}, {"no skill", NULL, NULL}};

static const char *from(Case *t, size_t sender, const char *what)
{
    return text(t, "from %s: %s", senders[sender].name, what);
}

/* The source has intents of the same names. */
SUITE("INTENT-4/3.2/manifest-acts-on-payload-id", .profile = &with_padatious)
{
    const char *both = "go en-us keyword default, go en-us template default",
               *of_source = J({"skill_id": "$skill2"});
    const char *both_off = "go en-us keyword default off, go en-us template default off";
    const char *methods[] = {REGISTER_KEYWORD, REGISTER_TEMPLATE};
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        const char *source = senders[i].source;
        for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
            register_any(t, methods[m], "$skill2:go", "en-US", NULL);
            announce_from(t, source, methods[m], "$skill:go",
                          phrase_fields(t, methods[m], "$skill:go", "$word $word2"));
        }
        expect_entries(t, from(t, i, "the target gains both entries"), both);
        announce_from(t, source, DISABLE_INTENT, "$skill:go", NULL);
        expect_entries(t, from(t, i, "they are disabled"), both_off);
        announce_from(t, source, ENABLE_INTENT, "$skill:go", NULL);
        expect_entries(t, from(t, i, "they are enabled"), both);
        announce_from(t, source, DEREGISTER_INTENT, "$skill:go", NULL);
        expect_entries(t, from(t, i, "they are removed"), "");
        register_any(t, REGISTER_KEYWORD, "$skill:other", "en-US", NULL);
        given_entries(t, "other en-us keyword default");
        announce_from(t, source, DEREGISTER_SKILL, "$skill", NULL);
        expect_entries(t, from(t, i, "the target is removed whole"), "");
        expect_filtered(t, from(t, i, "the source keeps its own"), of_source, both);
    }

    /* With no skill in the payload there is no target, and the context's is no substitute. */
    static const char *const aimless[][2] = {{DEREGISTER_INTENT, "$skill3:go"},
                                             {DEREGISTER_SKILL, "$skill3"},
                                             {REGISTER_KEYWORD, "$skill3:new"},
                                             {REGISTER_TEMPLATE, "$skill3:new"},
                                             {DISABLE_INTENT, "$skill3:go"}};
    for (size_t i = 0; i < G_N_ELEMENTS(aimless); i++) {
        const char *topic = aimless[i][0];
        register_any(t, REGISTER_KEYWORD, "$skill3:go", "en-US", NULL);
        announce(t, topic, aimless[i][1], NO_TARGET, NULL);
        expect_filtered(t, text(t, "%s with no target leaves the source alone", topic),
                        J({"skill_id": "$skill3"}), "go en-us keyword default");
    }
}

static const char *target(Case *t, size_t sender, const char *name)
{
    return text(t, "$skill_%s_%zu:go", name, sender);
}

static const char *words_of(Case *t, size_t sender, const char *name)
{
    return text(t, "$word_%s_%zu $word_%s_too_%zu", name, sender, name, sender);
}

static void expect_state(Case *t, size_t sender, const char *name, const char *label, const char *session,
                         bool matching)
{
    bool reported = engine_reports_in(t, words_of(t, sender, name), target(t, sender, name), session);
    expect_text(t, from(t, sender, label), reported ? "a match" : NULL, matching ? "a match" : NULL);
}

/* Each message has a target of its own, so that one wait serves them all. */
SUITE("INTENT-4/3.2/matcher-acts-on-payload-id", .profile = &with_german, .alone = true, CASES(all_matchers))
{
    needs_spec_registrations(t);
    use_fresh_default_session(t);
    const char *topic = matcher(t)->topic, *names[] = {"dropped", "unloaded", "paused"};
    /* An engine may keep a disable in the stored session's blacklist, which LOCAL_SESSION would replace. */
    const char *local = matcher_takes_templates(t) ? LOCAL_SESSION : J({"session_id": "default"});
    register_phrase(t, "$skill2:go", "$word $word2", NULL);
    register_phrase(t, "$skill3:go", "$word3 $word4", NULL);
    register_phrase(t, "$skill_unloader:go", "$word_a $word_b", NULL);
    register_phrase(t, "$skill_aimless:go", "$word_c $word_d", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
            register_phrase(t, target(t, i, names[n]), words_of(t, i, names[n]), NULL);
        announce_from(t, senders[i].source, topic, target(t, i, "new"),
                      phrase_fields(t, topic, "$skill:go", words_of(t, i, "new")));
    }
    announce(t, topic, "$skill3:aimless",
             merged(t, phrase_fields(t, topic, "$skill3:aimless", "$word5 $word6"), NO_TARGET), NULL);
    let_matcher_catch_up(t);
    given_matchable(t, "$word $word2", "$skill2:go", NULL);
    expect_no_report(t, "a registration with no target is not the source's", "$word5 $word6",
                     "$skill3:aimless", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        expect_state(t, i, "new", "the target gains the intent", NULL, true);
        announce_from(t, senders[i].source, DEREGISTER_INTENT, target(t, i, "dropped"), NULL);
        announce_from(t, senders[i].unloader, DEREGISTER_SKILL, text(t, "$skill_unloaded_%zu", i), NULL);
        announce_from(t, senders[i].source, DISABLE_INTENT, target(t, i, "paused"), NULL);
    }
    announce(t, DEREGISTER_INTENT, "$skill3:go", NO_TARGET, NULL);
    announce(t, DEREGISTER_SKILL, "$skill_aimless", NO_TARGET, NULL);
    announce(t, DISABLE_INTENT, "$skill3:go", NO_TARGET, NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the source keeps its own intent", "$word $word2", "$skill2:go", local);
    expect_dispatch(t, "so does one that names no target", "$word3 $word4", "$skill3:go", local);
    expect_dispatch(t, "so does one that unloads another", "$word_a $word_b", "$skill_unloader:go", NULL);
    expect_dispatch(t, "and one that unloads no target", "$word_c $word_d", "$skill_aimless:go", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        expect_state(t, i, "dropped", "its intent is removed", NULL, false);
        expect_state(t, i, "unloaded", "it is removed whole", NULL, false);
        expect_state(t, i, "paused", "its intent is disabled", local, false);
        announce_from(t, senders[i].source, ENABLE_INTENT, target(t, i, "paused"), NULL);
    }
    let_matcher_catch_up(t);
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++)
        expect_state(t, i, "paused", "its intent is enabled", local, true);
}

SUITE("INTENT-4/3.2/entity-follows-payload-id", .needs = CORE, CASES(template_matchers))
{
    needs_spec_registrations(t);
    Heads heads = register_deciding_hint(t);
    announce_from(t, "$skill", DEREGISTER_ENTITY, "$skill2:head", NULL);
    announce(t, DEREGISTER_ENTITY, "$skill:head", NO_TARGET, NULL);
    expect_text(t, "the source keeps its own entity", hint_state(t, heads.hint), DECIDES);
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        announce_from(t, senders[i].source, DEREGISTER_ENTITY, "$skill:head", NULL);
        expect_text(t, from(t, i, "the target loses the entity"), hint_state(t, heads.hint), LOST);
        announce_from(t, senders[i].source, REGISTER_ENTITY, "$skill:head",
                      fill(t, J({"samples": [$1]}), heads.hint));
        expect_text(t, from(t, i, "the target gains the entity"), hint_state(t, heads.hint), DECIDES);
    }
}

#define SECTIONS_5_TO_8                                                                              \
    "ovos.intent.register.*|ovos.entity.*|" DEREGISTER_INTENT "|" DEREGISTER_SKILL "|" ENABLE_INTENT \
    "|" DISABLE_INTENT " from skills"

SUITE("INTENT-4/3.2/skill-names-itself", .needs = CORE | SKILLS)
{
    const char *own = J({"data": {"skill_id": "$skill"}});
    Scope *loading = make_producer(t);
    close_scope(t, loading);
    expect_each(t, "while loading", loading, SECTIONS_5_TO_8, own);
    expect_each(t, "while it handles another skill's message", act_on_foreign_message(t, REDECLARING),
                SECTIONS_5_TO_8, own);
}
