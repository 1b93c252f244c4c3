#include "FALLBACK-1/stages.h"
#include "support/shipped.h"

SUITE("FALLBACK-1/8.1/catch-all-stage-last", .needs = CORE)
{
    const json_t *stages = shipped_pipeline(t);
    const char *pipeline = handler_ids(t, stages);
    expect_that(t, "the low stage is the last", g_regex_match_simple("fallback\\S*low$", pipeline, 0, 0),
                pipeline);
    bool higher_follows = false, shadowed = false;
    for (size_t i = json_array_size(stages); i-- > 0;) {
        const json_t *stage = json_array_get(stages, i);
        higher_follows = higher_follows || matches(t, stage, J({"@regex": "fallback.*(high|medium)"}));
        shadowed |= higher_follows && matches(t, stage, J({"@regex": "persona.*low$$"}));
    }
    expect_that(t, "no higher stage follows a persona", !shadowed, pipeline);
}

SUITE("FALLBACK-1/8.2/last-range-is-open", .needs = CORE)
{
    given_medium_is_reached(t);
    const char *stages = stages_reaching(t, 1000);
    expect_that(t, "the low stage asks priority 1000", g_str_equal(stages, "low"), *stages ? stages : "none");
}
