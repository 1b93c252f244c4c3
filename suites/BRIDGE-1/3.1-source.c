#include "support/satellites.h"

static const json_t *source_for(Case *t, const char *satellite, const char *context)
{
    return json_at(note_from(t, satellite, context)->context, "source");
}

static void expect_usable_source(Case *t, const char *context)
{
    const json_t *source = source_for(t, "kitchen", context);
    expect_value(t, "the message has a source", source, J("@text"));
    expect_value(t, "the next one has the same", source_for(t, "kitchen", context), dump(t, source));
    if (source)
        expect(t, "it leads back to the participant", note_to(t, dump(t, source), NULL, NULL),
               "call kitchen.received");
}

SUITE("BRIDGE-1/3.1/source-stamped", .profile = &bridged)
{
    expect_usable_source(t, J({"source": "$peer"}));
}

SUITE("BRIDGE-1/3.1/source-generated", .profile = &bridged)
{
    expect_usable_source(t, NULL);
    expect_value(t, "an empty identifier is none", source_for(t, "kitchen", J({"source": ""})), J("@text"));
    expect_value(t, "a null identifier is none", source_for(t, "kitchen", J({"source": null})), J("@text"));
}

static const struct claim {
    CaseInfo info;
    const char *context;
} claims[] = {{CASE("no-identifier"), NULL}, {CASE("same-identifier"), J({"source": "$peer"})}};

SUITE("BRIDGE-1/3.1/sources-distinct", .profile = &bridged, CASES(claims))
{
    const struct claim *row = case_row(t);
    let(t, "taken", source_for(t, "kitchen", row->context));
    const char *another = J({"@all": ["@text", {"@not": "$taken"}]});
    expect_value(t, "the second participant has another source", source_for(t, "porch", row->context),
                 another);
    expect_value(t, "also when it gives the first one's as its own",
                 source_for(t, "porch", J({"source": "$taken"})), another);
}
