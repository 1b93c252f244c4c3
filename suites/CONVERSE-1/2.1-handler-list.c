#include "CONVERSE-1/converse.h"

/* Twice the default cap, and more. */
#define LONG_LIST 130

SUITE("CONVERSE-1/2/fields-are-never-null", .needs = CORE)
{
    Turn *bare = say_to(t, &converse_poll, NULL);
    expect_winner(t, "with neither field nothing is claimed", bare, NO_MATCH);
    expect_each(t, "omitted fields do not come back as null", bare, "ovos.* from core",
                J({"context": {"session": {"converse_handlers": {"@either": ["@absent", []]},
                                           "response_mode": "@absent"}}}));

    const char *fields =
        with_response_mode(t, handler_list(t, "converse_handlers", "$skill_a $skill_b"), "$skill_b", 60);
    Turn *full = say(t, "$word", merged(t, fields, J({"pipeline": ["first"]})));
    expect_match(t, "given fields are carried", given_unmatched(t, full),
                 nested(t, "context.session", fields));

    Turn *cleared;
    complete_handler(t, dispatch_to(t, &cleared, "$skill_b:go", fields),
                     J({"session": {"response_mode": "@absent"}}));
    await_frame(t, cleared, END_MARKER);
    expect_each(t, "a mode that its holder removed does not come back as null", cleared, "* from core",
                J({"context": {"session": {"response_mode": {"@not": null}}}}));
}

SUITE("CONVERSE-1/2.1/eligibility-list", .needs = CORE)
{
    const char *session = merged(t, handler_list(t, "active_handlers", "$skill_active=10"),
                                 handler_list(t, "converse_handlers", "$skill_conversing=30"));
    expect_winner(t, "only converse_handlers makes a candidate",
                  run_poll(t, &converse_poll, session, "+$skill_active / +$skill_conversing"),
                  "$skill_conversing:converse");
    expect_winner(t, "with no converse_handlers there is none",
                  run_or_skip_poll(t, &converse_poll, handler_list(t, "active_handlers", "$skill_active"),
                                   "+$skill_active"),
                  NO_MATCH);

    session = merged(t, handler_list(t, "active_handlers", "$skill_a $skill_b"),
                     handler_list(t, "converse_handlers", "$skill_b=30 $skill_a"));
    expect_winner(t, "its order ranks them", run_poll(t, &converse_poll, session, "+$skill_a / +$skill_b"),
                  "$skill_b:converse");
}

SUITE("CONVERSE-1/2.1/dotted-ids", .needs = CORE)
{
    Turn *turn =
        run_poll(t, &converse_poll, recent_skills(t, "$skill $skill.author.v2"), "-$skill +$skill.author.v2");
    expect_winner(t, "an id with dots can claim", turn, "$skill.author.v2:converse");
}

static const Frame *dispatch_newcomer(Case *t, const char *session)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill_new:go", session);
    finish_turn(t, turn);
    given_match(t, "the newcomer is stamped", dispatch,
                J({"context": {"session": {"converse_handlers": {"@first": {"skill_id": "$skill_new"}}}}}));
    return dispatch;
}

static const char *numbered_list(Case *t, int count)
{
    return handler_list(t, "converse_handlers", numbered_skills(t, count));
}

/* The length that a long list is cut to. */
static int given_cap(Case *t)
{
    const Frame *dispatch = dispatch_newcomer(t, numbered_list(t, LONG_LIST));
    const json_t *list = json_at(dispatch->context, "session.converse_handlers");
    if (matches(t, list, fill(t, J({"@length": {"@between": [$1, 1e9]}}), LONG_LIST + 1)))
        absent(t, "the stack puts no cap on converse_handlers");
    return (int)json_array_size(list);
}

/* Of a full list, the newcomer and all but entry `evicted` remain, in order. The cap stays out of the
 * finding. */
static void expect_evicted(Case *t, const char *label, const Frame *dispatch, int cap, int evicted)
{
    const char *wanted = "$skill_new";
    for (int i = 0; i < cap; i++)
        wanted = i == evicted ? wanted : text(t, "%s $skill-%d", wanted, i);
    const json_t *list = json_at(dispatch->context, "session.converse_handlers");
    const char *other = matches(t, dispatch->json, lists_owner(t, text(t, "$skill-%d", cap - 1)))
                            ? "another list, with the tail"
                            : "another list, without the tail";
    expect_text(t, label, g_str_equal(handler_ids(t, list), expand(t, wanted)) ? "the rest, in order" : other,
                "the rest, in order");
}

SUITE("CONVERSE-1/2.1/list-is-bounded", .needs = CORE)
{
    const Frame *dispatch = dispatch_newcomer(t, numbered_list(t, LONG_LIST));
    size_t length = json_array_size(json_at(dispatch->context, "session.converse_handlers"));
    expect_value(t, "a long list is cut", length, fill(t, J({"@between": [1, $1]}), LONG_LIST));
}

SUITE("CONVERSE-1/2.1/cap-drops-the-tail", .needs = CORE)
{
    int cap = given_cap(t);
    expect_evicted(t, "the oldest entry makes room", dispatch_newcomer(t, numbered_list(t, cap)), cap,
                   cap - 1);

    const char *full = text(t, "$skill_new=0.5 %s", numbered_skills(t, cap - 1));
    expect_evicted(t, "nobody makes room for an owner that is listed",
                   dispatch_newcomer(t, handler_list(t, "converse_handlers", full)), cap, cap - 1);
}

SUITE("CONVERSE-1/2.1/eviction-is-logged", .needs = CORE)
{
    int cap = given_cap(t);
    Scope *all = watch(t);
    let(t, "evicted", expand(t, text(t, "$skill-%d", cap - 1)));
    dispatch_newcomer(t, numbered_list(t, cap));
    /* A line that dumps the whole session tells of no eviction. */
    expect(t, "the log names the evicted skill", all,
           "log core" J({"data": {"line": {"@all": [{"@contains": "$evicted"},
                                                    {"@not": {"@contains": "$skill-0"}}]}}}));
}

SUITE("CONVERSE-1/2.1/holder-is-not-evicted", .needs = CORE)
{
    int cap = given_cap(t);
    const char *session = numbered_list(t, cap), *tail = text(t, "$skill-%d", cap - 1);
    expect_evicted(t, "the entry before a waiting tail goes instead",
                   dispatch_newcomer(t, with_response_mode(t, session, tail, 60)), cap, cap - 2);
    expect_evicted(t, "an expired holder goes",
                   dispatch_newcomer(t, with_response_mode(t, session, tail, -60)), cap, cap - 1);
}
