#include "INTENT-4/languages.h"

const Matcher matchers_by_languages[] = {
    PADACIOSO_MATCHER,
    PADATIOUS_MATCHER,
    ADAPT_MATCHER,
    {CASE("padacioso-one-language", .needs = CORE, .packages = "padacioso"), "ovos-padacioso-pipeline-plugin",
     REGISTER_TEMPLATE, "padacioso"},
};

bool in_two_languages(Case *t)
{
    return case_row(t) != &matchers_by_languages[3];
}
