#include "support/matchers.h"

#include "support/legacy_registration.h"
#include "support/subject.h"

/* Padatious trains before it matches, which takes long on a busy machine. */
#define TRAINING_SECONDS 20.0
#define MOST_UNANSWERED 4

const char *warm_padatious(Case *t)
{
    const Scope *everything = watch_stack(t);
    register_template(t, "$skill:first",
                      fill(t, J({"samples": ["$word"], "lang": $1}), configured(t, "lang")));
    await_frame(t, everything, "mycroft.skills.trained");
    return "warm";
}

const Profile with_german = {
    .name = "german",
    .cost = 9,
    .needs = CORE,
    .setup.config = J({"secondary_langs": ["de-DE"]}),
};

const Profile with_padatious = {
    .name = "padatious",
    .needs = CORE,
    .loads = "ovos-padatious-pipeline-plugin",
    .unsplit = true,
    .cost = 6,
    .warm_up = warm_padatious,
    .setup.config = J({"secondary_langs": ["de-DE"]}),
};

const Matcher template_matchers[] = {PADACIOSO_MATCHER, PADATIOUS_MATCHER};
const Matcher keyword_matchers[] = {ADAPT_MATCHER};
const Matcher all_matchers[] = {PADACIOSO_MATCHER, PADATIOUS_MATCHER, ADAPT_MATCHER};

const Matcher *matcher(Case *t)
{
    if (!judges_subject(t))
        return case_row(t);
    Matcher *subject = allocate(t, sizeof *subject);
    *subject = *(const Matcher *)case_row(t);
    subject->pipeline_id = expand(t, "$subject");
    subject->module = expand(t, "$subject_module");
    needs_subject_to_take(t, subject->topic, subject->info.subject_as, NULL);
    return subject;
}

bool matcher_takes_templates(Case *t)
{
    return g_str_equal(matcher(t)->topic, REGISTER_TEMPLATE);
}

Scope *register_phrase(Case *t, const char *intent, const char *phrase, const char *fields)
{
    const char *topic = matcher(t)->topic;
    return announce(t, topic, intent, merged(t, phrase_fields(t, topic, intent, phrase), fields), NULL);
}

static const char *session_for(Case *t, const Matcher *engine, const char *session)
{
    const char *tiers = J({"lang": "en-US", "pipeline": ["$1-high", "$1-medium", "$1-low"]});
    return merged(t, fill(t, tiers, engine->pipeline_id), session);
}

static bool reports(Case *t, const Frame *reply, const char *intent, const char *slots)
{
    const char *named = fill(t, J({"intent_name": $1}), expand(t, intent));
    return matches(t, json_at(reply->data, "intent"), merged(t, named, slots));
}

/* One reply can be lost in a race, but a core that gives none is not training. */
static bool comes_to_match(Case *t, const Matcher *engine, const char *utterance, const char *intent,
                           const char *session, double seconds)
{
    if (judges_subject(t))
        request_training(t);
    bool gives = false;
    for (int round = 0, waited = 0, unanswered = 0;
         !gives && unanswered < MOST_UNANSWERED && waited < 1000 * seconds; round++) {
        int pause = 20 * MIN(round + 1, 25); /* in milliseconds */
        let_time_pass(t, pause / 1000.0);
        waited += pause;
        const Frame *reply = ask_for_intent(t, utterance, session_for(t, engine, session));
        unanswered = reply->missing ? unanswered + 1 : 0;
        gives = reports(t, reply, intent, NULL);
    }
    return gives;
}

typedef struct {
    const Matcher *engine;
    const char *without_asker;
} DialectQuestion;

/* Here and in a sentinel a phrase has three words, the fewest that a model of trigrams tells apart. */
static const char *find_dialect(Case *t, const void *data)
{
    const DialectQuestion *question = data;
    const Matcher *engine = question->engine;
    const char *topic = engine->topic, *first = "$word $word2 $word3", *later = "$word4 $word5 $word6";
    const char *lang = fill(t, J({"lang": $1}), configured(t, "lang")),
               *session = merged(t, lang, question->without_asker);
    announce(t, topic, "$skill:first", merged(t, phrase_fields(t, topic, "$skill:first", first), lang), NULL);
    if (comes_to_match(t, engine, first, "$skill:first", session, 0.5))
        return "spec";
    /* It may only be slow. But once it has a later intent, sent in both dialects, it has seen the first. */
    json_array_clear(announcements(t));
    announce(t, topic, "$skill:later", merged(t, phrase_fields(t, topic, "$skill:later", later), lang), NULL);
    repeat_in_legacy_dialect(t);
    if (!comes_to_match(t, engine, later, "$skill:later", session, TRAINING_SECONDS))
        return "none";
    return comes_to_match(t, engine, first, "$skill:first", session, 0.5) ? "spec" : "legacy";
}

/* "spec", "legacy" or "none". */
static const char *dialect(Case *t)
{
    DialectQuestion question = {matcher(t), without_announced(t)};
    return once_about(t, text(t, "how %s takes intents", question.engine->pipeline_id), find_dialect,
                      &question);
}

void needs_spec_registrations(Case *t)
{
    given_value(t, "the engine takes intents in some dialect", dialect(t), J({"@not": "none"}));
    if (g_str_equal(dialect(t), "legacy"))
        absent(t, "this engine takes registrations on legacy topics only");
}

/* The case's engine, once it has been sent all that the case has announced. */
static const Matcher *informed_engine(Case *t)
{
    if (g_str_equal(dialect(t), "legacy") && !repeat_in_legacy_dialect(t))
        needs_spec_registrations(t);
    return matcher(t);
}

static const Frame *ask_engine(Case *t, const char *utterance, const char *session)
{
    const Frame *reply = ask_for_intent(t, utterance, session_for(t, informed_engine(t), session));
    given_match(t, "the engine is asked", reply, J({"data": "@object"}));
    return reply;
}

bool engine_reports(Case *t, const char *utterance, const char *intent, const char *slots)
{
    return reports(t, ask_engine(t, utterance, NULL), intent, slots);
}

bool engine_reports_in(Case *t, const char *utterance, const char *intent, const char *session)
{
    return reports(t, ask_engine(t, utterance, session), intent, NULL);
}

void(expect_no_report)(Case *t, const char *label, const char *utterance, const char *intent,
                       const char *slots)
{
    expect_text(t, label, engine_reports(t, utterance, intent, slots) ? "a match" : NULL, NULL);
}

bool await_matchable(Case *t, const char *utterance, const char *intent, const char *session)
{
    const Matcher *engine = matcher(t);
    if (judges_subject(t))
        needs_subject_to_take(t, engine->topic, engine->info.subject_as,
                              json_text_at(parse(t, session), "lang"));
    double seconds = g_str_equal(dialect(t), "none") ? 1 : TRAINING_SECONDS;
    return comes_to_match(t, informed_engine(t), utterance, intent, session, seconds);
}

void(given_matchable)(Case *t, const char *utterance, const char *intent, const char *session)
{
    bool matched = await_matchable(t, utterance, intent, session);
    given_text(t, "the engine matches what was registered", matched ? expand(t, intent) : "no match", intent);
}

void(given_phrases)(Case *t, const Phrase *phrases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        register_phrase(t, phrases[i].intent, phrases[i].phrase, phrases[i].lang);
    for (size_t i = 0; i < count; i++)
        given_matchable(t, phrases[i].phrase, phrases[i].intent, phrases[i].lang);
    let_matcher_catch_up(t);
}

static void pass_sentinel(Case *t)
{
    unsigned number = 0;
    while (!first_time(t, text(t, "sentinel %u", number)))
        number++;
    const char *intent = text(t, "$skill_sentinel:number_%u", number);
    const char *phrase = text(t, "$word_the_%u $word_sentinel_%u $word_passes_%u", number, number, number);
    register_phrase(t, intent, phrase, NULL);
    given_matchable(t, phrase, intent, NULL);
}

void let_matcher_catch_up(Case *t)
{
    pass_sentinel(t);
    /* Padatious matches exact words from the start of a training pass, and publishes its models later. Its
     * passes run one at a time, so a second sentinel matches only once the pass of the first is over. */
    if (matcher_takes_templates(t))
        pass_sentinel(t);
}

const char *all_tiers(Case *t)
{
    return session_for(t, matcher(t), NULL);
}

const char *top_tier(Case *t)
{
    return fill(t, J({"pipeline": ["$1-high"]}), matcher(t)->pipeline_id);
}

const char *without_guesses(Case *t)
{
    return g_str_equal(matcher(t)->pipeline_id, "ovos-padatious-pipeline-plugin") ? top_tier(t) : NULL;
}

Turn *say_to_matcher(Case *t, const char *utterance, const char *session)
{
    entry_topic(t);
    session = session_for(t, informed_engine(t), session);
    const char *data = fill(t, J({"utterances": [$1], "lang": $2}), expand(t, utterance),
                            json_at(parse(t, session), "lang"));
    return say_with(t, data, nested(t, "session", session));
}

Turn *matcher_turn(Case *t, const char *utterance, const char *session)
{
    Turn *turn = say_to_matcher(t, utterance, session);
    /* Core announces a handler before it dispatches, so a hasty completion can end the turn before that. */
    const Frame *start = await_frame(t, turn, HANDLER_START "|" END_MARKER);
    if (g_str_equal(start->type, HANDLER_START))
        await_frame(t, after(t, turn, start), "*:*");
    finish_turn(t, turn);
    return turn;
}

const Frame *(given_dispatch)(Case *t, const char *utterance, const char *intent, const char *session)
{
    return given(t, "the registered intent is dispatched", matcher_turn(t, utterance, session), intent);
}

const Frame *(expect_dispatch)(Case *t, const char *label, const char *utterance, const char *intent,
                               const char *session)
{
    Turn *turn = matcher_turn(t, utterance, session);
    if (first_frame(t, turn, END_MARKER)->missing || !first_frame(t, turn, intent)->missing)
        return expect(t, label, turn, intent);
    expect_text(t, label, "missing", intent); /* the turn is over, so there is nothing to wait for */
    return first_frame(t, turn, intent);
}

void(expect_no_dispatch)(Case *t, const char *label, const char *utterance, const char *intent,
                         const char *session)
{
    Turn *turn = matcher_turn(t, utterance, session);
    given(t, "the turn is decided", turn, END_MARKER "|" MATCHED "|*.activate");
    expect_none(t, label, turn, intent);
}

const json_t *dispatched_slots(Case *t, const Frame *dispatch)
{
    if (dispatch->missing || json_at(dispatch->data, "slots"))
        return json_at(dispatch->data, "slots");
    via_legacy(t);
    return dispatch->data;
}

const json_t *slot_in_some_form(Case *t, const json_t *slots, const char *name)
{
    name = expand(t, name);
    const char *prefix =
        g_strcanon((char *)text(t, "%s", expand(t, "$skill")), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return json_object_get(slots, name) ?: json_object_get(slots, text(t, "%s%s", prefix, name));
}

const json_t *(given_slots)(Case *t, const char *utterance, const char *intent)
{
    Turn *turn = matcher_turn(t, utterance, NULL);
    const Frame *dispatch = given(t, "the registered intent is dispatched", turn, intent);
    return json_at(first_frame(t, turn, MATCHED)->data, "slots") ?: dispatched_slots(t, dispatch);
}
