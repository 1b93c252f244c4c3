#include "support/subject.h"

#include "support/legacy_registration.h"
#include "support/registrations.h"

#include <string.h>

/* An engine may train before it matches. Later waits are shorter, since it has had time to wake. */
#define FIRST_KIND_SECONDS 30.0
#define SECOND_KIND_SECONDS 3.0
#define OTHER_LANGUAGE_SECONDS 10.0
#define ASKING_INTERVAL 0.2

#define GUESSES "guesses"

void request_training(Case *t)
{
    emit(t, "mycroft.skills.train", NULL, J({"session": "@absent"}));
}

typedef struct {
    const char *lang, *without_asker;
} KindsQuestion;

static const char *subjects_match(Case *t, const char *utterance, const char *session)
{
    const char *tiers = J({"pipeline": ["$subject-high", "$subject-medium", "$subject-low"]});
    const Frame *reply = ask_for_intent(t, utterance, merged(t, tiers, session));
    return json_text_at(reply->data, "intent.intent_name");
}

/* The topics of the kinds that it takes, one after the other; or GUESSES, if it gives only other intents. */
static const char *find_kinds(Case *t, const void *data)
{
    const KindsQuestion *question = data;
    const char *lang = fill(t, J({"lang": $1}), question->lang);
    const char *topics[] = {REGISTER_TEMPLATE, REGISTER_KEYWORD},
               *phrases[] = {"$word $word2 $word3", "$word4 $word5 $word6"},
               *intents[] = {"$skill:template", "$skill:keyword"}, *taken = "";
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        announce(t, topics[i], intents[i],
                 merged(t, phrase_fields(t, topics[i], intents[i], phrases[i]), lang), NULL);
    request_training(t);

    bool guesses = false;
    bool is_stacks = g_strcmp0(question->lang, json_string_value(configured(t, "lang"))) == 0;
    double start = now(), deadline = start + (is_stacks ? FIRST_KIND_SECONDS : OTHER_LANGUAGE_SECONDS);
    while (now() < deadline) {
        if (!*taken && now() > start + SECOND_KIND_SECONDS && first_time(t, "the legacy topics")) {
            repeat_in_legacy_dialect(t);
            request_training(t);
        }
        let_time_pass(t, ASKING_INTERVAL);
        for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
            const char *intent =
                strstr(taken, topics[i])
                    ? NULL
                    : subjects_match(t, phrases[i], merged(t, lang, question->without_asker));
            guesses |= intent != NULL;
            if (g_strcmp0(intent, expand(t, intents[i])) != 0)
                continue;
            deadline = *taken ? 0 : now() + SECOND_KIND_SECONDS;
            taken = text(t, "%s %s", taken, topics[i]);
        }
    }
    return !*taken && guesses ? GUESSES : taken;
}

static const char *kinds_in(Case *t, const char *lang)
{
    return once_about(t, text(t, "which registrations the subject takes in %s", lang), find_kinds,
                      &(KindsQuestion){lang, without_announced(t)});
}

void needs_subject_to_take(Case *t, const char *topic, const char *kind, const char *lang)
{
    const char *subject = expand(t, "$subject"), *stack_lang = json_string_value(configured(t, "lang"));
    /* A subject's stack always has en-US, so that a language that it lacks can be told from deafness. */
    const char *kinds = *kinds_in(t, stack_lang) ? kinds_in(t, stack_lang) : kinds_in(t, "en-US");
    if (!*kinds || g_str_equal(kinds, GUESSES))
        cannot_judge(t, "%s matched neither a template nor a keyword registration; core's log may say why",
                     subject);
    if (!strstr(kinds, topic)) {
        given_value(t, "it takes the other kind of registration", kinds, J("@text"));
        absent(t, text(t, "%s takes no %s", subject, kind));
    }
    for (const char *const *needed = (const char *const[]){stack_lang, lang, NULL}; *needed; needed++) {
        if (*kinds_in(t, *needed))
            continue;
        given_value(t, "it takes them in another language", kinds, J("@text"));
        absent(t, text(t, "%s takes no %s in %s", subject, kind, *needed));
    }
}
