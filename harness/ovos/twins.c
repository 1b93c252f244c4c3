#include "ovos/twins.h"

#include "ovos/renamed.h"

/* A client sends a twin right after its original, but on a busy stack hundreds of entries can come between
 * the two. The first limit counts all entries, the second those of the same sender and stimulus. */
#define REACH 20000
#define CANDIDATES 200

static const char *const marks[] = {"_namespace_compat_twin", "_intent_compat_twin"};

/* The frame before `later` that the entry's sender sent for the same stimulus, or NULL. */
static const Entry *sibling_before(Transcript *transcript, const Entry *entry, const Entry *later)
{
    size_t length = transcript_length(transcript);
    for (size_t seq = later ? later->seq : length; seq-- > 0 && length - seq <= REACH;) {
        const Entry *earlier = transcript_at(transcript, seq);
        if (earlier->kind == ENTRY_BUS && earlier->probe == entry->probe &&
            g_str_equal(earlier->sender, entry->sender) && g_strcmp0(earlier->tag, entry->tag) == 0)
            return earlier;
    }
    return NULL;
}

static bool has_member(const Entry *entry, const char *key, const json_t *value)
{
    json_auto_t *frame = entry_parse(entry);
    return json_same(json_object_get(frame, key), value);
}

/* A mark alone proves nothing: an old client copies it into every frame that it derives from a twin. */
static bool is_marked_twin(Transcript *transcript, const Entry *entry, json_t *context, const char *mark)
{
    json_auto_t *unmarked = json_copy(context);
    json_object_del(unmarked, mark);
    const Entry *earlier = NULL;
    for (int i = 0; i < CANDIDATES && (earlier = sibling_before(transcript, entry, earlier)); i++)
        if (!g_str_equal(earlier->type, entry->type) && has_member(earlier, "context", unmarked))
            return true;
    return false;
}

/* Clients before 2.6.5 mark no twin: it is the next frame that its original's sender has for that stimulus.
 */
static bool is_unmarked_twin(Transcript *transcript, const Entry *entry, const json_t *data)
{
    if (!is_legacy_name(entry->type) || g_str_equal(entry->sender, HARNESS_SENDER))
        return false;
    const Entry *earlier = sibling_before(transcript, entry, NULL);
    return earlier && g_strcmp0(legacy_name_of(earlier->type), entry->type) == 0 &&
           has_member(earlier, "data", data);
}

bool is_legacy_twin(Transcript *transcript, const Entry *entry, const json_t *frame)
{
    json_t *context = json_object_get(frame, "context");
    const char *mark = marks[json_object_get(context, marks[0]) ? 0 : 1];
    return (json_object_get(context, mark) && is_marked_twin(transcript, entry, context, mark)) ||
           is_unmarked_twin(transcript, entry, json_object_get(frame, "data"));
}
