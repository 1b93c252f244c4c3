/* The entries that faults put before a case. */
#include "judge/trial.h"

#include "base/example.h"

#define DELAY_SECONDS 5.0
#define HASTE_SECONDS 30.0

/* The tag is read from the new bytes, as the transcript would. */
static Entry *forge(Case *t, const Entry *model, const json_t *frame)
{
    Entry *entry = allocate(t, sizeof *entry);
    *entry = *model;
    entry->raw = case_own(t, json_line(frame), g_free);
    entry->size = strlen(entry->raw);
    entry->strict = true;
    entry->type = field(frame, "type");
    if (!entry->cause)
        entry->tag = json_text_at(frame, "context." TAG_KEY);
    return entry;
}

static const Entry *forge_moved(Case *t, const Entry *entry, double seconds)
{
    Entry *moved = allocate(t, sizeof *moved);
    *moved = *entry;
    moved->at += seconds;
    return moved;
}

static const Entry *forge_corrupt(Case *t, const Entry *entry)
{
    Entry *corrupt = allocate(t, sizeof *corrupt);
    *corrupt = *entry;
    corrupt->raw = (char *)text(t, "%s NaN \xff", entry->raw);
    corrupt->strict = false;
    corrupt->size = strlen(corrupt->raw);
    return corrupt;
}

const Entry *forge_altered(Case *t, const Entry *entry, const Ploy *ploy)
{
    if (ploy->effect == EFFECT_DELAY || ploy->effect == EFFECT_HASTEN)
        return forge_moved(t, entry, ploy->effect == EFFECT_DELAY ? DELAY_SECONDS : -HASTE_SECONDS);
    if (ploy->effect == EFFECT_CORRUPT)
        return forge_corrupt(t, entry);
    const json_t *frame = frame_of(t, entry)->json;
    json_t *changed = ploy->effect == EFFECT_ALTER  ? json_edited(frame, parse(t, ploy->edit))
                      : ploy->effect == EFFECT_GROW ? json_grown(frame)
                                                    : json_deep_copy(frame);
    if (ploy->effect == EFFECT_GARBLE)
        json_object_set_new(changed, "data", json_garbled(json_at(frame, "data")));
    if (ploy->effect == EFFECT_GROW) /* for a suite that sees whether one of its words is passed on */
        json_object_set_new(json_at(changed, "data"), "leaked", json_deep_copy(t->names));
    return forge(t, entry, case_own_json(t, changed));
}

/* A suite that reads every topic is after ill-formed ones. */
const char *topic_example(Case *t, const char *wanted)
{
    return g_str_equal(wanted, "*") ? "made:up topic.response"
                                    : g_strdelimit((char *)text(t, "%s", wanted), "*", 'x');
}

/* NULL if the selector names a service that is not in this stack, and so could send nothing. */
static const char *likely_sender(Case *t, const Selector *selector, const char *topic)
{
    const char *named = selector->kind == ENTRY_LOG ? topic : selector->sender;
    const Service *service = named ? service_named(named) : NULL;
    if (service && !(stack_spec(t->stack)->services & service->bit))
        return NULL;
    return selector->echo ? HARNESS_SENDER : named ?: "audit";
}

/* It bears what a service's reaction would: the stimulus's tag, or else the case's session. */
static json_t *likely_frame(Case *t, const Reading *reading, const char *topic, const char *edit)
{
    json_t *frame = parse(t, J({"data": {}, "context": {"session": {"session_id": "$session"}}}));
    json_object_set_new(frame, "type", json_text(topic));
    bool tagged = json_at(reading->selector->pattern, "context." TAG_KEY);
    if (reading->scope && (reading->scope->kind == SCOPE_STIMULUS || tagged))
        json_object_set_new(json_at(frame, "context"), TAG_KEY, json_string(reading->scope->tag));
    if (edit)
        frame = case_own_json(t, json_edited(frame, parse(t, edit)));
    return case_own_json(t, pattern_example(reading->selector->pattern, frame));
}

const Entry *forge_selected(Case *t, const Reading *reading, const Ploy *ploy)
{
    const Selector *selector = reading->selector;
    if (!selector)
        return forge(t, &(Entry){.kind = ENTRY_VALUE, .sender = "audit", .at = now()},
                     parse(t, J({"type": "returned", "data": {"value": "altered"}})));
    for (char **wanted = selector->topics; *wanted; wanted++) {
        const char *topic = topic_example(t, *wanted);
        Entry model = {.seq = reading->scope ? reading->scope->from : transcript_length(t->transcript),
                       .at = now(),
                       .kind = selector->kind,
                       .sender = likely_sender(t, selector, topic),
                       .twin = selector->twin};
        const Entry *entry =
            model.sender ? forge(t, &model, likely_frame(t, reading, topic, ploy->edit)) : NULL;
        entry = entry && ploy->corrupt ? forge_corrupt(t, entry) : entry;
        if (entry && selector_takes(t, selector, entry))
            return entry;
    }
    return NULL;
}
