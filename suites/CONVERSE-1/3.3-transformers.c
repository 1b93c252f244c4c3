#include "CONVERSE-1/converse.h"

static const struct mutation {
    CaseInfo info;
    /* What the transformer leaves; before it, $skill_holder awaits a response. */
    const char *handlers, *holder;
    const char *votes, *winner;
} mutations[] = {
    {CASE("cancels-the-wait"), "$skill $skill_holder", NULL, "+$skill -$skill_holder", "$skill:converse"},
    {CASE("transfers-the-wait"), "$skill $skill_holder", "$skill", "", "$skill:response"},
    {CASE("replaces-the-list"), "$skill_added", NULL, "+$skill / +$skill_added", "$skill_added:converse"},
};

SUITE("CONVERSE-1/3.3/transformer-mutations-apply", .needs = CORE, .profile = &with_transformers,
      CASES(mutations))
{
    const struct mutation *mutation = case_row(t);
    Turn *turn = say_to(t, &converse_poll, awaiting_response(t, "$skill $skill_holder"));
    Call *transform = given_call(t, "metadata-a.transform");
    json_t *session = copy(t, json_at(transform->args, "context.session"));
    json_object_update(session, parse(t, recent_skills(t, mutation->handlers)));
    json_object_del(session, "response_mode");
    const char *edited =
        mutation->holder ? with_response_mode(t, dump(t, session), mutation->holder, 60) : dump(t, session);
    /* The context that it returns is merged into the old one, which could not remove a field. */
    answer(t, transform, fill(t, PY(context["session"] = $1; context), parse(t, edited)));

    vote_if_asked(t, &converse_poll, turn, mutation->votes);
    expect_winner(t, "the plugin acts on the changed session", turn, mutation->winner);
}
