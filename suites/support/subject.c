#include "support/subject.h"

#include <string.h>

/* An engine may train before it matches. The second kind gets less, since the first shows that it is awake.
 */
#define FIRST_KIND_SECONDS 30.0
#define SECOND_KIND_SECONDS 3.0
#define ASKING_INTERVAL 0.2

static bool subject_matches(Case *t, const char *utterance, const char *intent)
{
    let(t, "tried", expand(t, utterance));
    const char *reply = "intent.service.intent.reply";
    Scope *asked = emit_turn(t, "intent.service.intent.get", J({"utterance": "$tried", "lang": "$lang"}), J({
        "session": {"lang": "$lang", "pipeline": ["$subject-high", "$subject-medium", "$subject-low"]}}),
                             reply, reply);
    return g_strcmp0(json_text_at(await_frame(t, asked, reply)->data, "intent.intent_name"),
                     expand(t, intent)) == 0;
}

/* The topics of the kinds that it takes, one after the other. */
static const char *find_kinds(Case *t)
{
    let(t, "lang", configured(t, "lang"));
    const char *topics[] = {REGISTER_TEMPLATE, REGISTER_KEYWORD},
               *phrases[] = {"$word $word2", "$word3 $word4"},
               *intents[] = {"$skill:template", "$skill:keyword"}, *taken = "";
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        announce(t, topics[i], intents[i],
                 merged(t, phrase_fields(t, topics[i], intents[i], phrases[i]), J({"lang": "$lang"})), NULL);

    for (double deadline = now() + FIRST_KIND_SECONDS; now() < deadline;) {
        let_time_pass(t, ASKING_INTERVAL);
        for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
            if (strstr(taken, topics[i]) || !subject_matches(t, phrases[i], intents[i]))
                continue;
            deadline = *taken ? 0 : now() + SECOND_KIND_SECONDS;
            taken = text(t, "%s %s", taken, topics[i]);
        }
    }
    return taken;
}

const Matcher *subject_matcher(Case *t)
{
    Matcher *engine = allocate(t, sizeof *engine);
    *engine = *(const Matcher *)case_row(t);
    engine->pipeline_id = expand(t, "$subject");
    engine->module = expand(t, "$subject_module");

    const char *kinds = once(t, "which registrations the subject takes", find_kinds);
    if (!*kinds)
        cannot_judge(t, "%s matched neither a template nor a keyword registration; core's log may say why",
                     engine->pipeline_id);
    if (!strstr(kinds, engine->topic)) {
        given_that(t, "it takes the other kind of registration", *kinds, "no");
        absent(t, text(t, "%s takes no %s", engine->pipeline_id, engine->info.subject_as));
    }
    return engine;
}
