#include "support/reserved.h"

#include "support/registrations.h"
#include "support/skill.h"

#define REGISTRATIONS "ovos.intent.register.*|" LEGACY_TEMPLATE "|" LEGACY_KEYWORD

void register_named(Case *t, const char *name, const char *method)
{
    const char *topic = text(t, "ovos.intent.register.%s", method), *intent = text(t, "$skill:%s", name);
    announce(t, topic, intent, phrase_fields(t, topic, intent, text(t, "$word_%s", name)), "$session");
}

const Frame *list_after_registering(Case *t, const char *name, const char *method)
{
    register_named(t, name, method);
    register_named(t, "ordinary", method);
    Scope *query = emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), NULL);
    const Frame *list = given(t, "the intents are listed", query, "ovos.intent.list.response");
    given_match(t, "an ordinary name is indexed", list,
                J({"data": {"intents": {"@has": {"intent_name": "ordinary"}}}}));
    return list;
}

void expect_name_refused(Case *t, const char *name, const char *method)
{
    Scope *all = watch(t);
    expect_match(t, "the reserved name is not indexed", list_after_registering(t, name, method),
                 J({"data": {"intents": {"@each": {"intent_name": "ordinary"}}}}));
    expect(t, "a warning names it", all,
           fill(t, "log core" J({"data": {"level": "WARNING", "line": {"@regex": "['\" :=]$1\\b"}}}), name));
}

void expect_skill_avoids_names(Case *t, void (*make)(Case *t), const char *regex)
{
    Scope *loading = watch(t);
    skill_file(t, "$skill", "locale/en-US/ordinary.intent", "$word");
    make(t);
    skill_intent(t, "$skill", "ordinary");
    given(t, "the skill registers its own intent", loading, REGISTRATIONS " from skills");
    expect_none(t, "it registers no reserved name", loading,
                fill(t, REGISTRATIONS J({"data": {"@either": [
                    {"intent_name": {"@regex": "^($1)$$"}}, {"name": {"@regex": ":($1)([.]intent)?$$"}}]}}), regex));
}
