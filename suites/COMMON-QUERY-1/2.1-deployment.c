#include "COMMON-QUERY-1/contest.h"
#include "support/handlers.h"
#include "support/shipped.h"

/* Of the two profiles, this one leaves the ceiling as the deployment has it. */
SUITE("COMMON-QUERY-1/2.1/match-bound", .profile = &with_reranker, .alone = true, .seconds = 5)
{
    always_answer(t, "reranker.rerank", PY([(0.9, "beta")]));
    Contest contest = open_contest(t, NULL);
    offer_answer(t, &contest, "beta", 0.8);
    guard_timing(t, contest.opening->at, CONTEST_CEILING / 2);
    allow_seconds(t, 30);
    await_frame(t, contest.turn, QUERY_DISPATCH "|" END_MARKER);
    expect_text(t, "an answer still wins once silent claimants have used up the ceiling",
                winning_answer(t, &contest), "beta");
}

SUITE("COMMON-QUERY-1/12/position", .needs = CORE)
{
    const char *pipeline = handler_ids(t, shipped_pipeline(t));
    if (!matches(t, text_value(t, pipeline), J({"@regex": "common.q"})))
        absent(t, "the deployment's pipeline has no common query stage");
    expect_value(t, "no intent matcher follows it", pipeline,
                 J({"@not": {"@regex": "common.q.*(adapt|padatious|padacioso|m2v)"}}));
    /* FALLBACK-1 §8.2 lets the higher fallback stages go first. */
    expect_value(t, "it precedes the catch-all stages", pipeline,
                 J({"@not": {"@regex": "(fallback|persona)[^ ]*low .*common.q"}}));
}
