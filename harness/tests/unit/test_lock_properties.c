/* Seeded properties of the lock parser. A failure prints the text that breaks one. */
#include "pins/text.h"
#include "tests/support/lock_laws.h"
#include "tests/support/runs.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define PICK(random, ...) pick(random, NAMES(__VA_ARGS__))
#define HASH "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define COMMIT "0123456789abcdef0123456789abcdef01234567"

static const char *pick(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

static char *maybe(GRand *random, const char *text)
{
    return g_rand_boolean(random) ? g_strdup(text) : NULL;
}

static Requirement *random_entry(GRand *random, int number)
{
    Requirement *entry = g_new0(Requirement, 1);
    entry->name = g_strdup_printf("%s-%d", PICK(random, "ovos-core", "a", "x2-y-z"), number);
    entry->extras = maybe(random, PICK(random, "[a]", "[a,b-c]"));
    entry->marker =
        maybe(random, PICK(random, "python_version < '3.11'",
                           "(os_name == \"posix\" or 'a' not in sys_platform) and os_name != 'nt'"));
    entry->via = maybe(random, PICK(random, "six", "ovos-core, six"));
    if (g_rand_int_range(random, 0, 3)) {
        entry->version = g_strdup(PICK(random, "1", "3.7.5a1", "1!2.0.post1", "0.1.dev3+g12ab"));
        entry->hashes = maybe(random, PICK(random, HASH, HASH " " HASH));
    } else {
        entry->url = g_strdup(PICK(random, "https://example.org/o/r.git", "ssh://git@example.org:22/r"));
        entry->revision = g_strdup(COMMIT);
        entry->ref = maybe(random, PICK(random, "dev", "feat/é #2"));
    }
    return entry;
}

static Lock *random_lock(GRand *random)
{
    Lock *lock = lock_new(LAW_LOCK);
    lock->channel = maybe(random, "testing");
    if (g_rand_boolean(random))
        assert_true(lock_add_override(lock, PICK(random, "six", "ovos-utils>=1,<2"), NULL));
    for (int count = g_rand_int_range(random, 1, 6); count > 0; count--)
        lock_put(lock, random_entry(random, count));
    return lock;
}

static void assert_says(const Lock *read, const GError *error, const Lock *wanted, const char *text)
{
    g_autofree char *facts = lock_facts(wanted), *seen = read ? lock_facts(read) : g_strdup(error->message);
    if (!g_str_equal(seen, facts))
        fail_msg("%s\nreads as\n%s\nand not as\n%s", text, seen, facts);
}

static void assert_lawful(const char *text)
{
    g_autofree char *broken = lock_broken_law(text);
    if (broken)
        fail_msg("%s\n%s", text, broken);
}

static void an_untidy_via_comment_is_read_back(G_GNUC_UNUSED void **state)
{
    assert_lawful("a==1\n    # via c-e , -c d\n");
    assert_lawful("a==1\n    # via  -c d,, --override e, f\n");
    assert_lawful("a==1\n    # via ,\n");
}

static void what_is_written_is_read_back(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(Lock) lock = random_lock(random);
        g_autofree char *text = lock_text(lock);
        g_autoptr(GError) error = NULL;
        g_autoptr(Lock) read = lock_parse(text, LAW_LOCK, &error);
        assert_says(read, error, lock, text);
    }
}

/* What an editor, a paste or a habit does to a file: a pattern and its replacement, applied in this order. */
static const char *const habits[][2] = {
    {"(?m)^([a-z].*\\n(?: .*\\n)*)((?s).*)", "\\2\\1"},
    {"(?m)^([a-z][\\w-]*)-(\\d)", "\\U\\1\\E_.\\2"},
    {"(?m)^(\\w[\\w.-]*(?:\\[.*?\\])?)==", "\\1 == "},
    {"(?m)^(\\w[\\w.-]*(?:\\[.*?\\])?)==", "\\1\\\\\n=="},
    {"@" COMMIT, "\\U\\0"},
    {"https://", "https://me:secret@"},
    {" @ ", "@"},
    {" ; ", ";"},
    {" \\\\\\n +", " "},
    {"--hash=", "--hash "},
    {"(?m)(?<!\\\\\\n)^\\w", "\n# é, a note \\\\\n\\0"},
    {"  +", "\t"},
    {"(?m)^", "  "},
    {"\\n", " \t\n"},
    {"\\s+\\z", ""},
    {"\\n", "\r\n"},
    {"\\r?\\n", "\r"},
    {"\\A", "\xEF\xBB\xBF"},
};

static void however_it_is_saved_it_says_the_same(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    for (int round = 0; round < 300; round++) {
        g_autoptr(Lock) lock = random_lock(random);
        g_autofree char *text = lock_text(lock);
        for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
            g_autofree char *before = g_rand_int_range(random, 0, 3) ? NULL : text;
            text = before ? text_replace(habits[i][0], before, habits[i][1]) : text;
        }
        g_unlink(path); /* replacing a file would wait for the disk */
        assert_true(g_file_set_contents(path, text, -1, NULL));
        g_autoptr(GError) error = NULL;
        g_autoptr(Lock) read = lock_load(path, &error);
        assert_says(read, error, lock, text);
    }
    g_unlink(path);
}

static void a_bad_line_is_named_wherever_it_is(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 200; round++) {
        g_autoptr(Lock) lock = random_lock(random);
        g_autofree char *text = lock_text(lock);
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        int at = g_rand_int_range(random, 0, (int)g_strv_length(lines));
        while (at > 0 && g_str_has_suffix(lines[at - 1], "\\"))
            at--;
        const char *ending = PICK(random, "\n", "\r\n", "\r");
        g_autofree char *pushed_down = lines[at];
        lines[at] =
            g_strconcat(PICK(random, "b>=1", "b=1", "=======", "-r b.txt", "b==1 ; x", "# format: 2",
                             "b==1 \\\n --hash=1", "# override: ?", "b @ git+https://example.org/b@dev"),
                        ending, pushed_down, NULL);
        g_autofree char *bad = g_strjoinv(ending, lines), *place = g_strdup_printf(LAW_LOCK ":%d: ", at + 1);
        g_autoptr(GError) error = NULL;
        assert_null(lock_parse(bad, LAW_LOCK, &error));
        assert_contains(error->message, place);
    }
}

static void a_damaged_lock_is_refused_with_its_line_or_read_steadily(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 1000; round++) {
        g_autoptr(Lock) lock = random_lock(random);
        g_autofree char *whole = lock_text(lock);
        g_autoptr(GString) text = g_string_new(whole);
        for (int edits = 1 + round % 3; edits > 0; edits--) {
            int at = g_rand_int_range(random, 0, (int)text->len), cut = g_rand_int_range(random, 0, 12);
            g_string_erase(text, at, MIN(cut, (int)text->len - at));
            g_string_insert(text, at,
                            PICK(random, "", " ", "\n", "\r", "\\", "#", " # ", ";", "@", "==", "é", "["));
        }
        g_autofree char *valid = g_utf8_make_valid(text->str, -1);
        assert_lawful(valid);
    }
}

static void texts_that_once_broke_a_law_keep_it(G_GNUC_UNUSED void **state)
{
    g_autofree char *filler = g_strnfill(79, '?'), *cut_character = g_strconcat(filler, "é", NULL);
    for (const char *const *text =
             NAMES("a @", cut_character, "a @ git+https://example.org/a@" COMMIT " --hash=" HASH);
         *text; text++)
        assert_lawful(*text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untidy_via_comment_is_read_back),
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(however_it_is_saved_it_says_the_same),
        cmocka_unit_test(a_bad_line_is_named_wherever_it_is),
        cmocka_unit_test(a_damaged_lock_is_refused_with_its_line_or_read_steadily),
        cmocka_unit_test(texts_that_once_broke_a_law_keep_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
