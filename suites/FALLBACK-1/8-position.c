#include "FALLBACK-1/stages.h"
#include "support/shipped.h"

SUITE("FALLBACK-1/8.1/catch-all-stage-last", .needs = CORE)
{
    const char *pipeline = handler_ids(t, shipped_pipeline(t));
    expect_that(t, "the low stage is the last", g_regex_match_simple("fallback\\S*low$", pipeline, 0, 0),
                pipeline);
    expect_that(t, "no higher stage follows a persona",
                !g_regex_match_simple("persona\\S*low .*fallback\\S*(high|medium)", pipeline, 0, 0),
                pipeline);
}

SUITE("FALLBACK-1/8.2/last-range-is-open", .needs = CORE)
{
    given_medium_is_reached(t);
    const char *stages = stages_reaching(t, 1000);
    expect_that(t, "the low stage asks priority 1000", g_str_equal(stages, "low"), *stages ? stages : "none");
}
