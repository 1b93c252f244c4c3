/* The entries that faults put before a case. */
#include "audit/private.h"

#include "audit/example.h"
#include "ovos/services.h"

/* Further than any frame of the same case. */
#define DELAY_PLACES 100000

/* The tag is read from the new bytes, as the transcript would. */
static Entry *entry_holding(Case *t, const Entry *model, const json_t *frame)
{
    Entry *entry = case_own(t, g_memdup2(model, sizeof *model), g_free);
    entry->raw = case_own(t, json_line(frame), g_free);
    entry->size = strlen(entry->raw);
    entry->strict = true;
    entry->type = field(frame, "type");
    if (!entry->cause)
        entry->tag = json_text_at(frame, "context." TAG_KEY);
    return entry;
}

const Entry *entry_edited(Case *t, const Entry *entry, const char *edit)
{
    return entry_holding(t, entry, case_own_json(t, json_edited(frame_of(t, entry)->json, parse(t, edit))));
}

/* It stays within its scope. */
const Entry *entry_delayed(Case *t, const Entry *entry, const Scope *scope)
{
    size_t end = scope ? MIN(scope->to, entry->tag ? SIZE_MAX : scope->untagged_to) : SIZE_MAX;
    Entry *delayed = case_own(t, g_memdup2(entry, sizeof *entry), g_free);
    delayed->seq = MIN(entry->seq + DELAY_PLACES, end - 1);
    return delayed;
}

const char *topic_example(Case *t, const char *wanted)
{
    return g_strdelimit((char *)text(t, "%s", wanted), "*", 'x');
}

/* NULL if the selector names a service that is not in this stack, and so could send nothing. */
static const char *likely_sender(Case *t, const Selector *selector, const char *topic)
{
    const char *named = selector->kind == ENTRY_LOG ? topic : selector->sender;
    const Service *service = named ? service_named(named) : NULL;
    if (service && !(t->plan.info.needs & service->bit))
        return NULL;
    return selector->echo ? HARNESS_SENDER : named ?: "audit";
}

/* It bears what a service's reaction would: the stimulus's tag, or else the case's session. */
static json_t *likely_frame(Case *t, const Query *query, const char *topic)
{
    json_t *frame = case_own_json(t, json_pack("{s:o, s:{}, s:{s:{s:s+}}}", "type", json_text(topic), "data",
                                               "context", "session", "session_id", "session-", t->nonce));
    if (query->scope->kind == SCOPE_STIMULUS || json_at(query->selector->pattern, "context." TAG_KEY))
        json_object_set_new(json_at(frame, "context"), TAG_KEY, json_string(query->scope->tag));
    return case_own_json(t, pattern_example(query->selector->pattern, frame));
}

const Entry *entry_made_up(Case *t, const Query *query)
{
    const Selector *selector = query->selector;
    const Frame *until = query->check->frame;
    for (char **wanted = selector->topics; *wanted; wanted++) {
        const char *topic = topic_example(t, *wanted);
        Entry model = {.seq = query->scope->from,
                       .at = now(),
                       .kind = selector->kind,
                       .sender = until ? until->sender : likely_sender(t, selector, topic),
                       .twin = selector->twin};
        const Entry *entry = model.sender ? entry_holding(t, &model, likely_frame(t, query, topic)) : NULL;
        if (entry && selector_takes(t, selector, entry))
            return entry;
    }
    return NULL;
}
