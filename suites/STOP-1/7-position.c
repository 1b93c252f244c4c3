#include "support/poll.h"
#include "support/shipped.h"

SUITE("STOP-1/7/stop-stage-first", .needs = CORE)
{
    let(t, "plugin", STOP_PLUGIN);
    expect_value(t, "the default pipeline starts with the high tier", shipped_pipeline(t),
                 J({"@first": {"@either": ["$plugin-high", "stop_high"]}}));
}
