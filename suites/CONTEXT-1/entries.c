#include "CONTEXT-1/entries.h"

const char *with_entries(Case *t, const char *entries)
{
    return nested(t, "intent_context", entries);
}

const char *with_flag(Case *t, const char *key)
{
    return fill(t, J({"intent_context": {$1: {"value": null}}}), expand(t, key));
}

void register_gated(Case *t, const char *gates, const char *open)
{
    declare_phrase(t, "$skill:go", "$word $word2", gates);
    given_matchable(t, "$word $word2", "$skill:go", open);
}

static void expect_engine(Case *t, const char *label, const char *session, const char *wanted)
{
    bool open = engine_reports_in(t, "$word $word2", "$skill:go", session);
    (expect_text)(t, text(t, "%s: in the engine", label), open ? "open" : "shut", wanted);
}

void(expect_open)(Case *t, const char *label, const char *session)
{
    expect_engine(t, label, session, "open");
    (expect_dispatch)(t, label, "$word $word2", "$skill:go", session);
}

/* The activation shows a match that core accepted, even if it then failed to dispatch it. */
void(expect_shut)(Case *t, const char *label, const char *session)
{
    expect_engine(t, label, session, "shut");
    (expect_no_dispatch)(t, label, "$word $word2", "$skill:go|$skill.activate", session);
}

void register_with_person(Case *t, bool required)
{
    const char *roles = fill(
        t, required ? J({"required": [$1, $2], "optional": []}) : J({"required": [$1], "optional": [$2]}),
        parse(t, J({"name": "command", "samples": ["$word $word2", "$word"]})),
        parse(t, J({"name": "$plain_slot", "samples": ["$word_ann"]})));
    if (matcher_takes_templates(t))
        declare_intent(t, "$skill:go", J({"samples": ["$word $word2", "$word {$plain_slot} $word3"]}));
    else
        declare_intent(t, "$skill:go", merged(t, roles, J({"one_of": [], "excluded": []})));
    given_matchable(t, "$word $word_ann $word3", "$skill:go", NULL);
}
