#include "support/producers.h"
#include "support/skill.h"

/* Neither message has the clash: it comes of merging the second into the store. */
static void expect_no_clash_in_store(Case *t)
{
    use_fresh_default_session(t);
    given_match(t, "the store holds the list",
                default_turn(t, J({"lang": "en-US", "secondary_langs": ["de-DE", "es-ES"]})),
                J({"context": {"session": {"secondary_langs": ["de-DE", "es-ES"]}}}));
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "de-DE"}),
                          J({"session": {"session_id": "default", "lang": "de-DE"}}));
    const Frame *end = await_frame(t, turn, END_MARKER);
    expect_session(t, "the new lang leaves the list", end,
                   J({"lang": "de-DE", "secondary_langs": {"@not": {"@has": "de-DE"}}}));
    let_store_catch_up(t, turn, end);
}

static const CaseInfo clashes[] = {CASE("main"), CASE("default-session", .alone = true)};

SUITE("SESSION-1/3.2.2/secondary-excludes-lang", .profile = &configured_device, CASES(clashes))
{
    if (case_row(t) != clashes) {
        expect_no_clash_in_store(t);
        return;
    }
    /* The user speaks one of their other languages. */
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "de-DE"}),
                          J({"session": {"lang": "fr-FR", "secondary_langs": ["de-DE", "es-ES"]}}));
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    const char *primary = json_text_at(session_in(end), "lang") ?: "none";
    expect_session(t, "secondary_langs does not hold lang", end,
                   fill(t, J({"secondary_langs": {"@not": {"@has": $1}}}), primary));
}

/* The deployment has these two as well, so a merge of both lists would repeat them. */
SUITE("SESSION-1/3.2.2/secondary-has-no-duplicates", .profile = &configured_device)
{
    const Frame *end =
        unmatched_turn(t, J({"session": {"lang": "en-US", "secondary_langs": ["fr-FR", "de-DE"]}}));
    const json_t *tags = json_at(session_in(end), "secondary_langs"), *tag;
    given_value(t, "the list rides on", tags, J({"@has": "fr-FR"}));
    json_t *distinct = copy(t, NULL);
    size_t index;
    json_array_foreach (tags, index, tag)
        json_object_set(distinct, dump(t, tag), json_true());
    expect_session(t, "no tag is there twice", end,
                   fill(t, J({"secondary_langs": {"@length": $1}}), json_object_size(distinct)));
}

/* A whole turn to a real skill, whose dialog in each language that it has is that language's tag. */
static const Frame *speak_dialog_in_french_turn(Case *t, const char *output_lang)
{
    const char *langs[] = {"it-IT", "en-US", "de-DE", "fr-FR"};
    for (size_t i = 0; i < G_N_ELEMENTS(langs); i++)
        skill_file(t, "$skill", text(t, "locale/%s/greet.dialog", langs[i]), langs[i]);
    make_go_skill(t);
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "fr-FR"}),
                          fill(t, J({"session": {"lang": "fr-FR", "output_lang": $1}}), output_lang));
    claim(t, given_call(t, "third.match"), "$skill:go");
    Call *handler = given_call(t, "$skill.go");
    run_python(t, handler, PY(kept[$skill].speak_dialog("greet")));
    dismiss(t, handler);
    return given(t, "the skill speaks", turn, as_spoken(t, turn, SPEAK));
}

SUITE("SESSION-1/3.2.3/render-in-output-lang", .profile = &configured_device)
{
    const Frame *speech = speak_dialog_in_french_turn(t, "de-DE");
    expect_match(t, "the dialog is the one for output_lang", speech, J({"data": {"utterance": "de-DE"}}));
}

SUITE("SESSION-1/3.2.3/rendered-lang-is-stated", .profile = &configured_device)
{
    const Frame *speech = speak_dialog_in_french_turn(t, "ja-JP");
    given_match(t, "a dialog is rendered", speech, J({"data": {"utterance": {"@regex": "^..-..$$"}}}));
    expect_match(t, "data.lang names the language of the text", speech,
                 fill(t, J({"data": {"lang": $1}}), json_at(speech->data, "utterance")));
}

static const Frame *match_call(Case *t, const char *lang, const char *context)
{
    Turn *turn = say_with(t, merged(t, J({"utterances": ["$word"]}), lang), context);
    const Frame *call = await_frame(t, turn, "call third.match");
    await_frame(t, turn, END_MARKER);
    return call;
}

static const char *find_place_of_signals(Case *t)
{
    const char *heeded = J({"lang": "de-DE"});
    if (matches(t, match_call(t, NULL, J({"session": {"request_lang": "de-DE"}}))->data, heeded))
        return "session";
    return matches(t, match_call(t, NULL, J({"request_lang": "de-DE"}))->data, heeded) ? "context"
                                                                                       : "session";
}

/* The legacy dialect has the per-utterance signals beside the session. A hint that core never reads would
 * pass any check that it is not over-trusted. */
static const char *with_signals(Case *t, const char *signals)
{
    const char *context = nested(t, "session", signals);
    if (g_str_equal(once(t, "where core reads language signals", find_place_of_signals), "session"))
        return context;
    via_legacy(t);
    return merged(t, context, signals);
}

SUITE("SESSION-1/3.2.5/hint-is-no-guarantee", .profile = &configured_device)
{
    expect_match(t, "a payload in another language is matched in that one",
                 match_call(t, J({"lang": "fr-FR"}), with_signals(t, J({"request_lang": "de-DE"}))),
                 J({"data": {"lang": "fr-FR"}}));
}

static const struct observation {
    CaseInfo info;
    const char *signal;
} observations[] = {
    {CASE("stt-lang"), J({"stt_lang": "fr-FR"})},
    {CASE("detected-lang"), J({"detected_lang": "fr-FR"})},
};

SUITE("SESSION-1/3.2.5/hint-overrides-nothing", .profile = &configured_device, CASES(observations))
{
    const struct observation *row = case_row(t);
    const Frame *call =
        match_call(t, NULL, with_signals(t, merged(t, row->signal, J({"request_lang": "de-DE"}))));
    expect_match(t, "the hint does not decide the language", call, J({"data": {"lang": {"@not": "de-DE"}}}));
    expect_session(t, "the observation is kept", call, row->signal);
}

#define SIGNALS J({"stt_lang": "de-DE", "detected_lang": "fr-FR", "request_lang": "es-ES", "lang": "pt-PT"})

#define NO_OBSERVATIONS J({"stt_lang": "@absent", "detected_lang": "@absent", "request_lang": "@absent"})

/* Each rung has its own enabled language. A case takes the higher ones away, or spoils them. */
static const struct rung {
    CaseInfo info;
    const char *payload, *changes, *winner;
    const char *signal; /* the winner, where it has a legacy form */
} rungs[] = {
    {CASE("payload"), J({"lang": "en-US"}), NULL, "en-US", NULL},
    {CASE("stt-lang"), NULL, NULL, "de-DE", "stt_lang"},
    {CASE("detected-lang"), NULL, J({"stt_lang": "@absent"}), "fr-FR", "detected_lang"},
    {CASE("request-lang"), NULL, J({"stt_lang": "@absent", "detected_lang": "@absent"}), "es-ES",
     "request_lang"},
    {CASE("session-lang"), NULL, NO_OBSERVATIONS, "pt-PT", NULL},
    {CASE("deployment"), NULL,
     J({"stt_lang": "@absent", "detected_lang": "@absent", "request_lang": "@absent", "lang": "@absent"}),
     "it-IT", NULL},
    {CASE("empty-payload-lang"), J({"lang": ""}), NO_OBSERVATIONS, "pt-PT", NULL},
    {CASE("empty-signals"), NULL, J({"stt_lang": "", "detected_lang": "", "request_lang": "", "lang": ""}),
     "it-IT", NULL},
    {CASE("payload-not-enabled"), J({"lang": "ja-JP"}), NO_OBSERVATIONS, "pt-PT", NULL},
    {CASE("signals-not-enabled"), NULL,
     J({"stt_lang": "ja-JP", "detected_lang": "ko-KR", "request_lang": "fi-FI"}), "pt-PT", NULL},
    {CASE("session-lang-not-enabled"), NULL,
     J({"stt_lang": "@absent", "detected_lang": "@absent", "request_lang": "@absent", "lang": "ja-JP"}),
     "it-IT", NULL},
};

SUITE("SESSION-1/3.2.7/precedence", .profile = &configured_device, CASES(rungs))
{
    const struct rung *rung = case_row(t);
    expect_match(t, "the highest usable signal wins",
                 match_call(t, rung->payload, nested(t, "session", merged(t, SIGNALS, rung->changes))),
                 fill(t, J({"data": {"lang": $1}}), rung->winner));
    if (!rung->signal)
        return;
    const char *signal = fill(t, J({$1: $2}), rung->signal, rung->winner);
    const char *context = nested(t, "session", merged(t, signal, J({"lang": "pt-PT"})));
    expect_match(t, "in some form, it beats the preference", match_call(t, NULL, merged(t, context, signal)),
                 fill(t, J({"data": {"lang": $1}}), rung->winner));
}

#define STATED_LANG J({"utterances": ["$word"], "lang": "en-US"})

/* With a language in the payload, no reader can get by on any one signal. */
static const struct entry {
    CaseInfo info;
    const char *data, *beside_session;
} entries[] = {
    {CASE("main"), J({"utterances": ["$word"]}), NULL},
    {CASE("payload-lang"), STATED_LANG, NULL},
    {CASE("legacy-signal"), STATED_LANG, J({"stt_lang": "de-DE"})},
};

static Turn *say_with_signals(Case *t, const char *session)
{
    const struct entry *entry = case_row(t);
    const char *context = nested(t, "session", merged(t, SIGNALS, session));
    return say_with(t, entry->data, merged(t, context, entry->beside_session));
}

/* Whichever signal won, later readers must be told the same. */
SUITE("SESSION-1/3.2.7/resolved-lang-travels", .profile = &configured_device, CASES(entries))
{
    Turn *turn = say_with_signals(t, NULL);
    Call *call = given_call(t, "third.match");
    const char *told = fill(t, J({"data": {"lang": $1}}), json_at(call->args, "lang"));
    claim(t, call, "$skill:go");
    expect_match(t, "the handler is told", given(t, "the claim is dispatched", turn, "$skill:go"), told);
    expect_match(t, "observers of a match are told", await_frame(t, turn, MATCHED), told);
    finish_turn(t, turn);

    turn = say_with_signals(t, NULL);
    expect_match(t, "observers of a miss are told", given_unmatched(t, turn), told);
}

static const Profile multilingual = {
    .name = "multilingual",
    .needs = CORE,
    .setup.config = J({"secondary_langs": ["de-DE"], "intents": {"multilingual_matching": true}}),
};

static const struct entry rounds[] = {
    {CASE("main", .profile = &configured_device), J({"utterances": ["$word"]}), NULL},
    {CASE("payload-lang", .profile = &configured_device), STATED_LANG, NULL},
    {CASE("legacy-signal", .profile = &configured_device), STATED_LANG, J({"stt_lang": "de-DE"})},
    {CASE("multilingual-matching", .profile = &multilingual), STATED_LANG, NULL},
};

SUITE("SESSION-1/3.2.7/one-language-per-round", CASES(rounds))
{
    Turn *turn = say_with_signals(
        t, J({"secondary_langs": ["it-IT", "fr-FR"], "pipeline": ["first", "tiered-high", "second"]}));
    const Frame *first = given(t, "a plugin is asked", turn, "call first.match");
    given_unmatched(t, turn);
    expect_each(t, "every plugin is asked in the same language", turn, "call *.match*",
                fill(t, J({"data": {"lang": $1}}), json_at(first->data, "lang")));
}

SUITE("SESSION-1/3.2.7/signals-not-mutated", .profile = &configured_device)
{
    Turn *turn = say(t, "$word", SIGNALS);
    given_unmatched(t, turn);
    const Frame *end = await_frame(t, turn, END_MARKER);
    expect_session(t, "the preference is unchanged", end, J({"lang": "pt-PT"}));
    expect_session(t, "the observations are unchanged", end,
                   J({"stt_lang": "de-DE", "detected_lang": "fr-FR", "request_lang": "es-ES"}));
}

/* A client that leaves lang out cannot know that the deployment would fill in it-IT. */
static const struct lone {
    CaseInfo info;
    const char *secondary_langs;
} lone_signals[] = {
    {CASE("main"), NULL},
    {CASE("secondary-langs"), J(["de-DE"])},
    {CASE("secondary-langs-with-the-default"), J(["de-DE", "it-IT"])},
};

SUITE("SESSION-1/3.2.7/no-signal-assumed", .profile = &configured_device, CASES(lone_signals))
{
    const struct lone *lone = case_row(t);
    if (lone->secondary_langs) {
        given_match(t, "a bare session is served", match_call(t, NULL, NULL), "{}");
        const char *context = nested(t, "session.secondary_langs", lone->secondary_langs);
        expect_match(t, "secondary_langs alone gives a language", match_call(t, NULL, context),
                     J({"data": {"lang": "@text"}}));
        return;
    }
    const char *signal;
    json_t *signals = parse(t, merged(t, NO_OBSERVATIONS, J({"output_lang": "@absent"}))), *value;
    json_object_foreach (signals, signal, value) {
        const Frame *call = match_call(t, NULL, fill(t, J({"session": {$1: "de-DE"}}), signal));
        expect_match(t, text(t, "%s alone gives a language", signal), call, J({"data": {"lang": "@text"}}));
        json_t *others = copy(t, signals);
        json_object_del(others, signal);
        expect_session(t, text(t, "%s is not taken for the others", signal), call, dump(t, others));
    }
}

static const char *lang_of_match(Case *t)
{
    return json_text_at(match_call(t, J({"lang": "fr-FR"}), J({"session": {"lang": "de-DE"}}))->data, "lang");
}

static const char *lang_of_handler(Case *t)
{
    Scope *scope;
    Call *handler = run_go_handler(t, &scope, J({"lang": "fr-FR"}), J({"lang": "de-DE"}));
    return json_string_value(run_python(t, handler, PY(kept["$skill"].lang)));
}

static const char *lang_of_voice(Case *t)
{
    Scope *request = emit(t, "ovos.utterance.speak.b64", J({"utterance": "$nonce", "lang": "fr-FR"}),
                          J({"session": {"lang": "de-DE"}}));
    return json_text_at(await_frame(t, request, "call voice.get_tts")->data, "lang");
}

static const struct reader {
    CaseInfo info;
    const char *(*lang_used)(Case *t);
} readers[] = {
    {CASE("core", .profile = &configured_device), lang_of_match},
    {CASE("skill", .profile = &configured_device), lang_of_handler},
    {CASE("audio", .needs = AUDIO), lang_of_voice},
};

SUITE("SESSION-1/3.2.8/payload-lang-is-read", CASES(readers))
{
    const struct reader *reader = case_row(t);
    const char *lang = reader->lang_used(t);
    given_value(t, "a language is used", lang, J("@string"));
    expect_text(t, "it is the payload's, not the session's", lang, "fr-FR");
}
