#include "support/locale.h"

SUITE("INTENT-1/5.1/unfilled-phrase-not-spoken", CASES(loaders))
{
    Locale *locale = locale_of(t, J({"trip.dialog": "From {here} to {there}."}));
    expect_value(t, "with every value it is spoken",
                 rendered(t, locale, "trip", J({"here": "Faro", "there": "Oslo"})), J("From Faro to Oslo."));
    expect_value(t, "with one missing it is not", rendered(t, locale, "trip", J({"here": "Faro"})), "null");
    expect_value(t, "with none it is not", rendered(t, locale, "trip", NULL), "null");
}

SUITE("INTENT-1/5.5/mixed-dialog-refused", CASES(loaders))
{
    Locale *locale =
        locale_of(t, J({"same.dialog": "Hi {a}.\nHi {a}.", "other.dialog": "Hi {a}.\nHi {b}.",
                        "fewer.dialog": "Hi {a} and {b}.\nHi {a}.", "none.dialog": "Hi {a}.\nHi."}));
    const char *values = J({"a": "Ana", "b": "Bo"});
    given_value(t, "phrases with the same slots are spoken", rendered(t, locale, "same", values),
                J("Hi Ana."));
    /* Any of the phrases could be chosen, so only the fact of speaking is reported. */
    expect_nothing(t, "not with other slots", rendered(t, locale, "other", values), "spoken");
    expect_nothing(t, "not with fewer", rendered(t, locale, "fewer", values), "spoken");
    expect_nothing(t, "not beside a phrase with none", rendered(t, locale, "none", values), "spoken");
}

SUITE("INTENT-1/5.5/dialog-slots-compared-bare", CASES(loaders))
{
    Locale *locale = locale_of(
        t, J({"typed.dialog": "At {date:when}.", "both.dialog": "At {when}.\nAt {date:when}.",
              "braces.dialog": "At {when}.\nAt {{when}}.", "optional.dialog": "At {when}.\nAt [{when}]."}));
    const char *value = J({"when": "noon"});
    expect_value(t, "a typed slot is filled by its bare name", rendered(t, locale, "typed", value),
                 J("At noon."));
    expect_value(t, "both kinds of brace are one slot", rendered(t, locale, "braces", value), J("At noon."));
    expect_value(t, "an optional slot is still declared", rendered(t, locale, "optional", value), J("@text"));
    /* Enough renderings for each phrase to be chosen. */
    bool always = true;
    for (int i = 0; i < 24 && always; i++)
        always = matches(t, rendered(t, locale, "both", value), J("At noon."));
    expect_text(t, "a typed and an untyped phrase go together", always ? "At noon." : "refused", "At noon.");
}

SUITE("INTENT-1/5.5/intent-may-mix-slots", CASES(loaders))
{
    Locale *locale = locale_of(t, J({"play.intent": "play {song}\nplay {song} by {artist}\nplay on"}));
    expect_value(t, "every line is loaded", loaded(t, locale, "play.intent"),
                 J(["play on", "play {song}", "play {song} by {artist}"]));
}

SUITE("INTENT-1/7/renderer-expands", CASES(loaders))
{
    Locale *locale = locale_of(
        t, J({"hail.voc": "Ahoy", "groups.dialog": "(Hi|Hi)[, {name}]!", "named.dialog": "<hail>, {name}!"}));
    const char *value = J({"name": "Ana"});
    expect_value(t, "groups are resolved", rendered(t, locale, "groups", value),
                 J({"@either": ["Hi, Ana!", "Hi!"]}));
    expect_value(t, "references are resolved", rendered(t, locale, "named", value), J("Ahoy, Ana!"));
}
