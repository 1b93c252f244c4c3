#include "INTENT-4/hints.h"
#include "INTENT-4/languages.h"
#include "INTENT-4/manifest.h"
#include "INTENT-4/producer.h"
#include "INTENT-4/rejections.h"
#include "support/declarations.h"

SUITE("INTENT-4/8.2/manifest-removes-intent", .profile = &with_padatious)
{
    register_four_ways(t);
    register_any(t, REGISTER_TEMPLATE, "$skill:go_on", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "fr-FR", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill2:go", "en-US", NULL);
    /* Neither of these names an intent that is registered. */
    announce(t, DEREGISTER_INTENT, "$skill:go", J({"lang": "fr-CA"}), NULL);
    announce(t, DEREGISTER_ENTITY, "$skill:go_on", NULL, NULL);
    announce(t, DEREGISTER_INTENT, "$skill:go", GERMAN, NULL);
    expect_entries(t, "both methods of one language go",
                   "go en-us keyword default, go en-us template default, "
                   "go fr-fr template default, go_on en-us template default");
    announce(t, DEREGISTER_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    expect_entries(t, "with no lang, every language goes", "go_on en-us template default");
    expect_filtered(t, "another skill's stays", J({"skill_id": "$skill2"}), "go en-us template default");
}

static void expect_slot_exclusions_removed(Case *t)
{
    const char *template = J({"samples": ["$word_e {$plain_slot} $word_f"]});
    register_template(t, "$skill:ask",
                      merged(t, template, J({"slot_blacklist": {"$plain_slot": ["$word_he"]}})));
    given_matchable(t, "$word_e $word_ann $word_f", "$skill:ask", NULL);
    let_matcher_catch_up(t);
    announce(t, DEREGISTER_INTENT, "$skill:ask", NULL, NULL);
    let_matcher_catch_up(t);
    register_template(t, "$skill:ask", template);
    let_matcher_catch_up(t);
    expect_value(t, "its slot exclusions do not return with the name",
                 given_slots(t, "$word_e $word_he $word_f", "$skill:ask"), J({"$plain_slot": "$word_he"}));
}

SUITE("INTENT-4/8.2/matcher-removes-intent", .alone = true, .profile = &with_german,
      CASES(matchers_by_languages))
{
    needs_spec_registrations(t);
    register_phrase(t, "$skill2:go", "$word_a $word_b", NULL);
    static const Phrase phrases[] = {
        {"$skill:go", "$word $word2", NULL},
        {"$skill:go_on", "$word5 $word6", NULL},
        {"$skill:go", "$word3 $word4", GERMAN},
        {"$skill:go_on", "$word7 $word8", GERMAN},
    };
    bool german = in_two_languages(t);
    (given_phrases)(HERE(t), phrases, german ? 4 : 2);

    announce(t, DEREGISTER_INTENT, "$skill:go", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "the named language goes", "$word $word2", "$skill:go", NULL);
    if (german)
        expect_dispatch(t, "the other language stays", "$word3 $word4", "$skill:go", GERMAN);
    expect_dispatch(t, "another intent stays", "$word5 $word6", "$skill:go_on", NULL);
    expect_dispatch(t, "so does another skill's of that name", "$word_a $word_b", "$skill2:go", NULL);

    register_phrase(t, "$skill:go", "$word_c $word_d", NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the name can be registered anew", "$word_c $word_d", "$skill:go", NULL);
    expect_no_dispatch(t, "its old words do not return with it", "$word $word2", "$skill:go", top_tier(t));

    announce(t, DEREGISTER_INTENT, "$skill:go_on", EVERY_LANGUAGE, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "with no lang, the first language goes", "$word5 $word6", "$skill:go_on", NULL);
    if (german)
        expect_no_dispatch(t, "with no lang, the second language goes", "$word7 $word8", "$skill:go_on",
                           GERMAN);
    if (matcher_takes_templates(t))
        expect_slot_exclusions_removed(t);
}

SUITE("INTENT-4/8.3/matcher-removes-entity", .profile = &with_german, CASES(template_matchers))
{
    Heads heads = register_deciding_hint(t);
    announce(t, DEREGISTER_ENTITY, "$skill:tail", NULL, NULL);
    announce(t, DEREGISTER_ENTITY, "$skill2:head", NULL, NULL);
    expect_text(t, "removing another name or skill's leaves it", hint_state(t, heads.hint), DECIDES);
    announce(t, DEREGISTER_ENTITY, "$skill:head", GERMAN, NULL);
    expect_text(t, "removing another language's leaves it", hint_state(t, heads.hint), DECIDES);
    register_head(t, heads.hint);
    let_matcher_catch_up(t);
    announce(t, DEREGISTER_ENTITY, "$skill:head", NULL, NULL);
    expect_text(t, "its own language removes it", hint_state(t, heads.hint), LOST);
    register_head(t, heads.hint);
    expect_text(t, "it can be registered again", hint_state(t, heads.hint), DECIDES);
    announce(t, DEREGISTER_ENTITY, "$skill:head", EVERY_LANGUAGE, NULL);
    expect_text(t, "no lang removes it", hint_state(t, heads.hint), LOST);
}

SUITE("INTENT-4/8.4/manifest-removes-skill", .needs = CORE)
{
    register_four_ways(t);
    register_any(t, REGISTER_TEMPLATE, "$skill:other", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", "$session");
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", "$session2");
    register_any(t, REGISTER_TEMPLATE, "$skill.extra:go", "en-US", NULL);
    announce(t, DEREGISTER_SKILL, "$skill", J({"session_id": "$session"}), NULL);
    expect_entries(t, "the default scope is emptied, and no other",
                   "go en-us template $session, go en-us template $session2");
    expect_filtered(t, "a skill with a longer id stays", J({"skill_id": "$skill.extra"}),
                    "go en-us template default");

    register_any(t, REGISTER_KEYWORD, "$skill:back", "en-US", NULL);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, "$session2");
    expect_entries(t, "a session's scope is emptied, and no other",
                   "back en-us keyword default, go en-us template $session");
}

SUITE("INTENT-4/8.4/matcher-removes-skill", .alone = true, .profile = &with_german, CASES(all_matchers))
{
    static const Phrase phrases[] = {
        {"$skill:go", "$word $word2", NULL},
        {"$skill:other", "$word3 $word4", GERMAN},
        {"$skill2:go", "$word5 $word6", NULL},
    };
    given_phrases(t, phrases);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "its first intent goes", "$word $word2", "$skill:*", NULL);
    expect_no_dispatch(t, "its intent in another language goes", "$word3 $word4", "$skill:*", GERMAN);
    expect_dispatch(t, "another skill's stays", "$word5 $word6", "$skill2:go", NULL);

    /* An engine may keep words apart from intents, where they would wait for the name to return. */
    register_phrase(t, "$skill:go", "$word7 $word8", NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the skill can register anew", "$word7 $word8", "$skill:go", NULL);
    expect_no_dispatch(t, "its old words do not return with it", "$word $word2", "$skill:go", top_tier(t));
}

SUITE("INTENT-4/8.4/matcher-removes-skills-entities", .alone = true, .needs = CORE, CASES(template_matchers))
{
    Heads heads = register_deciding_hint(t);
    register_entity(t, "$skill2:head", J({"samples": ["$word"]}));
    let_matcher_catch_up(t);
    announce(t, DEREGISTER_SKILL, "$skill2", NULL, NULL);
    expect_text(t, "it outlasts another skill with an entity of its name", hint_state(t, heads.hint),
                DECIDES);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, NULL);
    let_matcher_catch_up(t);
    register_template(t, "$skill:pick", PICK_TEMPLATE);
    expect_text(t, "the entity went with the skill", hint_state(t, heads.hint), LOST);
}

/* Each unknown name is a prefix of a known one, or is known for another kind of thing. */
SUITE("INTENT-4/8.4/unknown-is-a-no-op", .alone = true, .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill.main:go_on", "$word $word2", NULL);
    given_matchable(t, "$word $word2", "$skill.main:go_on", NULL);
    let_matcher_catch_up(t);
    Scope *log = watch(t);
    announce(t, DEREGISTER_INTENT, "$skill.main:go", NULL, NULL);
    announce(t, DEREGISTER_ENTITY, "$skill.main:go", NULL, NULL);
    announce(t, DEREGISTER_ENTITY, "$skill.main:go_on", NULL, NULL);
    announce(t, DEREGISTER_INTENT, "$skill:go_on", NULL, NULL);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "what is registered still matches", "$word $word2", "$skill.main:go_on", NULL);
    expect_none(t, "no error is logged", log, logged_by(t, matcher(t)->module, "ERROR", NULL));
}

SUITE("INTENT-4/8.4/skill-retracts", .needs = CORE | SKILLS)
{
    launch_producer(t);
    given_text(t, "its template intent matches", settled_match(t, "$word_go $word_now", "$skill:go"),
               "$skill:go");
    given_text(t, "its keyword intent matches", settled_match(t, "$word_light", "$skill:dim"), "$skill:dim");
    Scope *dropping = watch(t);
    run_python(t, host(t), PY(launcher.skill_loader.instance.disable_intent("go.intent")));
    const Frame *retraction =
        expect(t, "dropping an intent is announced", dropping, DEREGISTER_INTENT "|" DISABLE_INTENT);
    if (!retraction->missing)
        expect_match(t, "it names the intent as it was registered", retraction,
                     J({"data": {"skill_id": "$skill", "intent_name": "go"}}));
    expect_text(t, "in some form: the dropped intent stops matching",
                settled_match(t, "$word_go $word_now", "no match"), "no match");
    expect_text(t, "its other intent still matches", settled_match(t, "$word_light", "$skill:dim"),
                "$skill:dim");

    Scope *unloading = watch(t);
    run_python(t, host(t), PY(launcher.unload()));
    const char *own = J({"data": {"skill_id": "$skill"}});
    expect(t, "unloading is announced in some form", unloading,
           text(t, DEREGISTER_SKILL "|detach_skill %s", own));
    expect(t, "unloading is announced", unloading, text(t, DEREGISTER_SKILL " %s", own));
    expect_text(t, "in some form: the unloaded skill stops matching",
                settled_match(t, "$word_light", "no match"), "no match");
}
