#include "PIPELINE-1/rounds.h"
#include "support/fallback.h"

static void expect_plugins_asked(Case *t, const Turn *turn, const char *calls)
{
    given_unmatched(t, turn);
    expect_sequence(t, "these plugins are asked, in this order", turn, "call *.match*", calls);
}

typedef struct {
    CaseInfo info;
    const char *session, *calls;
} Composition;

static void expect_composition(Case *t)
{
    const Composition *row = case_row(t);
    expect_plugins_asked(t, say(t, "$word", row->session), row->calls);
}

static const struct default_denial {
    CaseInfo info;
    const char *session, *claim; /* no claim: the plugin itself is denied */
} default_denials[] = {
    {CASE("pipelines-omitted"), J({"pipeline": ["denied-plugin", "second"]}), NULL},
    {CASE("pipelines-empty"), J({"pipeline": ["denied-plugin", "second"], "blacklisted_pipelines": []}),
     NULL},
    {CASE("skills-omitted"), NULL, "denied-skill:go"},
    {CASE("skills-empty"), J({"blacklisted_skills": []}), "denied-skill:go"},
    {CASE("intents-omitted"), NULL, "some-skill:denied"},
    {CASE("intents-empty"), J({"blacklisted_intents": []}), "some-skill:denied"},
};

SUITE("PIPELINE-1/5/denylists-default", .profile = &unusual_deployment, CASES(default_denials))
{
    const struct default_denial *row = case_row(t);
    if (!row->claim) {
        expect_plugins_asked(t, say(t, "$word", row->session), "second.match");
        return;
    }
    given_first_can_win(t, "some-skill:allowed");
    Turn *turn = say_to_two(t, row->session);
    claim(t, given_call(t, "first.match"), row->claim);
    expect_next_plugin_wins(t, turn);
}

/* Core may make the second turn wait for the plugin, but not take the plugin's first refusal from it. */
static void expect_busy_plugin_is_asked(Case *t)
{
    say_to_two(t, NULL);
    Call *busy = given_call(t, "first.match");
    Turn *turn = say(t, "$word2", J({"pipeline": ["first", "second"]}));
    await_frame(t, turn, "call *.match");
    dismiss(t, busy);
    given_unmatched(t, turn);
    expect_sequence(t, "a plugin that is matching another turn of the session is still asked", turn,
                    "call *.match", "first.match second.match");
}

static const Composition orders[] = {
    {CASE("against-the-default"), J({"pipeline": ["second", "first", "third"]}),
     "second.match first.match third.match"},
    {CASE("tiers-apart"), J({"pipeline": ["tiered-low", "first", "tiered-high"]}),
     "tiered.match_low first.match tiered.match_high"},
    {CASE("overlapping-turns", .turns = 2), NULL, NULL},
};

SUITE("PIPELINE-1/5.1/order-followed", .needs = CORE, CASES(orders), .smoke = true)
{
    if (((const Composition *)case_row(t))->calls)
        expect_composition(t);
    else
        expect_busy_plugin_is_asked(t);
}

static const Composition unknown_ids[] = {
    {CASE("leading"), J({"pipeline": ["$id", "first"]}), "first.match"},
    {CASE("between"), J({"pipeline": ["second", "$id-high", "first"]}), "second.match first.match"},
};

SUITE("PIPELINE-1/5.1/unknown-id-skipped", .needs = CORE, CASES(unknown_ids))
{
    expect_composition(t);
}

SUITE("PIPELINE-1/5.1/unknown-id-logged", .needs = CORE)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["$id", "first"]}));
    given_unmatched(t, turn);
    expect(t, "a warning names the id", turn, core_warns(t, "$id"));
}

static const Composition no_preference[] = {
    {CASE("omitted"), NULL, "third.match second.match"},
    {CASE("empty"), J({"pipeline": []}), "third.match second.match"},
};

SUITE("PIPELINE-1/5.1/default-pipeline", .needs = CORE, CASES(no_preference))
{
    /* An earlier preference in the same session must not linger. */
    given_unmatched(t, say(t, "$word", J({"pipeline": ["first"]})));
    expect_composition(t);
}

static const Composition denials[] = {
    {CASE("requested"), J({"pipeline": ["first", "second"], "blacklisted_pipelines": ["first"]}),
     "second.match"},
    {CASE("in-the-default"), J({"blacklisted_pipelines": ["third"]}), "second.match"},
    {CASE("several"),
     J({"pipeline": ["first", "second", "third"], "blacklisted_pipelines": ["$id", "third", "first"]}),
     "second.match"},
    {CASE("every-tier"),
     J({"pipeline": ["tiered-high", "tiered", "second", "tiered-low"], "blacklisted_pipelines": ["tiered"]}),
     "second.match"},
    {CASE("real-plugins"), NULL, NULL},
};

/* Each entry by which a deployment can name a real plugin, its older alias among them. */
static const struct {
    const PollProtocol *protocol;
    const char *plugin, *entry;
} real_entries[] = {
    {&stop_poll, STOP_PLUGIN, STOP_PLUGIN "-high"},
    {&stop_poll, STOP_PLUGIN, "stop_high"},
    {&converse_poll, CONVERSE_PLUGIN, CONVERSE_PLUGIN},
    {&converse_poll, CONVERSE_PLUGIN, "converse"},
    {&fallback_poll, FALLBACK_PLUGIN, FALLBACK_PLUGIN "-medium"},
    {&fallback_poll, FALLBACK_PLUGIN, "fallback_medium"},
};

static void expect_real_plugins_denied(Case *t)
{
    fallback_poll.enlist(t, "$skill");
    for (size_t i = 0; i < G_N_ELEMENTS(real_entries); i++) {
        const PollProtocol *protocol = real_entries[i].protocol;
        const char *session = with_stages(t, recent_skills(t, "$skill"), real_entries[i].entry);
        Turn *control = run_or_skip_poll(t, protocol, session, "+$skill");
        finish_poll(t, control);
        if (first_frame(t, control, any_ping(t, protocol))->missing)
            continue; /* this stack has no such entry */
        const char *denial = fill(t, J({"blacklisted_pipelines": [$1]}), real_entries[i].plugin);
        Turn *turn = run_or_skip_poll(t, protocol, merged(t, session, denial), "+$skill");
        finish_poll(t, turn);
        expect_none(t, text(t, "%s polls nobody", real_entries[i].entry), turn, any_ping(t, protocol));
    }
}

SUITE("PIPELINE-1/5.2/denied-plugin-not-called", .needs = CORE, CASES(denials))
{
    const Composition *row = case_row(t);
    if (!row->calls) {
        expect_real_plugins_denied(t);
        return;
    }
    Turn *control = say(t, "$word", merged(t, row->session, J({"blacklisted_pipelines": "@absent"})));
    given(t, "undenied, the plugin is called", control, "call first.match|third.match|tiered.match_high");
    given_unmatched(t, control);

    Turn *turn = say(t, "$word", row->session);
    Call *next = await_call(t, "second.match");
    expect_none_yet(t, "the skip draws no event", turn, "*");
    dismiss(t, next);
    expect_plugins_asked(t, turn, row->calls);
}

static const Composition unknown_denials[] = {
    {CASE("unrelated"), J({"pipeline": ["first", "second"], "blacklisted_pipelines": ["$id"]}),
     "first.match second.match"},
    {CASE("part-of-an-id"),
     J({"pipeline": ["first", "second"], "blacklisted_pipelines": ["fir", "second-hand"]}),
     "first.match second.match"},
};

SUITE("PIPELINE-1/5.2/unknown-denial-harmless", .needs = CORE, CASES(unknown_denials))
{
    expect_composition(t);
}

static void expect_empty_denylist_omitted(Case *t, const char *field)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"]}), J({"session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    given(t, "the claim is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
    expect_none(t, "no frame has an empty list there", turn,
                fill(t, "*" J({"context": {"session": {$1: []}}}), field));
}

SUITE("PIPELINE-1/5.2/empty-list-omitted", .profile = &stock_plugins)
{
    expect_empty_denylist_omitted(t, "blacklisted_pipelines");
}

SUITE("PIPELINE-1/5.3/empty-list-omitted", .profile = &stock_plugins)
{
    expect_empty_denylist_omitted(t, "blacklisted_skills");
}

SUITE("PIPELINE-1/5.4/empty-list-omitted", .profile = &stock_plugins)
{
    expect_empty_denylist_omitted(t, "blacklisted_intents");
}

static void expect_claim_denied(Case *t, const char *session, const char *near_miss)
{
    Turn *turn = say_to_two(t, session);
    Call *denied = given_call(t, "first.match");
    claim_with(t, denied, "$skill:go",
               edited_session(t, denied,
                              J({"persona_id": "$id", "blacklisted_skills": [], "blacklisted_intents": []})));
    expect_next_plugin_wins(t, turn);
    expect_none(t, "its updated session is not used", turn,
                "*" J({"context": {"session": {"persona_id": "$id"}}}));

    Turn *allowed = say_to_two(t, session);
    claim(t, given_call(t, "first.match"), near_miss);
    expect_one(t, "what is not listed is dispatched", allowed, near_miss);

    Turn *later = say_to_two(t, session);
    claim(t, given_call(t, "second.match"), "$skill:go");
    expect_none(t, "a later plugin's claim is checked too", later, "$skill:go");
}

/* Names that a role has reserved, and a plugin's claim for itself, get no way round the check. */
static void expect_no_claim_is_exempt(Case *t, const char *denial)
{
    const char *topics[] = {"$skill:converse", "$skill:response", "$skill:stop", "$skill:fallback",
                            "first:common_query"};
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        Turn *turn = say(t, "$word", merged(t, denial, J({"pipeline": ["first"]})));
        claim(t, given_call(t, "first.match"), topics[i]);
        expect_none(t, text(t, "a claim for %s is checked too", topics[i]), turn, topics[i]);
        await_frame(t, turn, text(t, "%s|" END_MARKER, topics[i]));
    }
}

SUITE("PIPELINE-1/5.3/denied-skill-is-a-decline", .needs = CORE)
{
    expect_claim_denied(t, J({"blacklisted_skills": ["$skill3", "$skill"]}), "$skill-extra:go");
    expect_no_claim_is_exempt(t, J({"blacklisted_skills": ["$skill", "first"]}));
}

static const struct claimant {
    CaseInfo info;
    const PollProtocol *protocol;
} claimants[] = {
    {CASE("main"), NULL},
    {CASE("stop-plugin"), &stop_poll},
    {CASE("converse-plugin"), &converse_poll},
    {CASE("fallback-plugin"), &fallback_poll},
};

static void expect_real_claim_denied(Case *t, const PollProtocol *protocol)
{
    const char *session = protocol->enlist(t, "$skill"),
               *intent = expand(t, text(t, "$skill:%s", protocol->intent));
    given_winner(t, "undenied, the skill wins", run_poll(t, protocol, session, "+$skill"), intent);
    session = merged(t, session, fill(t, J({"blacklisted_intents": [$1]}), intent));
    expect_winner(t, "the plugin's claim is passed over", run_or_skip_poll(t, protocol, session, "+$skill"),
                  NO_MATCH);
}

SUITE("PIPELINE-1/5.4/denied-intent-is-a-decline", .needs = CORE, CASES(claimants))
{
    const PollProtocol *protocol = ((const struct claimant *)case_row(t))->protocol;
    if (protocol) {
        expect_real_claim_denied(t, protocol);
        return;
    }
    expect_claim_denied(t, J({"blacklisted_intents": ["$skill3:go", "$skill:go"]}), "$skill:go_on");
    expect_no_claim_is_exempt(
        t,
        J({"blacklisted_intents": ["$skill:converse", "$skill:response", "$skill:stop", "$skill:fallback", "first:common_query"]}));

    Turn *turn = say_to_two(t, J({"blacklisted_intents": ["$skill:go"]}));
    claim(t, given_call(t, "first.match"), "$skill4:go");
    expect_one(t, "another skill's intent of that name is dispatched", turn, "$skill4:go");
}

SUITE("PIPELINE-1/5.4/bare-name-not-broadened", .needs = CORE)
{
    Turn *turn = say_to_two(t, J({"blacklisted_intents": ["go"]}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    expect_one(t, "an intent of that name is dispatched", turn, "$skill:go");
}

SUITE("PIPELINE-1/5.4/denial-in-every-language", .profile = &unusual_deployment)
{
    given_first_can_win(t, "$skill:go");
    const char *languages[] = {"de-DE", "pt-PT"};
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        Turn *turn = say_with(t, fill(t, J({"utterances": ["$word"], "lang": $1}), languages[i]),
                              J({"session": {"pipeline": ["first"], "blacklisted_intents": ["$skill:go"]}}));
        claim(t, given_call(t, "first.match"), "$skill:go");
        expect_none(t, text(t, "it is denied in %s", languages[i]), turn, "$skill:go");
    }
}

static const struct relaxation {
    CaseInfo info;
    const char *denylists;
} relaxations[] = {
    {CASE("emptied"), J({"blacklisted_pipelines": [], "blacklisted_skills": [], "blacklisted_intents": []})},
    {CASE("replaced"),
     J({"blacklisted_pipelines": ["x"], "blacklisted_skills": ["y"], "blacklisted_intents": ["y:z"]})},
};

SUITE("PIPELINE-1/5.5/denylists-reimposed", .needs = CORE, CASES(relaxations))
{
    Turn *turn = say_to_two(t, J({
        "blacklisted_pipelines": ["third"], "blacklisted_skills": ["$skill2"], "blacklisted_intents": ["$skill3:go"]}));
    Call *match = given_call(t, "first.match");
    const char *changes = merged(t, ((const struct relaxation *)case_row(t))->denylists,
                                 J({"intent_context": {"topic": {"value": "$word2"}}}));
    claim_with(t, match, "$skill:go", edited_session(t, match, changes));
    given(t, "the updated session is dispatched", turn,
          "$skill:go" J({"context": {"session": {"intent_context": {"topic": "@object"}}}}));
    finish_turn(t, turn);
    expect_each(t, "the denials are back", turn, "$skill:go|" END_MARKER, J({
        "context": {"session": {"blacklisted_pipelines": {"@has": "third"},
                                "blacklisted_skills": {"@has": "$skill2"},
                                "blacklisted_intents": {"@has": "$skill3:go"}}}}));
}

/* The members of SESSION-1's class that the row above leaves. */
static const char *overrides(Case *t, const char *site, const char *pipeline, const char *chain)
{
    return fill(t, J({"site_id": $1, "pipeline": $2, "audio_transformers": $3, "utterance_transformers": $3,
                      "metadata_transformers": $3, "intent_transformers": $3, "dialog_transformers": $3,
                      "tts_transformers": $3}),
                parse(t, site), parse(t, pipeline), parse(t, chain));
}

static const struct redirection {
    CaseInfo info;
    const char *inbound_chain, *site, *pipeline, *chain;
} redirections[] = {
    {CASE("replaced"), J(["a", "b"]), J("elsewhere"), J(["second", "first"]), J(["b", "c"])},
    {CASE("emptied"), J(["a", "b"]), J(null), J([]), J([])},
    {CASE("introduced"), J("@absent"), J("elsewhere"), J(["third"]), J(["c"])},
};

SUITE("PIPELINE-1/5.5/overrides-reimposed", .needs = CORE, CASES(redirections))
{
    const struct redirection *row = case_row(t);
    const char *inbound = overrides(t, J("$id_site"), J(["first", "second"]), row->inbound_chain);
    Turn *turn = say(t, "$word", inbound);
    Call *match = given_call(t, "first.match");
    const char *changes = merged(t, overrides(t, row->site, row->pipeline, row->chain),
                                 J({"intent_context": {"topic": {"value": "$word2"}}}));
    claim_with(t, match, "$skill:go", edited_session(t, match, changes));
    const Frame *dispatch =
        given(t, "the updated session is dispatched", turn,
              "$skill:go" J({"context": {"session": {"intent_context": {"topic": "@object"}}}}));
    const char *as_before = nested(t, "context.session", inbound);
    expect_match(t, "the dispatch has the inbound values", dispatch, as_before);
    expect_match(t, "so has the end marker", finish_turn(t, turn), as_before);
}

static const Composition emptied[] = {
    {CASE("all-unknown"), J({"pipeline": ["$id", "$id2"]}), NULL},
    {CASE("all-denied"), J({"pipeline": ["first"], "blacklisted_pipelines": ["first"]}), NULL},
    {CASE("some-of-each"), J({"pipeline": ["$id", "tiered-high"], "blacklisted_pipelines": ["tiered"]}),
     NULL},
};

SUITE("PIPELINE-1/5.5/no-fallback-when-emptied", .needs = CORE, CASES(emptied))
{
    Turn *control = say(t, "$word", NULL);
    given(t, "the default pipeline has a plugin", control, "call third.match");
    Turn *turn = say(t, "$word", ((const Composition *)case_row(t))->session);
    expect_one(t, "the turn is unmatched", turn, as_spoken(t, turn, UNMATCHED));
    expect_none(t, "no plugin is asked", turn, "call *.match*");
}
