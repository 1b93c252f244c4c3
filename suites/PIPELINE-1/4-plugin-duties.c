/* What the real plugins owe under §4 and §5. */
#include "PIPELINE-1/plugins.h"
#include "support/poll.h"

/* The Match itself, which the intent transformer is shown before core has touched it. */
static const json_t *match_for(Case *t, const char *candidates)
{
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
    let(t, "candidates", parse(t, candidates));
    say_with(t, J({"utterances": "$candidates", "lang": "et-EE"}),
             text(t, "{\"session\": %s}", plugin_tiers(t)));
    Call *shown = given_call(t, "intent-a.transform");
    dismiss(t, shown);
    return json_at(shown->args, "intent");
}

/* Asks what the plugin alone would match, with none of core's filters behind it. */
static const json_t *skill_claimed(Case *t, const char *session)
{
    Scope *asked = emit(t, "intent.service.intent.get", J({"utterance": "$word $word2", "lang": "et-EE"}),
                        text(t, "{\"session\": %s}", merged(t, plugin_tiers(t), session)));
    return json_at(given(t, "core answers", asked, "intent.service.intent.reply")->data, "intent.skill_id");
}

SUITE("PIPELINE-1/4/plugin-takes-a-list", STOCK_MATCHERS)
{
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
    /* A plugin may look at the first candidate alone. */
    Turn *turn = say_with(t, J({"utterances": ["$word $word2", "$word3", "$word4 $word5"], "lang": "et-EE"}),
                          text(t, "{\"session\": %s}", plugin_tiers(t)));
    expect_one(t, "several candidates are matched", turn, "$skill:go");
}

SUITE("PIPELINE-1/4/plugin-keeps-the-language", STOCK_MATCHERS)
{
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
    const char *misleading =
        J({"lang": "en-US", "stt_lang": "en-US", "detected_lang": "en-US", "request_lang": "en-US"});
    Turn *turn = say_with(t, J({"utterances": ["$word $word2"], "lang": "et-EE"}),
                          text(t, "{\"session\": %s}", merged(t, plugin_tiers(t), misleading)));
    expect_one(t, "it matches in the stated language, whatever the session says", turn, "$skill:go");

    /* In a turn core may set the session's lang to the round's; a query leaves the two apart. */
    expect_value(t, "also where the session's own language is left as it came", skill_claimed(t, misleading),
                 J("$skill"));
}

SUITE("PIPELINE-1/4.1/plugin-declares-language", STOCK_MATCHERS)
{
    expect_value(t, "the Match has the language", json_at(match_for(t, J(["$word $word2"])), "lang"),
                 J("et-EE"));
}

SUITE("PIPELINE-1/4.1/plugin-names-the-candidate", STOCK_MATCHERS)
{
    expect_value(t, "the Match has the winning candidate",
                 json_at(match_for(t, J(["$word $word2", "$word3"])), "utterance"), J("$word $word2"));

    /* A plugin need not match this one, but may not hand back its own tidied form of it. */
    const char *phrase = expand(t, "$word $word2");
    let(t, "capitalised", text(t, "%c%s", g_ascii_toupper(*phrase), phrase + 1));
    Turn *turn = say_with(t, J({"utterances": ["$capitalised"], "lang": "et-EE"}),
                          text(t, "{\"session\": %s}", plugin_tiers(t)));
    const Frame *shown = await_frame(t, turn, "call intent-a.transform");
    if (!shown->missing)
        expect_that(t, "it is the candidate to the letter",
                    matches(t, json_at(shown->data, "intent.utterance"), J("$capitalised")), "other text");
}

SUITE("PIPELINE-1/4.1/plugin-match-well-formed", STOCK_MATCHERS)
{
    /* OVOS's Match holds the intent's name in match_type, and its slots in match_data. */
    const json_t *match = match_for(t, J(["$word $word2"]));
    expect_value(t, "it names the handler", match, J({"skill_id": "$skill", "match_type": "$skill:go"}));
    expect_value(t, "it has an utterance", match, J({"utterance": "@text"}));
    expect_value(t, "its slots are strings", match,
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
    const char *session = with_response_mode(t, merged(t, engaged(t, "$skill"), denied), "$skill", 60);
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
    let(t, "then", parse(t, text(t, "%.0f", unix_time() - 5)));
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
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
    Scope *asked = emit(t, "intent.service.intent.get", J({"utterance": "$word $word2", "lang": "et-EE"}),
                        text(t, "{\"session\": %s}", plugin_tiers(t)));
    given(t, "the plugin matches", asked, "intent.service.intent.reply" J({"data": {"intent": "@object"}}));
    expect_none(t, "it does not act on the match itself", asked, "*:*|$skill*|" SPEAK);
    expect_dispatch(t, "it still matches afterwards", "$word $word2", "$skill:go", IN_STOCK_LANG);
}

static void expect_plugin_filters(Case *t, const char *denial)
{
    register_phrase(t, "$skill:go", "$word $word2", IN_STOCK_LANG);
    given_matchable(t, "$word $word2", "$skill:go", IN_STOCK_LANG);
    given_value(t, "undenied, the plugin claims it", skill_claimed(t, NULL), J("$skill"));
    expect_value(t, "the plugin does not claim it", skill_claimed(t, denial), J({"@not": "$skill"}));
}

SUITE("PIPELINE-1/5.3/plugin-filters-skills", STOCK_MATCHERS)
{
    expect_plugin_filters(t, J({"blacklisted_skills": ["$skill"]}));
}

SUITE("PIPELINE-1/5.4/plugin-filters-intents", STOCK_MATCHERS)
{
    expect_plugin_filters(t, J({"blacklisted_intents": ["$skill:go"]}));
}
