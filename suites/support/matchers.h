/* The real intent matchers, and the registrations that a suite poses for them (INTENT-4).
 *
 *   SUITE("SPEC/1/slug", .needs = CORE, CASES(all_matchers))
 *   {
 *       register_phrase(t, "$skill:go", "$word $word2", NULL);
 *       given_matchable(t, "$word $word2", "$skill:go", NULL);
 *       expect_no_dispatch(t, "label", "$word $word2", "$skill:go", J({"blacklisted_skills": ["$skill"]}));
 *
 * Registrations are stack-wide, so use invented words. A `session` argument may be NULL; it is merged into a
 * session whose id is $session, and its `lang` (en-US if it has none) is the utterance's too. */
#pragma once

#include "support/registrations.h"
#include "support/turn.h"

/* ---- Cases ---- */

/* All that is particular to an engine. A table of your own may start its rows with one. */
typedef struct {
    CaseInfo info;
    const char *pipeline_id;
    const char *topic;  /* of the method that it takes: REGISTER_TEMPLATE or REGISTER_KEYWORD */
    const char *module; /* how the origin of its log lines starts */
} Matcher;

/* Core with de-DE as a second language, without padatious and with it. A suite that needs two languages names
 * the first; padatious's case keeps its own. Padatious trains on every template, so keep other cases off it.
 */
extern const Profile with_german, with_padatious;

/* A profile's `warm_up`. Padatious builds a table of all Unicode at its first template, which takes half a
 * second in each thread that meets one before the table is ready. */
const char *warm_padatious(Case *t);

/* Under --subject, the cases of padacioso and adapt are run for the subject's pipeline plugins. */
#define FOR_SUBJECTS(method) .subjects = "opm.pipeline", .subject_as = (method)

#define PADACIOSO_MATCHER                                                                     \
    {                                                                                         \
        CASE("padacioso", .needs = CORE, .packages = "padacioso", FOR_SUBJECTS("templates")), \
            "ovos-padacioso-pipeline-plugin", REGISTER_TEMPLATE, "padacioso"                  \
    }
#define PADATIOUS_MATCHER PADATIOUS_MATCHER_ON(&with_padatious)
#define PADATIOUS_MATCHER_ON(loaded)                                              \
    {                                                                             \
        CASE("padatious", .profile = (loaded), .packages = "ovos-padatious"),     \
            "ovos-padatious-pipeline-plugin", REGISTER_TEMPLATE, "ovos_padatious" \
    }
#define ADAPT_MATCHER                                                                            \
    {                                                                                            \
        CASE("adapt", .needs = CORE, .packages = "ovos-adapt-parser", FOR_SUBJECTS("keywords")), \
            "ovos-adapt-pipeline-plugin", REGISTER_KEYWORD, "ovos_adapt"                         \
    }

extern const Matcher template_matchers[2], keyword_matchers[1], all_matchers[3];

/* The case's engine. Suites reach it only through this, and never branch on its name. */
const Matcher *matcher(Case *t);
bool matcher_takes_templates(Case *t);

/* An engine that takes only the legacy registration topics is judged through them, `via legacy`. For a clause
 * about the spec's payloads themselves, this makes such an engine `absent` instead. */
void needs_spec_registrations(Case *t);

/* An intent of one phrase, by the method of the case's matcher. It does not wait. */
Scope *register_phrase(Case *t, const char *intent, const char *phrase, const char *fields);

/* ---- Waiting for the engine. Nothing is dispatched, and core's own filters are passed over. ---- */

/* Whether the engine itself now gives this intent, with slots that match the pattern (may be NULL). The
 * second expects that it does not: for where one of core's backstops would hide the engine's answer. */
bool engine_reports(Case *t, const char *utterance, const char *intent, const char *slots);
void expect_no_report(Case *t, const char *label, const char *utterance, const char *intent,
                      const char *slots);

/* The first of those, in a session. */
bool engine_reports_in(Case *t, const char *utterance, const char *intent, const char *session);

/* A control: waits until the engine itself gives this intent. A gated one needs its context in `session`. */
void given_matchable(Case *t, const char *utterance, const char *intent, const char *session);

/* Registers each, is `given_matchable` for each, and lets the matcher catch up. `lang` is NULL or GERMAN. */
typedef struct {
    const char *intent, *phrase, *lang;
} Phrase;
void given_phrases(Case *t, const Phrase *phrases, size_t count);
#define given_phrases(t, phrases) given_phrases(HERE(t), phrases, G_N_ELEMENTS(phrases))

/* The wait of `given_matchable`, with no verdict. */
bool await_matchable(Case *t, const char *utterance, const char *intent, const char *session);

/* A control: waits until the engine has taken, and trained on, all that was sent before. Call it before
 * judging what a message did or did not do, and between two messages whose order matters. `given_matchable`
 * is not enough before a removal, or before words that fit no template exactly: padatious may still be
 * training the intent, and puts it back if it was removed meanwhile. */
void let_matcher_catch_up(Case *t);

/* ---- Turns through all tiers of the case's engine ---- */

/* A `session` for all tiers, and one for the top tier alone: for "no longer matches", where a lower tier is
 * free to guess. */
const char *all_tiers(Case *t);
const char *top_tier(Case *t);

/* A `session` for "still matches", where a fault would have replaced the words: padatious's lower tiers can
 * answer from a model that it has yet to retire. Any other engine keeps all its tiers. */
const char *without_guesses(Case *t);

Turn *say_to_matcher(Case *t, const char *utterance, const char *session);
Turn *matcher_turn(Case *t, const char *utterance, const char *session); /* the same, run to its end */

/* Each runs one such turn to its end, completing the posed handler; the first two give the dispatch.
 * Padatious may hand a stray utterance to another case's intent, so the last asks only that `intent` (a
 * selector's topics, such as "$skill:*") is not dispatched. */
const Frame *given_dispatch(Case *t, const char *utterance, const char *intent, const char *session);
const Frame *expect_dispatch(Case *t, const char *label, const char *utterance, const char *intent,
                             const char *session);
void expect_no_dispatch(Case *t, const char *label, const char *utterance, const char *intent,
                        const char *session);

/* A dispatch's slots: data.slots, or the payload itself, `via legacy`, where core spreads them over it. */
const json_t *dispatched_slots(Case *t, const Frame *dispatch);

/* The value of a slot of $skill's, under its name or behind the prefix that a legacy engine gives it; NULL if
 * it has none. */
const json_t *slot_in_some_form(Case *t, const json_t *slots, const char *name);

/* Runs a turn that must dispatch the intent, as a control, and gives the slot map that the engine made. */
const json_t *given_slots(Case *t, const char *utterance, const char *intent);

#define expect_no_report(t, ...) expect_no_report(HERE(t), __VA_ARGS__)
#define given_slots(t, ...) given_slots(HERE(t), __VA_ARGS__)
#define given_matchable(t, ...) given_matchable(HERE(t), __VA_ARGS__)
#define given_dispatch(t, ...) given_dispatch(HERE(t), __VA_ARGS__)
#define expect_dispatch(t, ...) expect_dispatch(HERE(t), __VA_ARGS__)
#define expect_no_dispatch(t, ...) expect_no_dispatch(HERE(t), __VA_ARGS__)
