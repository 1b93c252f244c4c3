/* Where a deployer puts the persona stages: the shipped pipeline, with `--config` over it. */
#include "support/handlers.h"
#include "support/persona.h"
#include "support/shipped.h"

/* Regular expressions for one stage. The plugin's lowest tier is its fallback stage. */
#define ANY_PERSONA_STAGE "\\S*persona\\S*"
#define PERSONA_FALLBACK "\\S*persona\\S*[-_](low|fallback)\\b"

/* The stages, parted by spaces. Both kinds are optional. */
static const char *pipeline_with(Case *t, const char *stage, const char *kind)
{
    const char *stages = handler_ids(t, shipped_pipeline(t));
    if (!g_regex_match_simple(stage, stages, 0, 0))
        absent(t, text(t, "the deployment's pipeline has no %s", kind));
    return stages;
}

static void expect_never(Case *t, const char *label, const char *stages, const char *regex)
{
    expect_text(t, label, g_regex_match_simple(regex, stages, 0, 0) ? stages : NULL, NULL);
}

SUITE("PERSONA-1/9/one-fallback-stage", .needs = CORE)
{
    expect_never(t, "there is no second one", pipeline_with(t, PERSONA_FALLBACK, "persona fallback"),
                 PERSONA_FALLBACK ".* " PERSONA_FALLBACK);
}

/* A lower tier guesses, so only the top tier of stop and of each matcher must come first. */
SUITE("PERSONA-1/10/position", .needs = CORE)
{
    const char *stages = pipeline_with(t, ANY_PERSONA_STAGE, "persona stage");
    expect_never(t, "none comes before stop", stages, ANY_PERSONA_STAGE ".* \\S*stop\\S*high");
    expect_never(t, "none comes before an intent matcher", stages,
                 ANY_PERSONA_STAGE ".* \\S*(adapt|padatious|padacioso)\\S*high");
    expect_never(t, "none comes before common query", stages, ANY_PERSONA_STAGE ".* \\S*common[-_]q");
}

SUITE("PERSONA-1/10/not-last", .needs = CORE)
{
    expect_value(t, "the lowest fallback tier comes after it",
                 pipeline_with(t, PERSONA_FALLBACK, "persona fallback"),
                 fill(t, J({"@regex": $1}), PERSONA_FALLBACK ".* \\S*fallback\\S*low\\b"));
}
