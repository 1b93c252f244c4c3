#include "support/locale.h"
#include "support/polled_skill.h"

SUITE("INTENT-2/4.1/intent-is-the-union", CASES(loaders))
{
    Locale *locale =
        locale_of(t, J({"play.intent": "(play|start) {song}\nplay {song} [on {speaker}]\nshuffle"}));
    expect_value(t, "each sample once, with its slots", loaded(t, locale, "play.intent"),
                 J(["play {song}", "play {song} on {speaker}", "shuffle", "start {song}"]));
}

static void render_a_question(Case *t)
{
    skill_file(t, "$skill", "locale/en-US/confirm.dialog", "Shall I call {name}?\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    Turn *turn;
    dispatch_to(t, &turn, "$skill:ask", NULL);
    Call *handler = given_call(t, "$skill.ask");
    start_python(t, handler,
                 PY(kept[$skill].get_response("confirm", {"name": $word_name}, num_retries=0, wait=False)));
    expect_match(t, "a question is filled like any dialog", await_frame(t, turn, in_any_dialect(t, SPEAK)),
                 J({"data": {"utterance": "Shall I call $word_name?"}}));

    /* Left open, the question would hold its thread during other cases. */
    const Frame *waiting = await_frame(t, turn, "$skill.get_response.waiting");
    if (!waiting->missing)
        forward_from(t, waiting, "mycroft.skills.abort_question", J({"skill_id": "$skill"}), NULL);
    await_python(t, handler);
}

static const CaseInfo renderers[] = {LOADER_CASES, CASE("as-a-question", .needs = CORE | SKILLS)};

SUITE("INTENT-2/4.2/dialog-rendering", CASES(renderers))
{
    if (case_row(t) == &renderers[G_N_ELEMENTS(loaders)]) {
        render_a_question(t);
        return;
    }
    Locale *locale = locale_of(t, J({"heat.dialog": "(It's|Now,) {degrees}°C; {{sky}}!"}));
    expect_value(t, "one variant, with its case and punctuation",
                 rendered(t, locale, "heat", J({"degrees": "21", "sky": "Clear"})),
                 J({"@either": ["It's 21°C; Clear!", "Now, 21°C; Clear!"]}));
    /* Both variants come up, unless the line was expanded once and for all. */
    json_t *variants = parse(t, NULL);
    for (int i = 0; i <= 30 && json_object_size(variants) < 2; i++)
        json_object_set(variants, dump(t, rendered(t, locale, "heat", J({"degrees": "1", "sky": "x"}))),
                        json_true());
    expect_value(t, "a variant is picked at each rendering", json_object_size(variants), "2");
    expect_value(t, "a later rendering has its own values",
                 rendered(t, locale, "heat", J({"degrees": "5", "sky": "y"})),
                 J({"@either": ["It's 5°C; y!", "Now, 5°C; y!"]}));
}

SUITE("INTENT-2/4.2/every-slot-filled", CASES(loaders))
{
    Locale *locale = locale_of(t, J({"heat.dialog": "It is {{degrees}} and {sky}."}));
    given_value(t, "with both values it is spoken",
                rendered(t, locale, "heat", J({"degrees": "21", "sky": "clear"})), J("@text"));
    expect_value(t, "without the one in double braces it is not",
                 rendered(t, locale, "heat", J({"sky": "clear"})), "null");
}

SUITE("INTENT-2/4.2/phrases-share-their-slots", CASES(loaders))
{
    Locale *locale = locale_of(
        t, J({"same.dialog": "{a} and {b}.\n{b}, {a}.", "mixed.dialog": "{a} and {b}.\nOnly {a}."}));
    const char *values = J({"a": "Ana", "b": "Bo"});
    expect_value(t, "their order does not count", rendered(t, locale, "same", values),
                 J({"@either": ["Ana and Bo.", "Bo, Ana."]}));
    expect_nothing(t, "a file that mixes them is not spoken", rendered(t, locale, "mixed", values), "spoken");
}

static void expect_slot_free_roles(Case *t, const char *what, const char *content, const char *samples)
{
    const char *roles[] = {"entity", "voc", "blacklist"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        const char *file = text(t, "set.%s", roles[i]);
        Locale *locale =
            try_locale(t, fill(t, J({"$1": $2, "set.intent": "host", "part.voc": "noon"}), file, content));
        expect_value(t, text(t, "%s, in a .%s file", what, roles[i]),
                     locale ? loaded(t, locale, file) : json_null(), samples);
    }
}

SUITE("INTENT-2/4.3/slot-free-roles-load-alike", CASES(loaders))
{
    locale_of(t, NULL); /* the control, in a skill of its own, since a loader may refuse a skill whole */
    expect_slot_free_roles(t, "groups", "(tues|fri)day\n[next] week",
                           J(["friday", "next week", "tuesday", "week"]));
    expect_slot_free_roles(t, "a reference", "at <part>", J(["at noon"]));
    expect_slot_free_roles(t, "a slot", "at {time}", "null");
}

SUITE("INTENT-2/4.3/missing-entity-is-no-error", CASES(loaders))
{
    Locale *locale = locale_of(t, J({"buy.intent": "buy {thing} now"}));
    expect_value(t, "the intent loads", loaded(t, locale, "buy.intent"), J(["buy {thing} now"]));
    if (loader_is_library(t))
        expect_value(t, "the linter sees no error", lint_findings(t, locale->folder),
                     J({"@each": {"severity": {"@not": "error"}}}));
}

static const CaseInfo skill_only[] = {CASE("workshop", .needs = SKILLS)};

SUITE("INTENT-2/4.3/blacklist-pairing", CASES(skill_only))
{
    Locale *locale = locale_of(
        t, J({"ask.intent": "how tall is {person}", "person.blacklist": "he",
              "play.intent": "start it", "play.blacklist": "trailer", "watch.intent": "see the {play} now"}));
    let(t, "blacklist", locale->legacy ? "blacklisted_words" : "blacklist");
    expect_match(t, "one named after an intent suppresses it", registration_of(t, locale, "play"),
                 J({"data": {"$blacklist": ["trailer"]}}));
    expect_match(t, "one named after a slot excludes its values", registration_of(t, locale, "ask"),
                 J({"data": {"$blacklist": "@empty", "slot_blacklist": {"person": ["he"]}}}));
    expect_match(t, "an intent's is not also a slot's", registration_of(t, locale, "watch"),
                 J({"data": {"$blacklist": "@empty", "slot_blacklist": "@empty"}}));
}

SUITE("INTENT-2/4.5/required-names-loaded", CASES(loaders))
{
    Locale *locale =
        locale_of(t, J({"go.intent": "go {b_2} to {a} [by {c}]", "go.required": "# needed\nb_2\r\na\n"}));
    expect_value(t, "each line is a slot's name", loaded(t, locale, "go.required"), J(["a", "b_2"]));
}

/* The library loads one file at a time, so there it is the linter that holds the pair together. */
static void expect_definition_refused(Case *t, const char *label, const char *required)
{
    Locale *locale = locale_of(t, fill(t, J({"go.intent": "go {a} to {b}", "go.required": $1}), required));
    bool refused = loader_is_library(t)
                       ? matches(t, lint_findings(t, locale->folder), J({"@has": {"severity": "error"}}))
                       : registration_of(t, locale, "go")->missing;
    expect_text(t, label, refused ? "refused" : "accepted", "refused");
}

SUITE("INTENT-2/4.5/required-line-is-a-bare-name", CASES(loaders))
{
    expect_definition_refused(t, "not a group", "(a|b)");
    expect_definition_refused(t, "not a slot", "{a}");
    expect_definition_refused(t, "not two names", "a b");
}

SUITE("INTENT-2/4.5/required-names-declared", CASES(loaders))
{
    expect_definition_refused(t, "a name that no template has is malformed", "a\nc");
}
