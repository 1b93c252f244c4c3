/* What the real plugins owe under §4 and §5. */
#include "PIPELINE-1/plugins.h"
#include "support/poll.h"

static void given_phrase_registered(Case *t)
{
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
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
    Scope *asked = emit(t, "intent.service.intent.get", J({"utterance": "$word $word2", "lang": "et-EE"}),
                        for_plugin(t, session));
    return given(t, "core answers", asked, "intent.service.intent.reply");
}

#define CLAIMS_FOR_SKILL J({"data": {"intent": {"skill_id": "$skill"}}})

SUITE("PIPELINE-1/4/plugin-takes-a-list", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    /* A plugin may look at the first candidate alone. */
    Turn *turn = say_with(t, J({"utterances": ["$word $word2", "$word3", "$word4 $word5"], "lang": "et-EE"}),
                          for_plugin(t, NULL));
    expect_one(t, "several candidates are matched", turn, "$skill:go");
}

SUITE("PIPELINE-1/4/plugin-keeps-the-language", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    const char *misleading =
        J({"lang": "en-US", "stt_lang": "en-US", "detected_lang": "en-US", "request_lang": "en-US"});
    Turn *turn = say_with(t, J({"utterances": ["$word $word2"], "lang": "et-EE"}), for_plugin(t, misleading));
    expect_one(t, "it matches in the stated language, whatever the session says", turn, "$skill:go");

    /* In a turn core may set the session's lang to the round's; a query leaves the two apart. */
    expect_match(t, "also where the session's own language is left as it came", ask_plugin(t, misleading),
                 CLAIMS_FOR_SKILL);
}

SUITE("PIPELINE-1/4.1/plugin-declares-language", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    say_with(t, J({"utterances": ["$word $word2"], "lang": "et-EE"}), for_plugin(t, NULL));
    expect_value(t, "the Match has the language", json_at(given_shown_match(t)->data, "intent.lang"),
                 J("et-EE"));
}

SUITE("PIPELINE-1/4.1/plugin-names-the-candidate", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    say_with(t, J({"utterances": ["$word $word2", "$word3"], "lang": "et-EE"}), for_plugin(t, NULL));
    expect_match(t, "the Match has the winning candidate", given_shown_match(t),
                 J({"data": {"intent": {"utterance": "$word $word2"}}}));

    /* A plugin need not match this one, but may not hand back its own tidied form of it. */
    const char *phrase = expand(t, "$word $word2");
    let(t, "capitalised", text(t, "%c%s", g_ascii_toupper(*phrase), phrase + 1));
    Turn *turn = say_with(t, J({"utterances": ["$capitalised"], "lang": "et-EE"}), for_plugin(t, NULL));
    const Frame *shown = await_frame(t, turn, "call intent-a.transform");
    bool same = matches(t, shown->data, J({"intent": {"utterance": "$capitalised"}}));
    if (!shown->missing)
        expect_text(t, "it is the candidate to the letter", same ? "the candidate" : "other text",
                    "the candidate");
}

SUITE("PIPELINE-1/4.1/plugin-match-well-formed", STOCK_MATCHERS)
{
    given_phrase_registered(t);
    say_with(t, J({"utterances": ["$word $word2"], "lang": "et-EE"}), for_plugin(t, NULL));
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

SUITE("PIPELINE-1/4.2/plugin-leaves-the-session-alone", CASES(every_plugin))
{
    let(t, "plugin", matcher(t)->pipeline_id);
    let(t, "then", (long)unix_time() - 5);
    Turn *turn = say_with(t, J({"utterances": ["$word $word2"], "lang": "et-EE"}), J({
        "session": {"pipeline": ["first", "$plugin", "second"], "intent_context": {"topic": {"value": "$word3"}},
                    "active_handlers": [{"skill_id": "$skill", "activated_at": "$then"}]}}));
    let(t, "before", session_seen_by(t, "first.match"));
    expect_value(t, "the session is as it was", session_seen_by(t, "second.match"), J({"@exact": "$before"}));
    await_frame(t, turn, END_MARKER);
    if (g_str_equal(matcher(t)->pipeline_id, STOP_PLUGIN))
        expect_dropped_stop_leaves_no_trace(t);
}

SUITE("PIPELINE-1/4.4/plugin-tolerates-a-discard", STOCK_MATCHERS)
{
    /* Asking what would match is a `match` whose result is thrown away. */
    given_phrase_registered(t);
    Scope *asked = emit(t, "intent.service.intent.get", J({"utterance": "$word $word2", "lang": "et-EE"}),
                        for_plugin(t, NULL));
    given(t, "the plugin matches", asked, "intent.service.intent.reply" J({"data": {"intent": "@object"}}));
    expect_none(t, "it does not act on the match itself", asked, "*:*|$skill*|" SPEAK);
    expect_dispatch(t, "it still matches afterwards", "$word $word2", "$skill:go", IN_STOCK_LANG);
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
