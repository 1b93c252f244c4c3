#include "PIPELINE-1/rounds.h"

SUITE("PIPELINE-1/4/match-arguments", .needs = CORE)
{
    say_with(t, J({"utterances": ["$word", "$word2 $word3"], "lang": "en-US"}),
             J({"session": {"pipeline": ["first"], "site_id": "$id_site"}}));
    const Frame *match = given_call(t, "first.match")->frame;
    expect_match(t, "the plugin gets every candidate", match,
                 J({"data": {"utterances": {"@unordered": ["$word", "$word2 $word3"]}}}));
    expect_match(t, "the plugin gets the entry's session", match,
                 J({"data": {"session": {"session_id": "$session", "site_id": "$id_site"}}}));
}

/* The deployment's own language is pt-PT, and each rung has another, so that the tag shows which one won. */
static const struct evidence {
    CaseInfo info;
    const char *data, *session, *resolved;
} evidence[] = {
    {CASE("stated"), J({"lang": "de-DE"}), J({"lang": "it-IT", "stt_lang": "fr-FR"}), "de-DE"},
    {CASE("transcribed"), NULL, J({"lang": "it-IT", "stt_lang": "fr-FR"}), "fr-FR"},
    {CASE("detected"), NULL, J({"lang": "it-IT", "detected_lang": "es-ES"}), "es-ES"},
    {CASE("requested"), NULL, J({"lang": "it-IT", "request_lang": "de-DE"}), "de-DE"},
    {CASE("preferred"), NULL, J({"lang": "it-IT"}), "it-IT"},
};

static void expect_every_plugin_gets(Case *t, const struct evidence *row)
{
    Turn *turn =
        say_with(t, merged(t, J({"utterances": ["$word"]}), row->data),
                 nested(t, "session", merged(t, J({"pipeline": ["first", "second"]}), row->session)));
    given_unmatched(t, turn);
    expect_each(t, "each call has the resolved language", turn, "call *.match",
                fill(t, J({"data": {"lang": $1}}), row->resolved));
    expect_sequence(t, "each plugin is asked once", turn, "call *.match", "first.match second.match");
}

SUITE("PIPELINE-1/4/language-resolved-once", .profile = &unusual_deployment, CASES(evidence))
{
    expect_every_plugin_gets(t, case_row(t));
}

static const struct evidence no_evidence[] = {
    {CASE("nothing-stated"), NULL, NULL, "pt-PT"},
    {CASE("empty-tag"), J({"lang": ""}), NULL, "pt-PT"},
    {CASE("null-tag"), J({"lang": null}), NULL, "pt-PT"},
};

SUITE("PIPELINE-1/4/deployment-language-last", .profile = &unusual_deployment, CASES(no_evidence))
{
    expect_every_plugin_gets(t, case_row(t));
}
