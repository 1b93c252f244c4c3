#include "FALLBACK-1/stages.h"
#include "support/shipped.h"

SUITE("FALLBACK-1/8.1/catch-all-stage-last", .needs = CORE)
{
    const char *pipeline = handler_ids(t, shipped_pipeline(t));
    expect_value(t, "the low stage is the last", pipeline, J({"@regex": "fallback[^ ]*low$$"}));
    expect_value(t, "no higher stage follows a persona", pipeline,
                 J({"@not": {"@regex": "persona[^ ]*low .*fallback[^ ]*(high|medium)"}}));
}

SUITE("FALLBACK-1/8.2/last-range-is-open", .needs = CORE)
{
    given_medium_is_asked(t);
    expect_text(t, "the low stage asks priority 1000", stages_asking(t, 1000), "low");
}
