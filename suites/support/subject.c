#include "support/subject.h"

#include "support/registrations.h"

#include <string.h>

/* An engine may train before it matches. The second kind gets less, since the first shows that it is awake.
 */
#define FIRST_KIND_SECONDS 30.0
#define SECOND_KIND_SECONDS 3.0
#define ASKING_INTERVAL 0.2

static bool subject_matches(Case *t, const char *utterance, const char *intent, const char *lang)
{
    const char *session =
        merged(t, J({"pipeline": ["$subject-high", "$subject-medium", "$subject-low"]}), lang);
    return g_strcmp0(json_text_at(ask_for_intent(t, utterance, session)->data, "intent.intent_name"),
                     expand(t, intent)) == 0;
}

/* The topics of the kinds that it takes, one after the other. */
static const char *find_kinds(Case *t)
{
    const char *lang = fill(t, J({"lang": $1}), configured(t, "lang"));
    const char *topics[] = {REGISTER_TEMPLATE, REGISTER_KEYWORD},
               *phrases[] = {"$word $word2", "$word3 $word4"},
               *intents[] = {"$skill:template", "$skill:keyword"}, *taken = "";
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        announce(t, topics[i], intents[i],
                 merged(t, phrase_fields(t, topics[i], intents[i], phrases[i]), lang), NULL);

    for (double deadline = now() + FIRST_KIND_SECONDS; now() < deadline;) {
        let_time_pass(t, ASKING_INTERVAL);
        for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
            if (strstr(taken, topics[i]) || !subject_matches(t, phrases[i], intents[i], lang))
                continue;
            deadline = *taken ? 0 : now() + SECOND_KIND_SECONDS;
            taken = text(t, "%s %s", taken, topics[i]);
        }
    }
    return taken;
}

void needs_subject_to_take(Case *t, const char *topic, const char *kind)
{
    const char *subject = expand(t, "$subject"),
               *kinds = once(t, "which registrations the subject takes", find_kinds);
    if (!*kinds)
        cannot_judge(t, "%s matched neither a template nor a keyword registration; core's log may say why",
                     subject);
    if (!strstr(kinds, topic)) {
        given_value(t, "it takes the other kind of registration", kinds, J("@text"));
        absent(t, text(t, "%s takes no %s", subject, kind));
    }
}
