#include "subjects/intents.h"

#include "subjects/sentences.h"

#define MOST_SLOTS 4
#define MOST_SPARES 16
#define TRAINING_SECONDS 600

const char *intent_in(Case *t, const json_t *skill, const char *name)
{
    const char *prefix = text(t, "%s:", field(skill, "name"));
    if (!name || !g_str_has_prefix(name, prefix))
        return NULL;
    name += strlen(prefix);
    return text(t, "%.*s", (int)(strlen(name) - (g_str_has_suffix(name, ".intent") ? strlen(".intent") : 0)),
                name);
}

static bool is_in(const Frame *frame, const char *lang)
{
    return g_ascii_strcasecmp(field(frame->data, "lang"), lang) == 0;
}

/* Skills send each registration in the spec's form, the legacy one, or both. */
static const char *name_in(Case *t, const json_t *skill, const Frame *frame)
{
    const char *name = json_text_at(frame->data, "intent_name") ?: json_text_at(frame->data, "entity_name");
    bool qualified = name && strchr(name, ':');
    return name && !qualified ? field_is(frame->data, "skill_id", field(skill, "name")) ? name : NULL
                              : intent_in(t, skill, name ?: json_text_at(frame->data, "name"));
}

static void add_sentence(json_t *intent, const char *list, const char *sentence)
{
    if (*sentence && !has_text(json_at(intent, "sentences"), sentence) &&
        !has_text(json_at(intent, "spares"), sentence))
        json_array_append_new(list_at(intent, list), json_text(sentence));
}

static const char *template_with(Case *t, const json_t *templates, const char *slot)
{
    EACH_ITEM (template, templates)
        if (slot ? template_has_slot(t, field(template, ""), slot) : !strchr(field(template, ""), '{'))
            return field(template, "");
    return field(templates, "0");
}

/* One with as few slots as can be, and for each slot one with a listed value and one with a likely one. */
static void word_templates(Case *t, json_t *intent, const json_t *registration, const json_t *entities)
{
    const json_t *templates = json_at(registration, "samples");
    Wording wording = {.entities = entities, .types = json_at(registration, "slot_types")};
    add_sentence(intent, "sentences", sentence_from(t, template_with(t, templates, NULL), &wording));
    EACH_ITEM (slot, slots_of_templates(t, templates)) {
        wording.slot = field(slot, "");
        for (int by_name = 0; by_name < 2 && slot_index < MOST_SLOTS; by_name++) {
            wording.by_name = by_name;
            add_sentence(intent, "sentences",
                         sentence_from(t, template_with(t, templates, wording.slot), &wording));
        }
    }
    size_t count = json_array_size(templates);
    wording.slot = NULL;
    for (wording.variant = 1; count && wording.variant <= MOST_SPARES; wording.variant++) {
        wording.by_name = wording.variant % 2;
        size_t line =
            count > MOST_SPARES ? wording.variant * count / MOST_SPARES - 1 : wording.variant % count;
        add_sentence(intent, "spares",
                     sentence_from(t, field(json_array_get(templates, line), ""), &wording));
    }
}

/* A legacy vocabulary's name starts with the skill's id, less its punctuation. */
static const char *plain_name(const json_t *skill, const char *vocabulary)
{
    size_t length = strlen(field(skill, "name"));
    for (size_t i = 0; i < length; i++)
        if (vocabulary[i] != (g_ascii_isalnum(field(skill, "name")[i]) ? field(skill, "name")[i] : '_'))
            return vocabulary;
    return vocabulary + length;
}

/* An intent as the words of its vocabularies: {"required": [[word...]...], "optional", "wordless":
 * [name...]}. */
static json_t *keywords_of(Case *t, const json_t *skill, const json_t *registration,
                           const json_t *vocabularies)
{
    json_t *keywords = parse(t, J({"required": [], "optional": [], "wordless": []}));
    for (const char *const *role = NAMES("required", "requires", "one_of", "at_least_one", "optional"); *role;
         role++) {
        bool is_group = strstr(*role, "one"), is_optional = g_str_equal(*role, "optional");
        EACH_ITEM (entry, json_at(registration, *role)) {
            json_t *words = parse(t, "[]");
            const char *name = "";
            EACH_ITEM (one, is_group ? entry : parse(t, fill(t, J([$1]), entry))) {
                name = plain_name(skill, json_text_at(one, "0") ?: json_text_at(one, "name") ?: field(one, ""));
                json_array_extend(words, json_at(one, "samples") ?: json_object_get(vocabularies, name));
            }
            if (json_array_size(words))
                json_array_append(json_at(keywords, is_optional ? "optional" : "required"), words);
            else if (!is_optional)
                json_array_append_new(json_at(keywords, "wordless"), json_text(name));
        }
    }
    return keywords;
}

static const char *one_of_each(Case *t, const json_t *lists, unsigned variant)
{
    const char *words = "";
    EACH_ITEM (list, lists)
        words = text(t, "%s %s", words,
                     field(json_array_get(list, variant * (list_index + 1) % json_array_size(list)), ""));
    return words;
}

static void word_keywords(Case *t, json_t *intent, const json_t *keywords)
{
    json_object_set(intent, "wordless", json_at(keywords, "wordless.0") ?: json_null());
    for (unsigned variant = 0; variant < MOST_SPARES / 2; variant++) {
        const char *required = one_of_each(t, json_at(keywords, "required"), variant);
        const char *optional =
            field(keywords, text(t, "optional.%zu.0", variant % MAX(1, field_size(keywords, "optional"))));
        add_sentence(intent, variant ? "spares" : "sentences", sentence_from(t, required, &(Wording){0}));
        add_sentence(intent, variant ? "spares" : "sentences",
                     sentence_from(t, text(t, "%s %s", required, optional), &(Wording){0}));
    }
}

static void note_needs(Case *t, json_t *intent, const json_t *skill, const Frame *registration,
                       const Scope *loading)
{
    const char *needs = NULL;
    if (json_text_at(intent, "wordless"))
        needs = text(t, "needs \"%s\", which has no words, from a context or a regular expression",
                     field(intent, "wordless"));
    if (field_size(registration->data, "requires_context"))
        needs = "needs a context that an earlier turn sets";
    EACH_FRAME (frame,
                all_frames(t, loading, DISABLE_INTENT "|" DEREGISTER_INTENT "|detach_intent from skills"))
        if (frame->seq > registration->seq && g_strcmp0(name_in(t, skill, frame), field(intent, "name")) == 0)
            needs = "is disabled until the skill enables it";
    if (needs)
        json_object_set_new(intent, "needs", json_text(needs));
}

static void add_intents_in(Case *t, json_t *intents, const json_t *skill, const Scope *loading,
                           const char *lang)
{
    json_t *entities = parse(t, "{}"), *vocabularies = parse(t, "{}"), *taken = parse(t, "{}");
    EACH_FRAME (frame, all_frames(t, loading, REGISTER_ENTITY " from skills"))
        if (is_in(frame, lang) && name_in(t, skill, frame))
            json_object_set(entities, name_in(t, skill, frame), json_at(frame->data, "samples"));
    EACH_FRAME (frame, all_frames(t, loading, "register_vocab from skills"))
        if (is_in(frame, lang) && json_text_at(frame->data, "entity_value"))
            json_array_append(list_at(vocabularies, plain_name(skill, field(frame->data, "entity_type"))),
                              json_at(frame->data, "entity_value"));

    for (const char *const *topic =
             NAMES(REGISTER_TEMPLATE, REGISTER_KEYWORD, "padatious:register_intent", "register_intent");
         *topic; topic++) {
        EACH_FRAME (frame, all_frames(t, loading, text(t, "%s from skills", *topic))) {
            const char *name = name_in(t, skill, frame);
            if (!name || json_object_get(taken, name) ||
                (json_at(frame->data, "lang") && !is_in(frame, lang)))
                continue;
            json_t *intent =
                parse(t, fill(t, J({"name": $1, "lang": $2, "sentences": [], "spares": []}), name, lang));
            if (json_at(frame->data, "samples"))
                word_templates(t, intent, frame->data, entities);
            else
                word_keywords(t, intent, keywords_of(t, skill, frame->data, vocabularies));
            note_needs(t, intent, skill, frame, loading);
            json_object_set(taken, name, intent);
            json_array_append(intents, intent);
        }
    }
}

json_t *intents_of(Case *t, const json_t *account, const json_t *skill)
{
    json_t *intents = parse(t, "[]");
    const Scope *loading = while_loading(t, account);
    EACH_ITEM (lang, json_at(skill, "langs"))
        add_intents_in(t, intents, skill, loading, field(lang, ""));
    /* Workshop finds handlers in an order of its own. */
    items_sort(intents, NAMES("lang", "name"));
    return intents;
}

json_t *examples_of(Case *t, const json_t *account, const json_t *skill)
{
    json_t *examples = parse(t, "[]"), *languages = resources_of(t, account, skill);
    EACH_MEMBER (lang, files, languages) {
        const char *file = json_text_at(json_object_get(files, "skill.json"), "0");
        const Frame *read =
            file ? file_as_frame(t, as_template(t, text(t, "%s/%s", field(account, "site"), file))) : NULL;
        EACH_ITEM (example, read ? json_at(read->data, "json.examples") : NULL)
            if (*sentence_from_example(t, field(example, "")))
                json_array_append_new(examples, json_pack("{s:s, s:s, s:s}", "said",
                                                          sentence_from_example(t, field(example, "")),
                                                          "lang", lang, "file", file));
    }
    return examples;
}

void given_trained(Case *t, const json_t *stages)
{
    if (matches(t, stages,
                J({"@each": {"@regex": "^ovos-(padacioso|adapt|stop|converse|fallback|common-query)-"}})))
        return;
    const Scope *since = watch_stack(t);
    emit(t, "mycroft.skills.train", NULL, NULL);
    allow_seconds(t, TRAINING_SECONDS);
    if (matches(t, stages, J({"@has": {"@contains": "padatious"}})))
        given(t, "padatious has finished training", since, "mycroft.skills.trained from core");
    allow_seconds(t, 0);
    given_text(t, "the matchers have finished training",
               let_stack_rest(t, TRAINING_SECONDS) ? "at rest" : "still at work", "at rest");
}
