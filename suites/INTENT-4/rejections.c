#include "INTENT-4/rejections.h"

#include <string.h>

const char *const reserved_intent_names[] = {"converse", "response",     "stop",
                                             "fallback", "common_query", NULL};

void expect_reserved_names_refused(Case *t)
{
    needs_spec_registrations(t);
    for (const char *const *name = reserved_intent_names; *name; name++)
        register_phrase(t, text(t, "$skill:%s", *name), text(t, "$word_%s", *name), NULL);
    let_matcher_catch_up(t);
    for (const char *const *name = reserved_intent_names; *name; name++)
        expect_no_dispatch(t, text(t, "%s is not indexed", *name), text(t, "$word_%s", *name),
                           text(t, "$skill:%s", *name), NULL);
}

static const char *intent_for(Case *t, size_t flaw)
{
    return text(t, "$skill_%zu:$plain_name", flaw);
}

static void send_flaws(Case *t, const char *topic, const Flaw *flaws)
{
    needs_spec_registrations(t);
    for (size_t i = 0; flaws[i].label; i++)
        announce(t, topic, intent_for(t, i), flaws[i].fields, NULL);
    let_matcher_catch_up(t);
}

void expect_flaws_refused(Case *t, const Flaw *flaws)
{
    send_flaws(t, matcher(t)->topic, flaws);
    for (size_t i = 0; flaws[i].label; i++)
        expect_no_dispatch(t, text(t, "%s: not indexed", flaws[i].label), flaws[i].words, intent_for(t, i),
                           NULL);
}

void expect_flaws_displace_nothing(Case *t, const Flaw *flaws)
{
    for (size_t i = 0; flaws[i].label; i++)
        register_phrase(t, intent_for(t, i), text(t, "$word_valid_%zu", i), NULL);
    for (size_t i = 0; flaws[i].label; i++)
        given_matchable(t, text(t, "$word_valid_%zu", i), intent_for(t, i), NULL);
    send_flaws(t, matcher(t)->topic, flaws);
    /* The engine alone is asked: the manifest keeps the flawed payload, and core may refuse a match by it. */
    for (size_t i = 0; flaws[i].label; i++) {
        bool stays =
            engine_reports_in(t, text(t, "$word_valid_%zu", i), intent_for(t, i), without_guesses(t));
        expect_text(t, text(t, "%s: the valid intent stays", flaws[i].label), stays ? "a match" : "missing",
                    "a match");
    }
}

const char *logged_by(Case *t, const char *module, const char *level, const char *line)
{
    return fill(t, "log core" J({"data": {"level": $1, "line": {"@all": [{"@contains": " - $2"}, $3]}}}),
                level, module, parse(t, line ?: J("@text")));
}

/* "" if the line names everything. */
static const char *omissions(Case *t, const char *line, const char *topic, const Flaw *flaw)
{
    const json_t *fields = parse(t, flaw->fields);
    const char *name = json_text_at(fields, "intent_name") ?: expand(t, "$plain_name");
    const char *const wanted[][2] = {
        {"name", name}, {"lang", "en-US"}, {"topic", topic}, {"sample", expand(t, flaw->words ?: "")}};
    const char *lacking = "";
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!strstr(line, wanted[i][1]))
            lacking = text(t, "%s%s%s", lacking, *lacking ? ", " : "lacks ", wanted[i][0]);
    return lacking;
}

void expect_flaws_logged(Case *t, const char *topic, const Flaw *flaws)
{
    Scope *log = watch(t);
    send_flaws(t, topic, flaws);
    let_stack_finish(t);
    for (size_t i = 0; flaws[i].label; i++) {
        const char *least = NULL;
        EACH_FRAME (warning, all_frames(t, log, logged_by(t, matcher(t)->module, "WARNING", NULL))) {
            const char *line = json_text_at(warning->data, "line");
            const char *lacking = omissions(t, line, topic, &flaws[i]);
            if (strstr(line, expand(t, text(t, "$skill_%zu", i))) &&
                (!least || strlen(lacking) < strlen(least)))
                least = lacking;
        }
        expect_text(t, text(t, "%s: logged", flaws[i].label), least ?: "no warning names the skill", "");
    }
}
