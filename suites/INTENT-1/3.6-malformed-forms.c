#include "INTENT-1/vectors.h"

static void expect_refused(Case *t, const char *const *templates)
{
    Vector *vectors = allocate(t, sizeof *vectors * (g_strv_length((char **)templates) + 1));
    for (size_t i = 0; templates[i]; i++)
        vectors[i].template = templates[i];
    expect_vectors(t, vectors, NULL);
}

/* A loader may read each role with other code. */
static void expect_refused_in_other_roles(Case *t, const char *template)
{
    const char *roles[] = {"voc", "entity", "dialog"};
    Locale *locale =
        locale_beside_a_control(t, fill(t, J({"bad.voc": $1, "bad.entity": $1, "bad.dialog": $1}), template));
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        expect_nothing(t, text(t, ".%s: %s", roles[i], template),
                       loaded(t, locale, text(t, "bad.%s", roles[i])), "accepted");
}

SUITE("INTENT-1/3.6/unbalanced-refused", CASES(loaders))
{
    expect_refused(t, (const char *[]){"go (up|down", "go up|down)", "go [up", "go up]", "go {way", "go way}",
                                       "go <way", "go way>", "go ([up|down)]", "go {{way}", "go {way}}",
                                       "go )up|down(", NULL});
    expect_refused_in_other_roles(t, "go (up|down");
}

SUITE("INTENT-1/3.6/empty-group-refused", CASES(loaders))
{
    expect_refused(t, (const char *[]){"go () home", "go (up|() down)", NULL});
    expect_refused_in_other_roles(t, "go () home");
}

SUITE("INTENT-1/3.6/empty-sample-refused", CASES(loaders))
{
    const Vector vectors[] = {
        {"(|)", NULL}, {"[go]", NULL}, {"(go|) [home]", NULL}, {"go [home]", J(["go", "go home"])}, {0}};
    expect_vectors(t, vectors, NULL);
    expect_refused_in_other_roles(t, "[go]");
}

SUITE("INTENT-1/3.6/slot-only-refused", CASES(loaders))
{
    expect_refused(t, (const char *[]){"{thing}", "{{thing}}", "{number:thing}", "({thing})", NULL});
}

SUITE("INTENT-1/3.6/adjacent-slots-refused", CASES(loaders))
{
    const Vector vectors[] = {
        {"mix {a}{b}", NULL},
        {"mix {a} {b}", NULL},
        {"mix {a} [and] {b}", NULL},
        {"mix {a} (and|) {b}", NULL},
        {"mix {a} (well|{b})", NULL},
        {"mix {{a}} {number:b}", NULL},
        {"mix {a} (and|with) {b}", J(["mix {a} and {b}", "mix {a} with {b}"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
}

SUITE("INTENT-1/3.6/repeated-slot-refused", CASES(loaders))
{
    expect_refused(t, (const char *[]){"mix {a} and {a}", "mix {a} and {date:a}", "mix {a} and {{a}}",
                                       "(mix {a}|stir {a}) now", NULL});
}

SUITE("INTENT-1/3.6/undefined-reference-refused", CASES(loaders))
{
    expect_refused(t, (const char *[]){"say <nowhere>", "say [<nowhere>] now", NULL});
}

SUITE("INTENT-1/3.6/cyclic-reference-refused", CASES(loaders))
{
    /* A loader may refuse the whole skill for it, so the control is another skill. */
    Locale *control = locale_of(t, J({"say.intent": "say <one>", "one.voc": "a"}));
    given_value(t, "a reference loads", loaded(t, control, "say.intent"), J("@array"));
    Locale *cyclic =
        try_locale(t, J({"say.intent": "say <one>", "one.voc": "a <two>", "two.voc": "b\nc <one>"}));
    expect_value(t, "a cycle gives nothing", cyclic ? loaded(t, cyclic, "say.intent") : json_null(), "null");
    Locale *own = try_locale(t, J({"say.intent": "say <one>", "one.voc": "a\nb <one>"}));
    expect_value(t, "nor does a vocabulary that names itself",
                 own ? loaded(t, own, "say.intent") : json_null(), "null");
}

SUITE("INTENT-1/3.6/single-branch-folded", CASES(loaders))
{
    const Vector vectors[] = {
        {"go (right) home", J(["go right home"])}, {"go ((up|down))", J(["go up", "go down"])}, {0}};
    expect_vectors(t, vectors, NULL);
    expect_in_other_roles(t, "go (right) home", J(["go right home"]));
}

SUITE("INTENT-1/3.6/unknown-type-degrades", CASES(loaders))
{
    const Vector vectors[] = {
        {"cook {recipe:dish} now", J(["cook {dish} now"])},
        {"bake {{recipe:dish}} now", J([{"@either": ["bake {dish} now", "bake {{dish}} now"]}])},
        {0}};
    expect_vectors(t, vectors, NULL);
    Locale *locale = locale_of(t, J({"done.dialog": "Cooked {recipe:dish}."}));
    expect_value(t, ".dialog: Cooked {recipe:dish}.", rendered(t, locale, "done", J({"dish": "figs"})),
                 J("Cooked figs."));
}

/* The oddity is the nonce, so that a line about it can be told from the rest. */
static void expect_warning(Case *t, const char *files)
{
    Scope *log = watch(t);
    given_value(t, "the template loads", loaded(t, locale_of(t, files), "odd.intent"), J("@array"));
    expect(t, "a warning names it", log, "log skills" J({
        "data": {"level": {"@either": ["@absent", "WARNING"]}, "line": {"@contains": "odd$nonce"}}}));
}

SUITE("INTENT-1/3.6/single-branch-warned", CASES(loaders))
{
    expect_warning(t, J({"odd.intent": "go (odd$nonce) home"}));
}

SUITE("INTENT-1/3.6/unknown-type-warned", CASES(loaders))
{
    expect_warning(t, J({"odd.intent": "cook {odd$nonce:dish} now"}));
}
