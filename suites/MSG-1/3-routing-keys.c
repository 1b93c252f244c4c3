#include "MSG-1/components.h"

SUITE("MSG-1/3.2/source-is-not-identity", .needs = CORE)
{
    /* The frame is from $skill, and its `source` says otherwise. */
    Turn *other, *turn;
    dispatch_to(t, &other, "$skill2:go", NULL);
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    complete_handler(t, dispatch, J({"source": "$skill2"}));
    expect_one(t, "the sender's own turn ends", turn, END_MARKER);
    expect_none(t, "the turn of the skill in `source` does not", other, END_MARKER);
}

static const char *empty_identifier(Case *t, const Frame *frame)
{
    const char *empty = J({"@either": ["", {"@has": ""}]});
    const char *key = matches(t, json_at(frame->context, "source"), empty)        ? "source"
                      : matches(t, json_at(frame->context, "destination"), empty) ? "destination"
                                                                                  : NULL;
    return key ? text(t, "%s has an empty %s", frame->type, key) : NULL;
}

SUITE("MSG-1/3.3/no-empty-identifier", CASES(working_components))
{
    const Frame *answered =
        await_frame(t, send_request(t, J({"source": "", "destination": "$peer"})), its_answer(t));
    expect_match(t, "an empty source is not sent back as the destination", answered,
                 J({"context": {"destination": {"@not": ""}}}));
    expect_no_frame_has(t, "no frame has an empty source or destination", empty_identifier);
}

SUITE("MSG-1/3.3/empty-identifier-is-absent", CASES(components))
{
    given_it_answers(t);
    Scope *asked = send_request(t, J({"source": "$peer", "destination": ""}));
    expect_match(t, "an empty destination is a broadcast", await_frame(t, asked, its_answer(t)),
                 J({"context": {"source": "$peer", "destination": "$peer"}}));
    asked = send_request(t, J({"source": "", "destination": ""}));
    expect_match(t, "an empty pair is no pair", await_frame(t, asked, its_answer(t)),
                 J({"context": {"source": "@absent", "destination": "@absent"}}));
}

SUITE("MSG-1/3.4/identifiers-are-opaque", CASES(components))
{
    given_it_answers(t);
    const char *odd = expand(t, " Wss://$peer:80/a.b?c=[\"é\"], core ");
    Scope *asked = send_request(t, fill(t, J({"source": $1, "destination": "SKILLS::$peer2"}), odd));
    expect_match(t, "they come back as they were", await_frame(t, asked, its_answer(t)),
                 fill(t, J({"context": {"source": "SKILLS::$peer2", "destination": $1}}), odd));
}
