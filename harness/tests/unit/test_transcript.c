#include "base/template.h"
#include "bus/senders.h"
#include "ovos/twins.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const Entry *deliver(Transcript *transcript, const char *sender, const char *raw)
{
    return transcript_append(transcript, ENTRY_BUS, sender, raw, strlen(raw), NULL);
}

static void a_twin_needs_its_original(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    const char *twin =
        J({"type": "a:b.intent", "context": {"conform_tag": "x", "_intent_compat_twin": true}});
    assert_false(deliver(transcript, "core", twin)->twin);
    assert_false(deliver(transcript, "core", J({"type": "a:b", "context": {"conform_tag": "x"}}))->twin);
    assert_true(deliver(transcript, "core", twin)->twin);
    /* An old skill answers the twin, and copies the mark. */
    const char *inherited = J({"type": "done", "context": {"conform_tag": "x", "_intent_compat_twin": true}});
    assert_false(deliver(transcript, "skills", inherited)->twin);
    transcript_free(transcript);
}

static void a_twin_is_known_behind_a_crowd_of_other_frames(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    deliver(transcript, "skills", J({"type": "a:b", "context": {"conform_tag": "x"}}));
    for (int i = 0; i < 3000; i++)
        deliver(transcript, "skills", J({"type": "other", "context": {"conform_tag": "y"}}));
    const char *twin =
        J({"type": "a:b.intent", "context": {"conform_tag": "x", "_intent_compat_twin": true}});
    assert_true(deliver(transcript, "skills", twin)->twin);
    transcript_free(transcript);
}

static void an_unmarked_twin_repeats_the_frame_before_it(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    const char *original = J({"type": "ovos.utterance.speak", "data": {"utterance": "a"}});
    const char *copy = J({"type": "speak", "data": {"utterance": "a"}});
    assert_false(deliver(transcript, "core", original)->twin);
    assert_false(deliver(transcript, "skills", copy)->twin);
    assert_true(deliver(transcript, "core", copy)->twin);
    assert_false(deliver(transcript, "core", copy)->twin);
    deliver(transcript, "core", original);
    assert_false(deliver(transcript, "core", J({"type": "speak", "data": {"utterance": "b"}}))->twin);
    transcript_free(transcript);
}

static void what_does_not_parse_is_kept(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    const char *broken[] = {"", "{", "[01]", "[nan]", "\"\\x\"", "{} {}"};
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++) {
        const Entry *entry = deliver(transcript, "core", broken[i]);
        assert_string_equal(entry->raw, broken[i]);
        assert_null(entry_parse(entry));
        assert_false(entry->strict);
    }
    assert_string_equal(deliver(transcript, "core", J({"type": 5}))->type, "");
    transcript_free(transcript);
}

/* Otherwise a frame that the harness's parser refuses would slip past every "is not sent" check. */
static void a_frame_that_only_python_reads_is_read(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *written, *read;
        bool strict;
    } values[] = {
        {"NaN", "NaN", false},
        {"-Infinity", "-Infinity", false},
        {"\"a\xff\"", "a\uFFFD", false},
        {"1e999", "1e999", true},
        {"99999999999999999999", "99999999999999999999", true},
        {"\"\\udc80 \\ud83d\\ude00 \\\\udc80 NaN\"", "\uFFFD \U0001F600 \\udc80 NaN", true},
    };
    Transcript *transcript = transcript_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *raw = g_strdup_printf(
            J({"data": {"type": "x", "n": %s, "m": -1.5e3}, "type": "a:b", "context": {"conform_tag": "x-1"}}),
            values[i].written);
        const Entry *entry = deliver(transcript, "core", raw);
        json_auto_t *frame = entry_parse(entry);
        assert_string_equal(entry->type, "a:b");
        assert_string_equal(entry->tag, "x-1");
        assert_string_equal(json_text_at(frame, "data.n"), values[i].read);
        assert_true(json_number_value(json_at(frame, "data.m")) == -1500);
        assert_int_equal(entry->strict, values[i].strict);
    }
    transcript_free(transcript);
}

static void a_flood_fills_the_transcript(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    g_autofree char *big = g_strnfill(TRANSCRIPT_MAX_BYTES / 8, 'x');
    for (int i = 0; i < 9; i++)
        assert_non_null(deliver(transcript, "core", big));
    assert_true(transcript_full(transcript));
    assert_null(deliver(transcript, "core", "{}"));
    transcript_free(transcript);
}

static void a_written_frame_is_one_line_of_json(G_GNUC_UNUSED void **state)
{
    Transcript *transcript = transcript_new(is_legacy_twin);
    const char with_nul[] = "{\"type\": \"a\", \"n\": 1\0}";
    transcript_append(transcript, ENTRY_BUS, "core", with_nul, sizeof with_nul - 1, NULL);
    deliver(transcript, "core", "{\r\n\"type\": \"b\"\n}\n");
    g_autofree char *written = NULL;
    size_t size;
    FILE *file = open_memstream(&written, &size);
    transcript_write(transcript, file, NULL, NULL);
    assert_int_equal(fclose(file), 0);

    g_auto(GStrv) lines = g_strsplit(g_strchomp(written), "\n", -1);
    assert_int_equal(g_strv_length(lines), 2);
    json_auto_t *first = json_loads(lines[0], 0, NULL), *second = json_loads(lines[1], 0, NULL);
    assert_non_null(json_text_at(first, "text"));
    assert_string_equal(json_text_at(second, "frame.type"), "b");
    transcript_free(transcript);
}

static const char *sender_of(Senders *senders, const char *raw)
{
    return senders_take(senders, raw, strlen(raw));
}

static void a_delivered_frame_is_traced_to_its_sender(G_GNUC_UNUSED void **state)
{
    Senders *senders = senders_new();
    const char *same = J({"type": "a", "data": {"n": 1}});
    senders_note(senders, "gui", "dropped", strlen("dropped"));
    senders_note(senders, "harness", same, strlen(same));
    senders_note(senders, "core", same, strlen(same));
    assert_string_equal(sender_of(senders, J({"type": "connected"})), "bus");
    assert_string_equal(sender_of(senders, same), "harness");
    assert_string_equal(sender_of(senders, J({"data":{"n":1.0},"type":"a"})), "core");
    assert_string_equal(sender_of(senders, same), "bus");
    senders_free(senders);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_twin_needs_its_original),
        cmocka_unit_test(a_twin_is_known_behind_a_crowd_of_other_frames),
        cmocka_unit_test(an_unmarked_twin_repeats_the_frame_before_it),
        cmocka_unit_test(what_does_not_parse_is_kept),
        cmocka_unit_test(a_frame_that_only_python_reads_is_read),
        cmocka_unit_test(a_written_frame_is_one_line_of_json),
        cmocka_unit_test(a_flood_fills_the_transcript),
        cmocka_unit_test(a_delivered_frame_is_traced_to_its_sender),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
