/* What holds of every turn. */
#include "support/monitor.h"

#define MARKER_SECONDS 3.0

MONITOR(
    "PIPELINE-1/9.5/one-end-marker", .label = "each turn ends once",
    .topics = END_MARKER "|" UNMATCHED "|" CANCELLED "|" HANDLER_COMPLETE "|" HANDLER_ERROR,
    .passes =
        J([{"type": "ovos.utterance.handled"},
           {"type": "ovos.utterance.handle"}, {"type": "ovos.intent.unmatched"}, {"type": "ovos.utterance.handled"}]),
    .fails =
        J([{"type": "ovos.utterance.handle"}, {"type": "ovos.utterance.handled"}, {"type": "ovos.utterance.handled"}]))
{
    const TurnFacts *turn = turn_facts(w);
    if (!turn->identified && !turn->whole)
        return;
    if (g_str_equal(frame->topic, END_MARKER)) {
        rule_settled(w);
        rule_holds_if(w, turn->markers <= turn->utterances, "one end marker", "a second end marker");
    } else if (!turn->markers && !frame->legacy) { /* old cores send none */
        rule_owed(w, MARKER_SECONDS, "an end marker after the turn's last event", "no end marker");
    }
}
