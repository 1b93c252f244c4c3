/* A skill loads, and what people say reaches it. */
#include "subjects/exceptions.h"
#include "subjects/intents.h"
#include "subjects/tour.h"

SUITE("SKILL/1/loads", SKILL_SUITE(4))
{
    const char *label = "it imports and starts";
    const json_t *account = subject_loading(t), *facts = json_at(account, "facts");
    if (json_is_true(json_at(account, "loaded"))) {
        judge_part(t, NULL, label, NULL);
    } else if (json_at(account, "fatal")) {
        judge_part(t, NULL, label, &(Defect){"it ends the whole process", .expected = "a skill"});
    } else if (!json_is_true(json_at(account, "hung"))) {
        judge_exception(t, NULL, label, account, facts,
                        item_like(facts, parse(t, J({"how": "raised"})), NAMES("how")), NULL);
    } else if (reached_outside(facts)) {
        absent(t, "it waits for the network or a program while it loads");
    } else {
        Defect defect = {"it is still loading after a minute", .expected = "a skill"};
        EACH_MEMBER (name, thread, json_at(account, "threads"))
            place_defect(t, account, json_at(thread, "stack"), &defect);
        judge_part(t, NULL, label, &defect);
    }
}

/* In its .intent file if it has one, else at its handler. */
static Defect at_intent(Case *t, const json_t *account, const json_t *resources, const char *name,
                        const char *lang)
{
    const char *file =
        json_text_at(json_object_get(json_object_get(resources, lang), text(t, "%s.intent", name)), "0");
    const json_t *place = json_object_get(json_at(account, "handlers"), name) ?: json_at(account, "place");
    return (Defect){.file = file ?: own_path(account, field(place, "file")),
                    .line = file ? 1 : field_int(place, "line")};
}

/* Whether anything in the skill could give a vocabulary with no words its value. */
static bool may_supply_words(Case *t, const json_t *account)
{
    EACH_ITEM (path, json_at(account, "files"))
        if (g_str_has_suffix(field(path, ""), ".rx") ||
            (g_str_has_suffix(field(path, ""), ".py") &&
             g_regex_match_simple("_context|[lL]ayer|register_(regex|vocabulary)",
                                  text_of_file(t, account, field(path, "")), 0, 0)))
            return true;
    return false;
}

static bool is_in_some_language(Case *t, const json_t *account, const char *name)
{
    return matches(t, json_at(account, "files"),
                   fill(t, J({"@has": {"@contains": "/$1.intent"}}), text_value(t, name)));
}

SUITE("SKILL/2/intents-are-reached", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *resources = resources_of(t, account, subject_of(t));
    const json_t *intents = json_at(tour_of_subject(t), "intents");
    EACH_ITEM (intent, intents) {
        const char *name = field(intent, "name"), *lang = field(intent, "lang"),
                   *went = json_text_at(intent, "went");
        const char *label = text(t, "it is reached in %s", lang);
        Defect defect = at_intent(t, account, resources, name, lang);
        defect.expected = text(t, "a dispatch of %s", name);
        defect.said = json_text_at(intent, "sentences.0")
                          ? text(t, "%s \"%s\"", lang, field(intent, "sentences.0"))
                          : NULL;
        defect.seen = json_text_at(intent, "wordless")
                          ? text(t, "its vocabulary \"%s\" has no words", field(intent, "wordless"))
                      : went ? text(t, "its own sentences go to %s", went)
                             : "none of its own sentences matches";
        if (json_at(intent, "reached"))
            judge_part(t, name, label, NULL);
        else if (json_at(intent, "needs") &&
                 (!json_text_at(intent, "wordless") || may_supply_words(t, account)))
            skip_part(t, name, field(intent, "needs"));
        else
            judge_part(t, name, label, &defect);
    }
    EACH_MEMBER (name, place, json_at(account, "handlers")) {
        if (item_like(intents, parse(t, fill(t, J({"name": $1}), text_value(t, name))), NAMES("name")))
            continue;
        Defect defect = at_intent(t, account, resources, name, "");
        defect.seen = text(t, "no language has samples for %s", name);
        defect.expected = text(t, "a file %s.intent with a template that can be read", name);
        bool is_shipped = is_in_some_language(t, account, name);
        EACH_MEMBER (lang, files, resources)
            is_shipped &= !json_object_get(files, text(t, "%s.intent", name));
        if (is_shipped)
            skip_part(t, name, "has no samples in the languages that are judged");
        else
            judge_part(t, name, "it is registered", &defect);
    }
    if (!json_array_size(intents) && !json_object_size(json_at(account, "handlers")))
        absent(t, "it registers no intent");
}

/* Advice, since a device's fuzzy matchers may take what the exact ones do not. */
SUITE("SKILL/2/samples-keep-to-their-intent", ANY_SKILL)
{
    const json_t *account = loaded_subject(t), *resources = resources_of(t, account, subject_of(t)),
                 *tour = tour_of_subject(t);
    bool only_intents =
        !subject_is_a(t, "FallbackSkill") && !subject_is_a(t, "OVOSCommonPlaybackSkill") &&
        json_is_false(run_python(t, host(t), PY(bool(getattr(kept[$subject], "_cq_handler", None)))));
    if (!matches(t, json_at(tour, "intents"), J({"@has": {"reached": true}})))
        absent(t, "no intent of its is reached");
    EACH_ITEM (turn, json_at(tour, "turns")) {
        const char *wanted = json_text_at(turn, "wanted"),
                   *went = intent_in(t, subject_of(t), json_text_at(turn, "intent"));
        const json_t *intent = item_like(
            json_at(tour, "intents"),
            parse(t, fill(t, J({"name": $1, "lang": $2}), json_at(turn, "wanted"), json_at(turn, "lang"))),
            NAMES("name", "lang"));
        if (json_at(intent, "reached")) {
            Defect defect = at_intent(t, account, resources, wanted, field(turn, "lang"));
            defect.seen = text(t, "%s goes to %s", as_said(t, turn), went);
            defect.expected = wanted;
            defect.advice = true;
            judge_part(t, wanted, "no other intent takes its sentences",
                       went && !g_str_equal(went, wanted) ? &defect : NULL);
        } else if (json_at(turn, "example") && json_at(turn, "may_be_for")) {
            skip_part(t, "skill.json",
                      text(t, "an example may be for %s, which no turn opened", field(turn, "may_be_for")));
        } else if (json_at(turn, "example") && (went || only_intents)) {
            judge_part(t, "skill.json", "each example reaches an intent",
                       went ? NULL
                            : &(Defect){text(t, "%s matches nothing", as_said(t, turn)), "one of its intents",
                                        field(turn, "example"), 1, .advice = true});
        }
    }
}

static bool ships_or_has_run(Case *t, const json_t *files, const json_t *turns, const json_t *row,
                             const char *name)
{
    for (const char *const *role = NAMES("intent", "dialog", "voc"); *role; role++)
        if (json_object_get(files, text(t, "%s.%s", name, *role)))
            return true;
    EACH_ITEM (turn, turns)
        if (fields_equal(turn, row, NAMES("lang")) &&
            g_strcmp0(intent_in(t, subject_of(t), json_text_at(turn, "intent")), name) == 0)
            return true;
    return false;
}

/* A stage that core has no plugin for, or NULL. */
static const char *missing_stage(Case *t)
{
    const json_t *plugins = run_python(
        t, host(t), PY(sorted(load("importlib.metadata:entry_points")(group="opm.pipeline").names)));
    EACH_ITEM (stage, json_at(subject_of(t), "golden_stages")) {
        bool found = !strchr(field(stage, ""), '-'); /* an old name, of one of core's own */
        EACH_ITEM (plugin, plugins)
            found |= g_str_has_prefix(field(stage, ""), field(plugin, ""));
        if (!found)
            return field(stage, "");
    }
    return NULL;
}

/* A row that a machine drafted, for something that the language has, shows only a gap in the corpus. */
SUITE("SKILL/2/golden-utterances", ANY_SKILL)
{
    const json_t *turns = golden_turns(t), *resources = resources_of(t, loaded_subject(t), subject_of(t));
    if (!turns)
        absent(t, "it has no golden utterances");
    if (missing_stage(t))
        cannot_judge(
            t, "its pyproject.toml asks for the stage %s, which the lock lacks; add its package with --with",
            missing_stage(t));
    EACH_ITEM (turn, turns) {
        const json_t *row = json_at(turn, "row");
        const char *label = json_text_at(row, "intent"),
                   *went = intent_in(t, subject_of(t), json_text_at(turn, "intent"));
        const char *wanted =
            label ? intent_in(t, subject_of(t), label)
                        ?: intent_in(t, subject_of(t), text(t, "%s:%s", field(subject_of(t), "name"), label))
                  : NULL;
        Defect defect = {went ?: "no intent",
                         wanted ?: "no intent of this skill's",
                         field(row, "file"),
                         field_int(row, "line"),
                         as_said(t, turn),
                         .advice =
                             json_is_true(json_at(row, "drafted")) &&
                             (!wanted || ships_or_has_run(t, json_object_get(resources, field(row, "lang")),
                                                          turns, row, wanted))};
        judge_part(t, field(row, "lang"),
                   text(t, "\"%s\" reaches %s", field(row, "utterance"), wanted ?: "nothing"),
                   g_strcmp0(went, wanted) == 0 ? NULL : &defect);
    }
}
