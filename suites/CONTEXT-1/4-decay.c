#include "CONTEXT-1/entries.h"
#include "support/producers.h"

#define AGING \
    J({"two": {"value": "a", "turns_remaining": 2}, "$skill:one": {"value": null, "turns_remaining": 1},    \
       "zero": {"value": "a", "turns_remaining": 0}, "$skill:below": {"value": "a", "turns_remaining": -1}, \
       "expired": {"value": "a", "turns_remaining": 5, "expires_at": 1000000000},                           \
       "$skill:stale": {"value": null, "expires_at": 1000000000.5}, "epoch": {"value": "a", "expires_at": 0}, \
       "both": {"value": "a", "turns_remaining": 4, "expires_at": 4102444800}, "lasting": {"value": null},   \
       "timed": {"value": "a", "turns_remaining": null, "expires_at": 4102444800}})
#define DEAD_ARE_GONE \
    J({"zero": "@absent", "$skill:below": "@absent", "expired": "@absent", "$skill:stale": "@absent", \
       "epoch": "@absent"})

static Turn *say_with_aging_entries(Case *t)
{
    return say(t, "$word", merged(t, J({"pipeline": ["first", "second", "third"]}), with_entries(t, AGING)));
}

/* The entries that the turn's first plugin is shown. */
static void expect_shown(Case *t, const char *label, const Turn *turn, const char *pattern)
{
    expect_match(t, label, given(t, "a plugin is asked", turn, "call first.match"),
                 nested(t, "data.session.intent_context", pattern));
}

SUITE("CONTEXT-1/4/pruned-before-matching", .needs = CORE, .smoke = true)
{
    Turn *turn = say_with_aging_entries(t);
    expect_shown(t, "the first plugin sees no dead entry", turn, DEAD_ARE_GONE);
    expect_shown(t, "it sees the live ones", turn,
                 J({"two": "@object", "$skill:one": "@object", "timed": "@object", "both": "@object",
                    "lasting": "@object"}));
    expect_entries(t, "the dead do not come back", await_frame(t, turn, END_MARKER), DEAD_ARE_GONE);
}

/* Section 8 speaks of a state that is already decremented, which would kill an entry of one turn unused. */
SUITE("CONTEXT-1/4/one-snapshot-per-round", .needs = CORE)
{
    Turn *turn = say_with_aging_entries(t);
    given(t, "the last plugin is asked", turn, "call third.match");
    const char *unspent =
        J({"two": {"turns_remaining": 2}, "timed": "@object", "$skill:one": {"turns_remaining": 1}});
    expect_each(t, "each plugin sees the pruned entries with their turns unspent", turn, "call *.match",
                nested(t, "data.session.intent_context", merged(t, DEAD_ARE_GONE, unspent)));
}

static const struct ending {
    CaseInfo info;
    const char *signal;
} endings[] = {
    {CASE("unmatched"), NULL},
    {CASE("handler-completes"), "mycroft.skill.handler.complete"},
    {CASE("handler-fails"), "mycroft.skill.handler.error"},
    {CASE("default-session", .alone = true), NULL},
};

/* The local device sends no session, so only the orchestrator's store can count its turns. */
static Turn *say_with_stored_entries(Case *t)
{
    use_fresh_default_session(t);
    const char *older =
        merged(t, AGING, J({"two": {"turns_remaining": 3}, "$skill:one": {"turns_remaining": 2},
                            "both": {"turns_remaining": 5}}));
    default_turn(t, with_entries(t, older));
    return say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), NO_SESSION);
}

SUITE("CONTEXT-1/4/decremented-after-matching", .needs = CORE, CASES(endings))
{
    const struct ending *ending = case_row(t);
    Turn *turn = g_str_equal(ending->info.name, "default-session") ? say_with_stored_entries(t)
                                                                   : say_with_aging_entries(t);
    if (ending->signal) {
        claim(t, given_call(t, "third.match"), "$skill:go");
        forward_from(t, given(t, "the claim is dispatched", turn, "$skill:go"), ending->signal, NULL, NULL);
    }
    expect_entries(t, "each count is one less, however many plugins ran",
                   given(t, "the turn ends", turn, END_MARKER),
                   J({"two": {"value": "a", "turns_remaining": 1},
                                      "$skill:one": {"@either": ["@absent", {"turns_remaining": 0}]},
                                      "both": {"turns_remaining": 3, "expires_at": 4102444800},
                                      "timed": {"turns_remaining": "@empty", "expires_at": 4102444800}}));
    let_store_catch_up(t, turn, first_frame(t, turn, END_MARKER));
}

/* Carries the session from the end of the writing turn through two more, as a client does. */
static void expect_live_for_one_round(Case *t, const Frame *end)
{
    expect_entries(t, "the write keeps its turn, and older entries lose one", end,
                   J({"$skill:new": {"turns_remaining": 1}, "old": {"turns_remaining": 4}}));
    Turn *next = say(t, "$word", session_of(t, end));
    expect_shown(t, "the next round sees it", next, J({"$skill:new": {"turns_remaining": 1}}));
    Turn *last = say(t, "$word", session_of(t, given(t, "the turn ends", next, END_MARKER)));
    expect_shown(t, "the one after does not", last, J({"$skill:new": "@absent"}));
}

/* The same for the local device, which sends no entries: the orchestrator's store has to carry them. */
static void expect_stored_for_one_round(Case *t, Turn *turn)
{
    let_store_catch_up(t, turn, given(t, "the turn ends", turn, END_MARKER));
    const char *const rounds[][2] = {
        {"the next round sees it", J({"$skill:new": {"turns_remaining": 1}, "old": {"turns_remaining": 4}})},
        {"the one after does not", J({"$skill:new": "@absent", "old": {"turns_remaining": 3}})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        turn = say(t, "$word", J({"session_id": "default", "pipeline": ["first"]}));
        expect_shown(t, rounds[i][0], turn, rounds[i][1]);
        let_store_catch_up(t, turn, given(t, "the turn ends", turn, END_MARKER));
    }
}

static const struct before {
    CaseInfo info;
    const char *entries;
} befores[] = {
    {CASE("new-entry"), J({"old": {"value": null, "turns_remaining": 5}})},
    {CASE("renewed-entry"), J({"old": {"value": null, "turns_remaining": 5},
                               "$skill:new": {"value": null, "turns_remaining": 1}})},
    {CASE("shortened-entry"), J({"old": {"value": null, "turns_remaining": 5},
                                 "$skill:new": {"value": null, "turns_remaining": 7}})},
    {CASE("default-session", .alone = true), J({"old": {"value": null, "turns_remaining": 5}})},
};

SUITE("CONTEXT-1/4.1/handler-write-not-decremented", .needs = CORE | SKILLS, CASES(befores))
{
    const struct before *before = case_row(t);
    Turn *turn;
    const char *session = with_entries(t, before->entries);
    if (before->info.alone) {
        use_fresh_default_session(t);
        session = merged(t, session, J({"session_id": "default"}));
    }
    Call *handler = turn_to_go_handler(t, &turn, session);
    if (before->info.alone)
        let_store_catch_up(t, turn, given(t, "the claim is dispatched", turn, "$skill:go"));
    run_python(
        t, handler,
        PY(from ovos_bus_client.session import SessionManager;
           SessionManager.get(message).intent_context["$skill:new"] = {"value": None, "turns_remaining": 1}));
    dismiss(t, handler);
    if (before->info.alone)
        expect_stored_for_one_round(t, turn);
    else
        expect_live_for_one_round(t, given(t, "the turn ends", turn, END_MARKER));
}

/* A plugin returns the whole map, so an entry that it renews to the same count cannot be told from an old
 * one. */
static const struct before plugin_befores[] = {
    {CASE("new-entry"), J({"old": {"value": null, "turns_remaining": 5}})},
    {CASE("shortened-entry"), J({"old": {"value": null, "turns_remaining": 5},
                                 "$skill:new": {"value": null, "turns_remaining": 7}})},
};

SUITE("CONTEXT-1/4.1/plugin-write-not-decremented", .needs = CORE, CASES(plugin_befores))
{
    const struct before *before = case_row(t);
    Turn *turn = say(t, "$word", merged(t, J({"pipeline": ["first"]}), with_entries(t, before->entries)));
    Call *call = given_call(t, "first.match");
    const char *entries =
        merged(t, before->entries, J({"$skill:new": {"value": null, "turns_remaining": 1}}));
    claim_with(t, call, "$skill:go", edited_session(t, call, with_entries(t, entries)));
    given(t, "the claim is dispatched", turn, "$skill:go");
    expect_live_for_one_round(t, finish_turn(t, turn));
}
