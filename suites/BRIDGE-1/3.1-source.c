#include "support/satellites.h"

#define HAS_SOURCE J({"context": {"source": "@text"}})

static void expect_usable_source(Case *t, const char *context)
{
    const Frame *note = note_from(t, "kitchen", context);
    const json_t *source = json_at(note->context, "source");
    expect_match(t, "the message has a source", note, HAS_SOURCE);
    expect_match(t, "the next one has the same", note_from(t, "kitchen", context),
                 nested(t, "context.source", dump(t, source)));
    if (source)
        expect(t, "it leads back to the participant", note_to(t, source, NULL, NULL),
               "call kitchen.received");
}

SUITE("BRIDGE-1/3.1/source-stamped", .profile = &bridged, CASES(ways_in))
{
    const char *context = J({"source": "$peer"});
    if (case_row(t) == ways_in)
        expect_usable_source(t, context);
    const Frame *utterance = utterance_from(t, "kitchen", case_row(t), context);
    expect_match(t, "an utterance has a source", utterance, HAS_SOURCE);
    const json_t *source = json_at(utterance->context, "source");
    if (source)
        expect(t, "that leads back to the participant", note_to(t, source, NULL, NULL),
               "call kitchen.received");
}

SUITE("BRIDGE-1/3.1/source-generated", .profile = &bridged)
{
    expect_usable_source(t, NULL);
    expect_match(t, "an empty identifier is none", note_from(t, "kitchen", J({"source": ""})), HAS_SOURCE);
    expect_match(t, "a null identifier is none", note_from(t, "kitchen", J({"source": null})), HAS_SOURCE);
}

static const struct claim {
    CaseInfo info;
    const char *context;
} claims[] = {{CASE("no-identifier"), NULL}, {CASE("same-identifier"), J({"source": "$peer"})}};

SUITE("BRIDGE-1/3.1/sources-distinct", .profile = &bridged, CASES(claims))
{
    const struct claim *row = case_row(t);
    const json_t *taken = json_at(note_from(t, "kitchen", row->context)->context, "source");
    const char *another = fill(t, J({"context": {"source": {"@all": ["@text", {"@not": $1}]}}}), taken);
    expect_match(t, "the second participant has another source", note_from(t, "porch", row->context),
                 another);
    expect_match(t, "also when it gives the first one's as its own",
                 note_from(t, "porch", fill(t, J({"source": $1}), taken)), another);
}
