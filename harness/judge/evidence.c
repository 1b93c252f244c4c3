/* What a reader needs beside a verdict: stimuli, near misses, frames and tracebacks. */
#include "judge/case.h"

#include <string.h>

#define LONGEST_TEXT 1500
#define MOST_SENT 6
#define MOST_NEAR 8
#define MOST_FRAMES 200
#define MOST_TRACEBACK_LINES 40

static char *cut(const char *whole)
{
    return g_strdup_printf("%.*s%s", LONGEST_TEXT, whole,
                           strnlen(whole, LONGEST_TEXT + 1) > LONGEST_TEXT ? "…" : "");
}

static json_t *cut_text(const char *whole)
{
    g_autofree char *text = cut(whole);
    return json_text(text);
}

/* Frames on the wanted topic that the pattern refused, and then what else the scope holds. */
static json_t *near_misses(Case *t, const Check *check)
{
    json_t *near = json_array();
    Selector by_topic = *check->selector, any = {.kind = by_topic.kind, .topics = (char *[]){"*", NULL}};
    by_topic.pattern = NULL;
    g_autoptr(GString) others = g_string_new(NULL);
    const Entry *entry;
    for (size_t cursor = 0; (entry = scope_next(t, check->scope, &any, &cursor));) {
        if (!selector_takes(t, &by_topic, entry)) {
            g_string_append_printf(others, "%s%s", others->len ? ", " : "also seen: ", entry->type);
            continue;
        }
        const Frame *frame = frame_of(t, entry);
        g_autofree char *differences =
            check->selector->pattern ? pattern_differences(check->selector->pattern, frame->json) : NULL;
        if (differences && json_array_size(near) < MOST_NEAR)
            json_array_append_new(near, cut_text(text(t, "%s, but %s", frame->type, differences)));
    }
    if (others->len && by_topic.kind != ENTRY_LOG)
        json_array_append_new(near, cut_text(others->str));
    return near;
}

Finding finding_new(Case *t, const Check *check, const char *seen, const Frame *frame)
{
    Finding finding = {.label = check->label,
                       .seen = without_nonces(t, seen),
                       .expected = case_own(t, cut(check->expected), g_free),
                       .file = check->file,
                       .line = check->line,
                       .sent = json_array(),
                       .near = check->scope && check->selector ? near_misses(t, check) : json_array(),
                       .frame = NO_FRAME};
    for (guint i = t->sent->len - MIN(t->sent->len, MOST_SENT); i < t->sent->len && !t->for_author; i++)
        json_array_append_new(finding.sent, cut_text(t->sent->pdata[i]));
    if (name_sought_but_never_sent(t))
        json_array_append_new(finding.near, json_sprintf("$%s has not been sent; is it mistyped?",
                                                         name_sought_but_never_sent(t)));
    if (frame && !frame->missing) {
        json_array_insert_new(finding.near, 0, cut_text(frame->raw));
        finding.frame = (json_int_t)frame->seq;
        finding.sender = frame->sender;
        finding.package = t->target->package_of(frame->sender);
    }
    return finding;
}

static json_t *frames_of_case(Case *t, bool with_text)
{
    json_t *list = json_array();
    const Entry *entry;
    for (size_t seq = t->first_seq;
         json_array_size(list) < MOST_FRAMES && (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->probe || entry->twin || entry->kind == ENTRY_LOG || entry->kind == ENTRY_LINK ||
            !(entry_is_own(t, entry) ||
              (entry->kind == ENTRY_VALUE && g_hash_table_contains(t->frames, entry))))
            continue;
        json_array_append_new(list, json_pack("{s:I, s:f, s:s, s:s, s:o, s:o*}", "seq", (json_int_t)seq, "at",
                                              MAX(0, (int)((entry->at - t->started) * 1000)) / 1000.0, "kind",
                                              entry_kind_name(entry->kind), "sender", entry->sender, "type",
                                              cut_text(entry->type), "text",
                                              with_text ? cut_text(entry->raw) : NULL));
    }
    return list;
}

/* From the line that opens a traceback to the first one that is not indented. */
static const char *traceback_at(Case *t, const Entry *opening)
{
    GString *lines = g_string_new(NULL);
    g_string_printf(lines, "%s: Traceback (most recent call last):", opening->sender);
    const Entry *entry;
    for (size_t seq = opening->seq + 1, count = 0;
         count < MOST_TRACEBACK_LINES && (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->kind != ENTRY_LOG || entry->sender != opening->sender)
            continue;
        const char *line = json_text_at(frame_of(t, entry)->data, "line");
        g_string_append_printf(lines, "\n%.300s", line);
        count = line[0] == ' ' ? count + 1 : MOST_TRACEBACK_LINES;
    }
    return case_own(t, g_string_free(lines, false), g_free);
}

/* The latest one that names this case; else the latest that names no other. */
static const char *find_traceback(Case *t)
{
    const char *anonymous = NULL;
    for (size_t seq = transcript_length(t->transcript); seq-- > t->first_seq;) {
        const Entry *entry = transcript_at(t->transcript, seq);
        if (entry->kind != ENTRY_LOG || !strstr(entry->raw, "Traceback (most recent call last)"))
            continue;
        const char *traceback = traceback_at(t, entry);
        if (strstr(traceback, t->nonce))
            return traceback;
        if (!anonymous && !g_regex_match_simple(NONCE_REGEX, traceback, G_REGEX_RAW, 0))
            anonymous = traceback;
    }
    return anonymous;
}

void attach_evidence(Case *t)
{
    if (t->for_author)
        return;
    bool passed = record_passes(t->record);
    t->record->frames = frames_of_case(t, !passed);
    t->record->traceback = record_keep(t->record, passed ? NULL : find_traceback(t));
}
