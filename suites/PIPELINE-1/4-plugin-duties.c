/* What the real plugins owe under §4 and §5. */
#include "PIPELINE-1/plugins.h"
#include "support/persona.h"

static void given_phrase_registered(Case *t)
{
    register_phrase(t, "$skill:go", "$word $word2", in_stack_lang(t, NULL));
    given_matchable(t, "$word $word2", "$skill:go", in_stack_lang(t, NULL));
}

/* A context whose pipeline is the plugin's three tiers. `session` may be NULL. */
static const char *for_plugin(Case *t, const char *session)
{
    const char *tiers = fill(t, J({"pipeline": ["$1-high", "$1-medium", "$1-low"]}), matcher(t)->pipeline_id);
    return nested(t, "session", merged(t, tiers, session));
}

/* The intent transformer's call: its `intent` is the Match itself, before core has touched it. */
static const Frame *given_shown_match(Case *t)
{
    Call *shown = given_call(t, "intent-a.transform");
    dismiss(t, shown);
    return shown->frame;
}

/* Asks what the plugin alone would match, with none of core's filters behind it. */
static const Frame *ask_plugin(Case *t, const char *session)
{
    Scope *asked = emit(t, "intent.service.intent.get", in_stack_lang(t, J({"utterance": "$word $word2"})),
                        for_plugin(t, session));
    return given(t, "core answers", asked, "intent.service.intent.reply");
}

#define CLAIMS_FOR_SKILL J({"data": {"intent": {"skill_id": "$skill"}}})

SUITE("PIPELINE-1/4/plugin-takes-a-list", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    /* A plugin may look at the first candidate alone. */
    Turn *turn = say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2", "$word3", "$word4 $word5"]})),
                          for_plugin(t, NULL));
    expect_one(t, "several candidates are matched", turn, "$skill:go");
}

SUITE("PIPELINE-1/4/plugin-keeps-the-language", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    const char *misleading = fill(t, J({"lang": $1, "stt_lang": $1, "detected_lang": $1, "request_lang": $1}),
                                  g_str_equal(stack_lang(t), "en-US") ? "de-DE" : "en-US");
    Turn *turn =
        say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2"]})), for_plugin(t, misleading));
    expect_one(t, "it matches in the stated language, whatever the session says", turn, "$skill:go");

    /* In a turn core may set the session's lang to the round's; a query leaves the two apart. */
    expect_match(t, "also where the session's own language is left as it came", ask_plugin(t, misleading),
                 CLAIMS_FOR_SKILL);
}

SUITE("PIPELINE-1/4.1/plugin-declares-language", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2"]})), for_plugin(t, NULL));
    expect_value(t, "the Match has the language", json_at(given_shown_match(t)->data, "intent.lang"),
                 fill(t, J($1), stack_lang(t)));
}

SUITE("PIPELINE-1/4.1/plugin-names-the-candidate", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2", "$word3"]})), for_plugin(t, NULL));
    expect_match(t, "the Match has the winning candidate", given_shown_match(t),
                 J({"data": {"intent": {"utterance": "$word $word2"}}}));

    /* A plugin need not match this one, but may not hand back its own tidied form of it. */
    const char *phrase = expand(t, "$word $word2");
    let(t, "capitalised", text(t, "%c%s", g_ascii_toupper(*phrase), phrase + 1));
    Turn *turn = say_with(t, in_stack_lang(t, J({"utterances": ["$capitalised"]})), for_plugin(t, NULL));
    const Frame *shown = await_frame(t, turn, "call intent-a.transform");
    bool same = matches(t, shown->data, J({"intent": {"utterance": "$capitalised"}}));
    if (!shown->missing)
        expect_text(t, "it is the candidate to the letter", same ? "the candidate" : "other text",
                    "the candidate");
}

/* Which topic a poll's Match names is for that poll's own spec to judge. */
static void expect_poll_match_well_formed(Case *t, const PollProtocol *protocol)
{
    Turn *turn = run_poll(t, protocol, protocol->enlist(t, "$skill"), "+$skill");
    const Frame *shown = given(t, "the plugin claims", turn, "call intent-a.transform");
    finish_poll(t, turn);
    expect_match(t, "it names the skill", shown, J({"data": {"intent": {"skill_id": "$skill"}}}));
    expect_value(t, "it has the first candidate", json_at(shown->data, "intent.utterance"),
                 dump(t, json_at(parse(t, protocol->payload), "utterances.0")));
    expect_value(t, "its slots are strings", json_at(shown->data, "intent"),
                 J({"match_data": {"@all": ["@object", {"@each": "@string"}]}}));
}

SUITE("PIPELINE-1/4.1/plugin-match-well-formed", MATCHERS_AND_POLLS)
{
    if (poll_of_plugin(t)) {
        expect_poll_match_well_formed(t, poll_of_plugin(t));
        return;
    }
    given_phrase_registered(t);
    say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2"]})), for_plugin(t, NULL));
    /* OVOS's Match holds the intent's name in match_type, and its slots in match_data. */
    const Frame *shown = given_shown_match(t);
    expect_match(t, "it names the handler", shown,
                 J({"data": {"intent": {"skill_id": "$skill", "match_type": "$skill:go"}}}));
    expect_match(t, "it has an utterance", shown, J({"data": {"intent": {"utterance": "@text"}}}));
    expect_value(t, "its slots are strings", json_at(shown->data, "intent"),
                 J({"match_data": {"@all": ["@object", {"@each": "@string"}]}}));
}

/* Less the legacy `context`, a view of intent_context that is stamped anew whenever it is written out. */
static const json_t *session_seen_by(Case *t, const char *puppet)
{
    Call *call = given_call(t, puppet);
    json_t *session = copy(t, json_at(call->args, "session"));
    json_object_del(session, "context");
    dismiss(t, call);
    return session;
}

/* A stop drains the session. Its claim is denied here, so the next plugin is handed what it left behind. */
static void expect_dropped_stop_leaves_no_trace(Case *t)
{
    const char *denied =
        J({"pipeline": ["first", "$plugin-high", "second"],
           "blacklisted_intents": ["$plugin:global_stop", "$skill:stop", "stop:global", "stop:skill"]});
    const char *session = with_response_mode(t, merged(t, recent_skills(t, "$skill"), denied), "$skill", 60);
    for (const char *const *words = (const char *const[]){"stop everything", "stop", NULL}; *words; words++) {
        Turn *turn = say(t, *words, session);
        let(t, "before", session_seen_by(t, "first.match"));
        expect_value(t, text(t, "so it is after a claim of \"%s\"", *words),
                     session_seen_by(t, "second.match"), J({"@exact": "$before"}));
        await_frame(t, turn, END_MARKER);
    }
}

/* A summon sets persona_id. Its claim too is denied. */
static void expect_dropped_summon_leaves_no_trace(Case *t)
{
    Turn *turn = say_to_persona(t, SUMMON_MARIGOLD, J({
        "pipeline": ["first", "$plugin-high", "second"], "blacklisted_skills": ["$plugin", "persona.openvoiceos"]}));
    dismiss(t, given_call(t, "first.match"));
    expect_value(t, "the session is as it was", session_seen_by(t, "second.match"),
                 J({"persona_id": "@empty"}));
    await_frame(t, turn, END_MARKER);
}

/* The object that `first` was handed is kept, and read when the plugin has claimed and core has yet to act.
 */
static void expect_claim_leaves_no_trace(Case *t)
{
    given_phrase_registered(t);
    Turn *turn = say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2"]})), J({
        "session": {"pipeline": ["first", "$plugin-high", "$plugin-medium", "$plugin-low"]}}));
    Call *first = given_call(t, "first.match");
    let(t, "before",
        run_python(t, first, PY(setattr(type(self), $id, session); dict(session.serialize(), context=None))));
    dismiss(t, first);
    Call *shown = given_call(t, "intent-a.transform");
    expect_value(t, "so it is after a claim", run_python(t, shown, PY(
        dict(getattr(load("conform_pipeline:Pipeline"), $id).serialize(), context=None))), J({"@exact": "$before"}));
    dismiss(t, shown);
    finish_turn(t, turn);
}

static void expect_poll_leaves_no_trace(Case *t, const PollProtocol *protocol)
{
    reserve_calls(t, "second.match");
    Turn *turn =
        say_to(t, protocol,
               with_stages(t, protocol->enlist(t, "$skill"), text(t, "first %s second", protocol->stage)));
    let(t, "before", session_seen_by(t, "first.match"));
    vote_if_asked(t, protocol, turn, "-$skill");
    expect_value(t, "so it is after a poll", session_seen_by(t, "second.match"), J({"@exact": "$before"}));
    await_frame(t, turn, END_MARKER);
}

SUITE("PIPELINE-1/4.2/plugin-leaves-the-session-alone", CASES(every_plugin))
{
    let(t, "plugin", matcher(t)->pipeline_id);
    if (matcher(t)->info.profile == &with_personas) {
        expect_dropped_summon_leaves_no_trace(t);
        return;
    }
    let(t, "then", (long)unix_time() - 5);
    Turn *turn = say_with(t, in_stack_lang(t, J({"utterances": ["$word $word2"]})), J({
        "session": {"pipeline": ["first", "$plugin", "second"], "intent_context": {"topic": {"value": "$word3"}},
                    "active_handlers": [{"skill_id": "$skill", "activated_at": "$then"}]}}));
    let(t, "before", session_seen_by(t, "first.match"));
    expect_value(t, "the session is as it was", session_seen_by(t, "second.match"), J({"@exact": "$before"}));
    await_frame(t, turn, END_MARKER);
    if (g_str_equal(matcher(t)->pipeline_id, STOP_PLUGIN))
        expect_dropped_stop_leaves_no_trace(t);
    else if (poll_of_plugin(t))
        expect_poll_leaves_no_trace(t, poll_of_plugin(t));
    else if (matcher(t)->topic)
        expect_claim_leaves_no_trace(t);
}

SUITE("PIPELINE-1/4.4/plugin-tolerates-a-discard", STOCK_MATCHERS)
{
    /* Asking what would match is a `match` whose result is thrown away. */
    given_phrase_registered(t);
    Scope *asked = emit(t, "intent.service.intent.get", in_stack_lang(t, J({"utterance": "$word $word2"})),
                        for_plugin(t, NULL));
    given(t, "the plugin matches", asked, "intent.service.intent.reply" J({"data": {"intent": "@object"}}));
    expect_none(t, "it does not act on the match itself", asked, "*:*|$skill*|" SPEAK);
    expect_dispatch(t, "it still matches afterwards", "$word $word2", "$skill:go", in_stack_lang(t, NULL));
}

static void expect_plugin_filters(Case *t, const char *denial)
{
    given_phrase_registered(t);
    given_match(t, "undenied, the plugin claims it", ask_plugin(t, NULL), CLAIMS_FOR_SKILL);
    expect_match(t, "the plugin does not claim it", ask_plugin(t, denial),
                 J({"data": {"intent": {"@not": {"skill_id": "$skill"}}}}));
}

SUITE("PIPELINE-1/5.3/plugin-filters-skills", STOCK_MATCHERS)
{
    expect_plugin_filters(t, J({"blacklisted_skills": ["$skill"]}));
}

SUITE("PIPELINE-1/5.4/plugin-filters-intents", STOCK_MATCHERS)
{
    expect_plugin_filters(t, J({"blacklisted_intents": ["$skill:go"]}));
}
