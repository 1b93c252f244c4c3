/* The input is frames, one a line. What the harness reads of each is held against a whole parse by jansson.
 */
#include "base/lines.h"
#include "bus/fault.h"
#include "bus/senders.h"
#include "ovos/renamed.h"
#include "ovos/twins.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

static const char *const sender_names[] = {"core", "core", "skills"};

static json_t *parse(const char *raw, size_t size)
{
    /* jansson skips a NUL that follows a number, but that is no JSON. */
    if (memchr(raw, '\0', size))
        return NULL;
    return json_loadb(raw, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

static void keep_line(const char *line, size_t length, void *lines)
{
    g_assert_true(line[length] == '\0' && !memchr(line, '\n', length));
    g_ptr_array_add(lines, g_string_new_len(line, (gssize)length));
}

static void line_free(void *line)
{
    g_string_free(line, true);
}

/* An array of GString, read from a pipe that gets `step` bytes at a time. */
static GPtrArray *read_lines(const char *data, size_t size, size_t step, size_t longest)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(line_free);
    g_autoptr(GString) pending = g_string_new(NULL);
    int ends[2];
    g_assert_true(pipe(ends) == 0);
    for (size_t at = 0; at < size; at += step) {
        g_assert_true(write(ends[1], data + at, MIN(step, size - at)) > 0);
        g_assert_true(lines_read(ends[0], pending, longest, keep_line, lines));
        g_assert_cmpuint(pending->len, <=, longest);
    }
    close(ends[1]);
    g_assert_false(lines_read(ends[0], pending, longest, keep_line, lines));
    close(ends[0]);
    return lines;
}

/* Unless they are `whole`, lines may have come in pieces, and only their bytes are checked. */
static void check_lines(const GPtrArray *lines, const char *at, const char *end, bool whole)
{
    for (guint i = 0; i < lines->len; i++) {
        const GString *line = lines->pdata[i];
        g_assert_true(at < end || !whole);
        g_assert_true(line->len <= (size_t)(end - at) && memcmp(at, line->str, line->len) == 0);
        at += line->len;
        g_assert_true(!whole || at == end || *at == '\n');
        at += whole && at < end;
        while (!whole && at < end && *at == '\n')
            at++;
    }
    g_assert_true(at == end);
}

static bool has_original(Transcript *transcript, const Entry *entry, json_t *context)
{
    if (json_object_del(context, "_namespace_compat_twin") != 0 &&
        json_object_del(context, "_intent_compat_twin") != 0)
        return false;
    for (size_t seq = 0; seq < entry->seq; seq++) {
        const Entry *earlier = transcript_at(transcript, seq);
        json_auto_t *original = entry_parse(earlier);
        if (g_str_equal(earlier->sender, entry->sender) && !g_str_equal(earlier->type, entry->type) &&
            json_same(json_object_get(original, "context"), context))
            return true;
    }
    return false;
}

static void check_envelope(Transcript *transcript, const Entry *entry, const GString *frame)
{
    g_assert_true(entry == transcript_at(transcript, entry->seq) && entry->size == frame->len);
    g_assert_true(memcmp(entry->raw, frame->str, frame->len + 1) == 0);
    g_assert_true(g_utf8_validate(entry->type, -1, NULL) && g_utf8_validate(entry->tag ?: "", -1, NULL));
    json_auto_t *json = parse(frame->str, frame->len), *own = entry_parse(entry);
    g_assert_true(json ? json_same(json, own) && entry->strict : own || !entry->strict);
    if (!json)
        return;
    json_t *context = json_object_get(json, "context");
    g_assert_cmpstr(entry->type, ==, json_string_value(json_object_get(json, "type")) ?: "");
    g_assert_cmpstr(entry->tag, ==, json_string_value(json_object_get(context, TAG_KEY)));
    g_assert_true(entry->probe == (json_object_get(context, PROBE_KEY) != NULL));
    g_assert_true(has_original(transcript, entry, context) ? entry->twin
                                                           : !entry->twin || is_legacy_name(entry->type));
}

/* Each entry but a probe is one line of JSON, which holds its frame or its text. */
static void check_written(Transcript *transcript)
{
    g_autofree char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    transcript_write(transcript, file, NULL, NULL);
    fclose(file);
    g_assert_true(g_utf8_validate_len(text, size, NULL));
    char *rest = text;
    const Entry *entry;
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++) {
        if (entry->probe)
            continue;
        const char *line = strsep(&rest, "\n");
        g_assert_nonnull(rest);
        json_auto_t *written = parse(line, strlen(line)), *frame = parse(entry->raw, entry->size);
        g_assert_cmpstr(json_text_at(written, "sender"), ==, entry->sender);
        g_assert_cmpint(json_number_value(json_at(written, "seq")), ==, seq);
        g_assert_true(frame ? json_same(json_at(written, "frame"), frame)
                            : json_text_at(written, "text") != NULL);
    }
    g_assert_cmpstr(rest, ==, "");
}

/* Delivered in the order sent, each frame has its own sender, once. */
static void check_senders(Transcript *transcript)
{
    Senders *senders = senders_new();
    const Entry *entry;
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++)
        senders_note(senders, entry->sender, entry->raw, entry->size);
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++)
        g_assert_cmpstr(senders_take(senders, entry->raw, entry->size), ==, entry->sender);
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++) {
        g_assert_cmpstr(senders_take(senders, entry->raw, entry->size), ==, "bus");
        json_auto_t *json = json_loadb(entry->raw, entry->size, JSON_ALLOW_NUL, NULL);
        g_autofree char *respelt = json_dumps(json, JSON_SORT_KEYS | JSON_COMPACT);
        if (!respelt)
            continue;
        senders_note(senders, entry->sender, entry->raw, entry->size);
        g_assert_cmpstr(senders_take(senders, respelt, strlen(respelt)), ==, entry->sender);
    }
    senders_free(senders);
}

static void check_faults(const Entry *entry)
{
    static Fault *drop, *alter;
    drop = drop ?: fault_parse("drop a* from core", NULL);
    alter = alter ?: fault_parse("alter data.planted=1 a*", NULL);
    Tampering dropped = fault_apply(drop, entry->sender, entry->raw, entry->size),
              altered = fault_apply(alter, entry->sender, entry->raw, entry->size);
    g_autofree char *replacement = altered.replacement;
    json_auto_t *frame = json_loadb(entry->raw, entry->size, JSON_ALLOW_NUL, NULL);
    if (!frame || !entry->strict)
        return;
    bool aimed_at = entry->type[0] == 'a' && !entry->probe;
    g_assert_cmpint(dropped.copies, ==, !(aimed_at && g_str_equal(entry->sender, "core")));
    g_assert_true(altered.copies == 1 && (replacement != NULL) == aimed_at);
    if (!replacement)
        return;
    if (!json_is_object(json_object_get(frame, "data")))
        json_object_set_new(frame, "data", json_object());
    json_object_set_new(json_object_get(frame, "data"), "planted", json_integer(1));
    json_auto_t *sent = parse(replacement, strlen(replacement));
    g_assert_true(json_same(sent, frame));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *data = (const char *)bytes;
    g_autoptr(GPtrArray) frames = read_lines(data, size, 64 + size % 251, size);
    g_autoptr(GPtrArray) pieces = read_lines(data, size, 64 + size % 97, 100);
    check_lines(frames, data, data + size, true);
    check_lines(pieces, data, data + size, false);

    Transcript *transcript = transcript_new(is_legacy_twin);
    for (guint i = 0; i < MIN(frames->len, 32); i++) {
        const GString *frame = frames->pdata[i];
        const char *sender = sender_names[i % G_N_ELEMENTS(sender_names)];
        const Entry *entry = transcript_append(transcript, ENTRY_BUS, sender, frame->str, frame->len, NULL);
        check_envelope(transcript, entry, frame);
        check_faults(entry);
    }
    check_written(transcript);
    check_senders(transcript);
    transcript_free(transcript);
    return 0;
}
