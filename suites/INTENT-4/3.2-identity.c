#include "INTENT-4/manifest.h"
#include "INTENT-4/producer.h"
#include "INTENT-4/rejections.h"
#include "support/carrier.h"

/* Neither language is the device's first. */
static void expect_language_of_each_resource(Case *t)
{
    static const char *const kinds[][2] = {
        {"light.voc", REGISTER_KEYWORD J({"data": {"required": [{"samples": ["$own"]}]}})},
        {"play.intent", REGISTER_TEMPLATE J({"data": {"samples": ["$own"]}})},
        {"genre.entity", REGISTER_ENTITY J({"data": {"samples": ["$own"]}})}};
    static const char *const langs[] = {"de-DE", "fr-FR"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (size_t l = 0; l < G_N_ELEMENTS(langs); l++)
            skill_file(t, "$skill", text(t, "locale/%s/%s", langs[l], kinds[i][0]),
                       text(t, "$word_%zu_%zu\n", i, l));
    static const char *const other_roles[] = {"room", "up", "down", "ask"};
    for (size_t i = 0; i < G_N_ELEMENTS(other_roles); i++)
        for (size_t l = 0; l < G_N_ELEMENTS(langs); l++)
            skill_file(t, "$skill", text(t, "locale/%s/%s.voc", langs[l], other_roles[i]),
                       text(t, "$word_role_%zu\n", i));
    Scope *sent = make_producer(t);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (size_t l = 0; l < G_N_ELEMENTS(langs); l++) {
            let(t, "own", expand(t, text(t, "$word_%zu_%zu", i, l)));
            let(t, "spelling", text(t, "(?i)^%s\\z", langs[l]));
            expect_each(t, text(t, "%s of %s", kinds[i][0], langs[l]), sent, kinds[i][1],
                        J({"data": {"skill_id": "$skill", "lang": {"@regex": "$spelling"}}}));
        }
    }
}

static const CaseInfo devices[] = {CASE("main"), CASE("several-languages", .profile = &configured_device)};

SUITE("INTENT-4/3.2/identity-fields", .needs = CORE | SKILLS, CASES(devices))
{
    if (((const CaseInfo *)case_row(t))->profile) {
        expect_language_of_each_resource(t);
        return;
    }
    Scope *sent = make_producer(t);
    let(t, "english", parse(t, J({"@regex": "(?i)^en-US\\z"})));
    expect_each(t, "keyword intent", sent, REGISTER_KEYWORD,
                J({"data": {"skill_id": "$skill", "intent_name": "dim", "lang": "$english"}}));
    expect_each(t, "template intent", sent, REGISTER_TEMPLATE,
                J({"data": {"skill_id": "$skill", "intent_name": "play", "lang": "$english"}}));
    expect_each(t, "entity", sent, REGISTER_ENTITY,
                J({"data": {"skill_id": "$skill", "entity_name": "genre", "lang": "$english"}}));
}

SUITE("INTENT-4/3.2/manifest-folds-language-case", .profile = &with_padatious)
{
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "PT-br", NULL);
    given_entries(t, "go pt-br template default");
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "pt-BR", NULL);
    expect_entries(t, "another spelling replaces it", "go pt-br template default");
    expect_filtered(t, "another spelling finds it", J({"skill_id": "$skill", "lang": "Pt-Br"}),
                    "go pt-br template default");
    announce(t, DISABLE_INTENT, "$skill:go", J({"lang": "pT-bR"}), NULL);
    expect_entries(t, "another spelling disables it", "go pt-br template default off");
    announce(t, DEREGISTER_INTENT, "$skill:go", J({"lang": "pt-br"}), NULL);
    expect_entries(t, "another spelling removes it", "");
}

SUITE("INTENT-4/3.2/matcher-folds-language-case", .alone = true, .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill:go", "$word $word2", J({"lang": "EN-us"}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "another spelling matches", "$word $word2", "$skill:go", NULL);
    announce(t, DEREGISTER_INTENT, "$skill:go", J({"lang": "en-us"}), NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "another spelling removes it", "$word $word2", "$skill:go", NULL);
}

/* No policy against it is configured. The source has an intent of the same name, which is not the target. */
SUITE("INTENT-4/3.2/cross-skill-control", .profile = &with_german)
{
    register_any(t, REGISTER_KEYWORD, "$skill2:go", "en-US", NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    given_entries(t, "go en-us keyword default");
    announce_from(t, "$skill2", DISABLE_INTENT, "$skill:go", NULL);
    expect_entries(t, "the target is disabled", "go en-us keyword default off");
    expect_filtered(t, "the source is not", J({"skill_id": "$skill2"}), "go en-us keyword default");
    announce_from(t, "$skill2", ENABLE_INTENT, "$skill:go", NULL);
    expect_entries(t, "the target is enabled again", "go en-us keyword default");
}

static const Profile with_debug_log = {
    .name = "debug-log",
    .boot_seconds = 3,
    .needs = CORE,
    .loads = "ovos-padatious-pipeline-plugin",
    .setup.config = J({"log_level": "DEBUG"}),
};

static const Matcher consumers[] = {
    {CASE("orchestrator"), .module = "ovos_core"},
    PADACIOSO_MATCHER,
    PADATIOUS_MATCHER_ON(&with_debug_log),
    ADAPT_MATCHER,
};

SUITE("INTENT-4/3.2/cross-skill-control-logged", .profile = &with_debug_log, .alone = true, CASES(consumers))
{
    if (matcher(t)->topic)
        needs_spec_registrations(t);
    const char *method = matcher(t)->topic ?: REGISTER_KEYWORD;
    given(t, "core logs at DEBUG", since_boot(t), "log core" J({"data": {"level": "DEBUG"}}));
    const char *const messages[][3] = {
        {method, "$skill:go", phrase_fields(t, method, "$skill:go", "$word $word2")},
        {DISABLE_INTENT, "$skill:go", NULL},
        {ENABLE_INTENT, "$skill:go", NULL},
        {DEREGISTER_INTENT, "$skill:go", NULL},
        {DEREGISTER_SKILL, "$skill", NULL}};
    Scope *log = watch(t);
    /* Each has a source of its own, which tells the lines apart. */
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++)
        announce_from(t, text(t, "$peer_%zu", i), messages[i][0], messages[i][1], messages[i][2]);
    let_stack_finish(t);
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        const char *both = fill(t, J({"@all": [{"@regex": "$skill(?!\\w)"}, {"@contains": $1}]}),
                                expand(t, text(t, "$peer_%zu", i)));
        bool logged = count_frames(t, log, logged_by(t, matcher(t)->module, "DEBUG", both));
        expect_text(t, text(t, "%s: both ids are logged", messages[i][0]), logged ? "logged" : "missing",
                    "logged");
    }
}

/* Each method's suppression names a word that the other method's utterance holds. */
SUITE("INTENT-4/3.2/both-methods-one-topic", .needs = CORE, CASES(all_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word $word2"], "blacklist": ["$word3"]}));
    register_keyword(t, "$skill:go",
                     J({"required": [{"name": "a", "samples": ["$word3"]}], "optional": [], "one_of": [],
                        "excluded": [{"name": "b", "samples": ["$word2"]}]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "its own method dispatches the intent",
                    matcher_takes_templates(t) ? "$word $word2" : "$word3", "$skill:go", NULL);
}

SUITE("INTENT-4/3.2/reserved-names-not-listed", .needs = CORE)
{
    Scope *log = watch(t);
    for (const char *const *name = reserved_intent_names; *name; name++) {
        register_any(t, REGISTER_KEYWORD, text(t, "$skill:%s", *name), "en-US", NULL);
        register_any(t, REGISTER_TEMPLATE, text(t, "$skill:%s", *name), "en-US", NULL);
    }
    register_any(t, REGISTER_TEMPLATE, "$skill:stop_music", "en-US", NULL);
    expect_entries(t, "only a name that is not reserved is listed", "stop_music en-us template default");
    let_stack_finish(t);
    for (const char *const *name = reserved_intent_names; *name; name++) {
        const char *warning = logged_by(t, "ovos_core", "WARNING", fill(t, J({"@contains": $1}), *name));
        expect_value(t, text(t, "%s: each is logged", *name), count_frames(t, log, warning),
                     J({"@not": {"@between": [0, 1]}}));
    }
}
