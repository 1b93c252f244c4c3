#include "support/locale.h"
#include "support/registrations.h"

static const CaseInfo linter[] = {CASE("spec-tools", .needs = SKILLS, .packages = "ovos-spec-tools")};

static void expect_files_load_as(Case *t, Locale *locale, const char *expected)
{
    const char *file;
    json_t *samples;
    json_t *files = parse(t, expected);
    json_object_foreach (files, file, samples)
        expect_value(t, file, loaded(t, locale, file), dump(t, samples));
}

SUITE("INTENT-2/2/found-in-subfolders", CASES(loaders), .smoke = true)
{
    Locale *locale = locale_of(
        t, J({"dialog/x/deep.intent": "one", "vocab/y/deep.dialog": "Two.", "a/b/c/deep.voc": "three",
              "a/deep.entity": "four", "b/deep.blacklist": "five"}));
    expect_files_load_as(t, locale,
                         J({"deep.intent": ["one"], "deep.dialog": ["Two."], "deep.voc": ["three"],
                            "deep.entity": ["four"], "deep.blacklist": ["five"]}));

    locale =
        locale_of(t, J({"a/go.intent": "go {way}", "b/c/go.required": "way", "d/e/deep.prompt": "Six."}));
    expect_files_load_as(t, locale, J({"go.required": ["way"]}));
    if (loader_is_library(t))
        expect_files_load_as(t, locale, J({"deep.prompt": "Six."}));
}

SUITE("INTENT-2/2/roles-keep-names-apart", CASES(loaders))
{
    Locale *locale =
        locale_of(t, J({"ok.intent": "one", "ok.dialog": "Two.", "ok.voc": "three", "ok.entity": "four",
                        "ok.blacklist": "five"}));
    expect_files_load_as(
        t, locale,
        J({"ok.intent": ["one"], "ok.dialog": ["Two."], "ok.voc": ["three"], "ok.entity": ["four"],
           "ok.blacklist": ["five"]}));
}

SUITE("INTENT-2/2/duplicate-is-malformed", CASES(loaders))
{
    locale_of(t, NULL);
    Locale *locale = try_locale(
        t, J({"a/go.intent": "one", "b/go.intent": "two", "a/say.dialog": "One.", "say.dialog": "Two."}));
    /* Which of the two a loader takes depends on the file system. */
    expect_nothing(t, "neither intent is loaded", locale ? loaded(t, locale, "go.intent") : json_null(),
                   "one is");
    expect_nothing(t, "neither dialog is spoken", locale ? loaded(t, locale, "say.dialog") : json_null(),
                   "one is");
    const char *roles[] = {"voc", "entity", "blacklist"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        locale =
            try_locale(t, fill(t, J({"a/set.$1": "one", "b/set.$1": "two", "set.intent": "host"}), roles[i]));
        expect_nothing(t, text(t, "neither .%s is loaded", roles[i]),
                       locale ? loaded(t, locale, text(t, "set.%s", roles[i])) : json_null(), "one is");
    }
}

SUITE("INTENT-2/2/base-names", CASES(linter))
{
    Locale *good = locale_of(t, J({"go_2.intent": "go", "2nd.voc": "second"}));
    given_value(t, "good names draw no finding", lint_findings(t, good->folder), "[]");
    const char *names[] = {"Go.intent", "go home.intent", "go-home.dialog", "go.home.voc",
                           "é.voc",     "2nd.entity",     "Go.blacklist",   "Go.prompt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        let(t, "name", names[i]);
        expect_value(t, text(t, "%s is an error", names[i]),
                     lint_findings(t, locale_of(t, J({"$name": "go"}))->folder),
                     J({"@has": {"severity": "error", "path": {"@contains": "$name"}}}));
    }
}

SUITE("INTENT-2/2/language-folder-in-any-case", CASES(loaders))
{
    /* A near language stands by, so that a fallback does not pass for a match. */
    Locale *locale = locale_beside_a_control(t, J({
        "skill/EN-us/go.intent": "right", "skill/EN-us/say.dialog": "Right.",
        "skill/en-GB/go.intent": "wrong", "skill/en-GB/say.dialog": "Wrong.",
        "skill/EN-us/way.voc": "right", "skill/EN-us/way.entity": "right",
        "skill/en-GB/way.voc": "wrong", "skill/en-GB/way.entity": "wrong", "skill/de-DE/go.intent": "falsch"}));
    expect_files_load_as(t, locale, J({"go.intent": ["right"], "say.dialog": ["Right."],
                                       "way.voc": ["right"], "way.entity": ["right"]}));
}

SUITE("INTENT-2/2.1/user-file-replaces-the-skills", CASES(loaders))
{
    Locale *locale = locale_of(t, J({
        "a/go.intent": "old\nolder", "a/say.dialog": "Old.", "word.voc": "old", "kept.intent": "kept", "kept.dialog": "Kept.",
        "user/en-US/b/go.intent": "new", "user/en-US/b/say.dialog": "New.", "user/en-US/word.voc": "new"}));
    expect_files_load_as(t, locale, J({"go.intent": ["new"], "say.dialog": ["New."], "word.voc": ["new"],
                                       "kept.intent": ["kept"], "kept.dialog": ["Kept."]}));

    locale = locale_of(
        t,
        J({"set.entity": "old", "set.blacklist": "old", "set.prompt": "Old.", "set.intent": "host",
           "user/en-US/set.entity": "new", "user/en-US/set.blacklist": "new", "user/en-US/set.prompt": "New."}));
    expect_files_load_as(t, locale, J({"set.entity": ["new"], "set.blacklist": ["new"]}));
    if (loader_is_library(t))
        expect_files_load_as(t, locale, J({"set.prompt": "New."}));
    else
        expect_none(
            t, "the replaced entity is never sent", locale->sent,
            fill(t, REGISTER_ENTITY J({"data": {"skill_id": $1, "samples": ["old"]}}), locale->skill));

    Locale *other = locale_of(t, J({"go.intent": "english", "user/de-DE/go.intent": "deutsch"}));
    expect_value(t, "an override in another language changes nothing", loaded(t, other, "go.intent"),
                 J(["english"]));
}

SUITE("INTENT-2/2.1/skill-file-replaces-the-cores", CASES(loaders))
{
    /* ovos-workshop ships cancel.voc; the library is told where the core's files are. */
    Locale *bare = locale_of(t, NULL), *own = locale_of(t, J({"cancel.voc": "aye"}));
    if (!loader_is_library(t)) {
        expect_value(t, "the core's file serves a skill that has none", loaded(t, bare, "cancel.voc"),
                     J({"@has": "cancel"}));
        expect_value(t, "the skill's own replaces it", loaded(t, own, "cancel.voc"), J(["aye"]));
        return;
    }
    Locale *core = locale_of(t, J({"cancel.voc": "cancel"}));
    run_python(t, host(t),
               fill(t, PY(from ovos_spec_tools import LocaleResources;
                          bare = LocaleResources($1, $3); own = LocaleResources($2, $3)), bare->folder,
                    own->folder, core->folder));
    expect_match(t, "the core's file serves a skill that has none",
                 try_python(t, host(t), PY(bare.load_vocabulary("cancel", "en-US"))),
                 J({"data": {"value": ["cancel"]}}));
    expect_match(t, "the skill's own replaces it",
                 try_python(t, host(t), PY(own.load_vocabulary("cancel", "en-US"))),
                 J({"data": {"value": ["aye"]}}));
}

SUITE("INTENT-2/2.3/missing-vocabulary-is-an-error", CASES(loaders))
{
    Locale *locale = locale_of(
        t, J({"go.intent": "go <way>", "skill/de-DE/go.intent": "geh <way>", "skill/de-DE/way.voc": "hoch"}));
    expect_value(t, "the intent is refused in the language that lacks it", loaded(t, locale, "go.intent"),
                 "null");
}

SUITE("INTENT-2/2.3/parity-report", CASES(linter))
{
    Locale *locale = locale_of(t, J({"skill/de-DE/control.intent": "gut", "lonely.dialog": "Hi.",
                                     "buy.intent": "buy {thing}", "skill/de-DE/buy.intent": "kauf {ding}"}));
    const json_t *findings = lint_findings(t, locale->folder);
    if (!matches(t, findings, J({"@has": {"message": {"@regex": "(?i)lonely|parity"}}})))
        absent(t, "the linter of ovos-spec-tools does not report parity");
    expect_value(t, "the missing file is named", findings,
                 J({"@has": {"message": {"@regex": "lonely.*dialog|dialog.*lonely"}}}));
    expect_value(t, "the intent whose slots differ is named", findings,
                 J({"@has": {"message": {"@contains": "buy"}}}));
    expect_value(t, "neither is called an error", findings, J({"@each": {"severity": {"@not": "error"}}}));
}
