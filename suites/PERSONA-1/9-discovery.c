#include "support/persona.h"

static const Frame *given_list(Case *t)
{
    const Frame *list = list_personas(t);
    given_match(t, "the personas are listed", list,
                J({"data": {"personas": {"@has": {"persona_id": "horatio"}}}}));
    return list;
}

SUITE("PERSONA-1/8.7/list", .profile = &with_personas)
{
    Scope *query = emit(t, "ovos.persona.list", NULL, J({"source": "$peer", "destination": "$peer2"}));
    const Frame *list = expect_one(t, "one answer", query, "ovos.persona.list.response");
    expect_match(t, "it goes to the asker", list, J({"context": {"destination": "$peer"}}));
    expect_match(
        t, "it has each persona", list,
        J({"data": {"personas": {"@unordered": [{"persona_id": "marigold"}, {"persona_id": "quentin"},
                                                {"persona_id": "horatio"}]}}}));
    expect_match(t, "it has the pipeline id", list,
                 J({"data": {"pipeline_id": "ovos-persona-pipeline-plugin"}}));
    expect_match(
        t, "it has the plugin's id in some form", list,
        J({"data": {"pipeline_id": {"@either": ["ovos-persona-pipeline-plugin", "persona.openvoiceos"]}}}));
}

SUITE("PERSONA-1/8.7/tags", .profile = &with_personas)
{
    bool tagged = matches(t, given_list(t)->data, J({"personas": {"@each": {"tags": "@array"}}}));
    expect_text(t, "each persona has tags", tagged ? "tags" : "missing", "tags");
}

SUITE("PERSONA-1/9/fallback-id-listed", .profile = &with_personas)
{
    given_answerer(t, "there is a fallback stage", talk_to_persona(t, SMALL_TALK, AT_FALLBACK_STAGE),
                   "quentin");
    expect_match(t, "the list names it", given_list(t), J({"data": {"fallback_pipeline_id": "@text"}}));
}

static void register_horatio(Case *t, G_GNUC_UNUSED void *data)
{
    emit(t, "ovos.persona.register", J({"persona_id": "horatio"}), NULL);
    given_list(t);
}

SUITE("PERSONA-1/9/deregistration", .profile = &with_personas, .alone = true)
{
    const char *with_horatio = J({"persona_id": "horatio"});
    Exchange before = talk_to_persona(t, SMALL_TALK, with_horatio);
    given_answerer(t, "the persona is in use", before, "horatio");
    given_list(t);
    defer(t, register_horatio, NULL);
    emit(t, "ovos.persona.deregister", with_horatio, NULL);
    let_stack_finish(t);

    const Frame *list = list_personas(t);
    Exchange newcomer =
        talk_to_persona(t, SMALL_TALK, merged(t, with_horatio, J({"session_id": "$session2"})));
    if (matches(t, list->data, J({"personas": {"@has": {"persona_id": "horatio"}}})) &&
        !newcomer.asked->missing)
        absent(t, "the persona plugin does not take ovos.persona.deregister");
    expect_match(t, "it leaves the list", list,
                 J({"data": {"personas": {"@not": {"@has": {"persona_id": "horatio"}}}}}));
    expect_answerer(t, "a new session is declined", newcomer, "nobody");
    Exchange summon = talk_to_persona(t, "connect me to horatio", J({"session_id": "$session3"}));
    expect_persona_id(t, "a summon is refused", summon, J("@empty"));
    expect_answerer(t, "the old session is still served", talk_to_persona(t, SMALL_TALK, before.session),
                    "horatio");
}
