#include "INTENT-4/producer.h"

#define OWN_ID J({"context": {"skill_id": "$skill"}})

/* Alone, since a message that names its skill nowhere can be told only by elimination. */
SUITE("INTENT-4/3.1/skill-stamps-its-id", .needs = CORE | SKILLS, .alone = true)
{
    let_stack_react(t); /* the skills of earlier cases have had their say */
    Scope *loading = make_producer(t);
    close_scope(t, loading);
    expect_each(t, "while loading", loading, "* from skills", OWN_ID);

    Scope *idle = watch(t);
    run_python(t, host(t), PY(kept[$skill].speak($word)));
    given(t, "the skill speaks", idle, in_any_dialect(t, SPEAK));
    close_scope(t, idle);
    expect_each(t, "outside a handler", idle, "* from skills", OWN_ID);

    Turn *turn;
    reserve_calls(t, "$skill.$word_handler");
    dispatch_to(t, &turn, "$skill:dim", NULL);
    Call *handler = given_call(t, "$skill.$word_handler");
    run_python(t, handler, PY(kept[$skill].speak($word)));
    dismiss(t, handler);
    await_frame(t, turn, END_MARKER);
    close_scope(t, turn);
    expect_each(t, "in a handler", turn, "* from skills", OWN_ID);

    expect_each(t, "redeclaring, on another skill's message", act_on_foreign_message(t, REDECLARING),
                "* from skills", OWN_ID);
    expect_each(t, "speaking, on another skill's message",
                act_on_foreign_message(t, PY(kept[$skill].speak($word))), "* from skills", OWN_ID);
    expect_none(t, "writing context, on another skill's message",
                act_on_foreign_message(t, PY(kept[$skill].set_cross_skill_context("topic", "tea"))),
                "mycroft.skill.* from skills" J({"context": {"skill_id": {"@not": "$skill"}}}));

    Scope *unloading = watch(t);
    destroy_skill(t, "$skill");
    expect_each(t, "while unloading", unloading, "* from skills", OWN_ID);
}

/* Core is the observer here: it must tell whose handler has ended. */
SUITE("INTENT-4/3.1/attribution-by-context", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    forward_from(t, dispatch, "mycroft.skill.handler.error",
                 J({"skill_id": "$skill", "name": "$skill:go", "exception": "$word"}),
                 J({"skill_id": "$skill2"}));
    let_stack_react(t); /* a derived message waits for nothing, and could overtake the error */
    forward_from(t, dispatch, "mycroft.skill.handler.complete", J({"skill_id": "$skill2"}), NULL);
    expect(t, "the context's skill is credited", turn, HANDLER_COMPLETE J({"data": {"skill_id": "$skill"}}));
    expect_none(t, "the payload's skill is not blamed", turn, HANDLER_ERROR);
}

SUITE("INTENT-4/3.1/loader-stamps-emissions", .needs = CORE | SKILLS)
{
    launch_producer(t);
    Scope *sent = watch(t);
    run_python(t, host(t), PY(from ovos_bus_client.message import Message;
                              launcher.skill_loader.instance.bus.emit(Message("$id.news"))));
    expect_match(t, "a bare message gains the id", given(t, "the message is sent", sent, "$id.news"), OWN_ID);
}

SUITE("INTENT-4/3.1/drift-is-logged", .needs = CORE)
{
    const char *warning = "log core" J({"data": {"level": "WARNING", "line": {"@contains": $1}}});
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    Scope *faithful = watch(t);
    forward_from(t, dispatch, SPEAK, J({"utterance": "$word"}), NULL);
    let_stack_react(t);
    close_scope(t, faithful);
    expect_none(t, "the dispatch's own id draws none", faithful, fill(t, warning, expand(t, "$skill")));

    /* Core itself consumes only the second topic. Each has an id of its own, which tells the warnings apart.
     */
    Scope *log = ending_at(t, watch(t), "echo mycroft.skill.handler.complete");
    forward_from(t, dispatch, SPEAK, J({"utterance": "$word"}), J({"skill_id": "$skill3"}));
    complete_handler(t, dispatch, J({"skill_id": "$skill2"}));
    expect(t, "a warning tells of it", log, fill(t, warning, expand(t, "$skill2")));
    expect(t, "another tells of the drifted speech", log, fill(t, warning, expand(t, "$skill3")));
    finish_turn(t, turn);
}
