#include "monitor/recording.h"

#include "base/files.h"
#include "bus/lenient.h"
#include "matrix/fields.h"

#include <errno.h>
#include <stdio.h>

#define MOST_NAMED 20
#define BLOCK 65536
#define LARGEST_CONVERTED ((size_t)64 << 20)

static void note_unreadable(Intake *intake, const char *source, json_int_t place)
{
    g_autofree char *where = g_strdup_printf("%s:%lld", source, place);
    if (intake->unreadable++ < MOST_NAMED)
        json_array_append_new(intake->places, json_text(where));
}

static bool is_message(const json_t *value)
{
    return json_object_get(value, "type") ||
           (json_object_get(value, "data") && json_object_get(value, "context"));
}

static void hear_message(Intake *intake, Watch *w, const char *source, const Sighting *sighting)
{
    if (!is_message(sighting->json)) {
        note_unreadable(intake, source, sighting->place);
        return;
    }
    intake->frames++;
    watch_hear(w, sighting);
}

static void hear_transcript_line(Intake *intake, Watch *w, const char *source, const json_t *line,
                                 json_int_t place)
{
    Reading reading = READING_EXACT;
    const char *text = json_text_at(line, "text");
    json_auto_t *frame =
        text ? read_leniently(text, strlen(text), &reading) : json_incref(json_object_get(line, "frame"));
    if (field_is(line, "kind", "link") && field_is(frame, "type", "closed"))
        watch_begin(w, source, false);
    if (field_is(line, "kind", "bus"))
        hear_message(intake, w, source,
                     &(Sighting){frame, place, json_number_value(json_object_get(line, "at")),
                                 json_text_at(line, "sender"), reading == READING_NOT_JSON,
                                 json_is_true(json_object_get(line, "twin")),
                                 json_is_false(json_object_get(line, "twin")), json_text_at(line, "case"),
                                 json_text_at(line, "attempt"),
                                 json_is_true(json_object_get(line, "provoked"))});
}

/* What it expected is what it had heard, from its first source message on, less the topics that it ignored.
 */
static void hear_ovoscope(Intake *intake, Watch *w, const char *source, const json_t *test)
{
    bool partial = false;
    EACH_ITEM (topic, json_at(test, "ignore_messages"))
        partial |= g_regex_match_simple("^ovos\\.(utterance|intent)\\.|\\.handler\\.|^complete_",
                                        field(topic, ""), 0, 0);
    watch_begin(w, source, partial);
    EACH_ITEM (message, json_at(test, "expected_messages"))
        hear_message(intake, w, source, &(Sighting){message, (json_int_t)message_index + 1, .at = -1});
    watch_begin(w, source, false);
}

void intake_hear(Intake *intake, Watch *w, const char *source, const char *bytes, size_t size,
                 json_int_t place, double at)
{
    Reading reading;
    json_auto_t *value =
        *bytes == '{' || g_ascii_isspace(*bytes) ? read_leniently(bytes, size, &reading) : NULL;
    if (!value)
        note_unreadable(intake, source, place);
    else if (at < 0 && !is_message(value) && json_object_get(value, "seq") && json_object_get(value, "kind"))
        hear_transcript_line(intake, w, source, value, place);
    else if (at < 0 && !is_message(value) && json_object_get(value, "expected_messages"))
        hear_ovoscope(intake, w, source, value);
    else
        hear_message(intake, w, source, &(Sighting){value, place, at, .loose = reading == READING_NOT_JSON});
}

/* Cuts a file into its values, so that none but the one in hand is in memory. */
typedef struct {
    Watch *watch;
    Intake *intake;
    const char *source;
    enum {
        LAYOUT_UNKNOWN,
        LAYOUT_LINES,
        LAYOUT_LIST,
        LAYOUT_VALUES
    } layout;
    GString *piece;
    json_int_t line, first_line;
    int depth;
    bool quoted, escaped;
} Cutter;

static void cut(Cutter *cutter)
{
    const char *start = cutter->piece->str + strspn(cutter->piece->str, " \t\r");
    size_t size = cutter->piece->len - (size_t)(start - cutter->piece->str);
    if (size)
        intake_hear(cutter->intake, cutter->watch, cutter->source, start, size, cutter->first_line, -1);
    g_string_truncate(cutter->piece, 0);
}

static void take_lines(Cutter *cutter, const char *at, const char *end)
{
    for (const char *stop; at < end; at = stop + 1) {
        stop = memchr(at, '\n', (size_t)(end - at)) ?: end;
        g_string_append_len(cutter->piece, at, stop - at);
        cutter->first_line = cutter->line;
        if (stop == end)
            return;
        cut(cutter);
        cutter->line++;
    }
}

static void take_values(Cutter *cutter, const char *at, const char *end)
{
    int top = cutter->layout == LAYOUT_LIST;
    for (; at < end; at++) {
        bool between = !cutter->quoted && cutter->depth <= top &&
                       strchr(top && !cutter->depth ? ",[] \t\r\n" : ",] \t\r\n", *at);
        cutter->first_line = cutter->piece->len ? cutter->first_line : cutter->line;
        cutter->line += *at == '\n';
        if (!cutter->quoted)
            cutter->depth = MAX(0, cutter->depth + (*at == '{' || *at == '[') - (*at == '}' || *at == ']'));
        cutter->quoted = cutter->quoted != (*at == '"' && !cutter->escaped) && *at != '\n';
        cutter->escaped = *at == '\\' && !cutter->escaped;
        if (between)
            cut(cutter);
        else
            g_string_append_c(cutter->piece, *at);
    }
}

/* A line of a log may start with a bracket too. */
static const char *choose_layout(Cutter *cutter, const char *start)
{
    start += g_str_has_prefix(start, "\xEF\xBB\xBF") ? 3 : 0;
    cutter->layout = g_regex_match_simple("\\A\\s*\\[\\s*[{\\]]", start, G_REGEX_RAW, 0)      ? LAYOUT_LIST
                     : g_regex_match_simple("\\A\\s*\\{\\s*\\n\\s*\"", start, G_REGEX_RAW, 0) ? LAYOUT_VALUES
                                                                                              : LAYOUT_LINES;
    return start;
}

static bool read_stream(FILE *file, Cutter *cutter, GError **error)
{
    g_autofree char *block = g_malloc(BLOCK + 1);
    for (size_t size; (size = fread(block, 1, BLOCK, file));) {
        block[size] = '\0';
        const char *start = cutter->layout ? block : choose_layout(cutter, block);
        (cutter->layout == LAYOUT_LINES ? take_lines : take_values)(cutter, start, block + size);
        if (cutter->piece->len > LARGEST_FRAME)
            return fail_input(error, "%s:%lld: a frame of more than %zu MB", cutter->source,
                              cutter->first_line, LARGEST_FRAME >> 20);
    }
    cut(cutter);
    return !ferror(file) || fail_input(error, "%s: %s", cutter->source, g_strerror(errno));
}

bool recording_read(const char *path, Watch *w, Intake *intake, GError **error)
{
    bool is_stdin = g_str_equal(path, "-");
    g_autofree char *head = is_stdin ? NULL : file_head(path, 2), *converted = NULL;
    /* UTF-16, as PowerShell redirects. */
    if (head && (guchar)*head >= 0xFE && !(converted = file_read_text(path, LARGEST_CONVERTED, error)))
        return false;
    FILE *file = is_stdin    ? stdin
                 : converted ? fmemopen(converted, strlen(converted) + !*converted, "r")
                             : fopen(path, "re");
    if (!file)
        return fail_input(error, "%s: %s", path, g_strerror(errno));
    g_autoptr(GString) piece = g_string_new(NULL);
    Cutter cutter = {w, intake, is_stdin ? "standard input" : path, .piece = piece, .line = 1};
    watch_begin(w, cutter.source, false);
    bool read = read_stream(file, &cutter, error);
    if (!is_stdin)
        fclose(file);
    return read;
}
