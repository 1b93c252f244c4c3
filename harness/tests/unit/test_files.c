#include "base/files.h"
#include "base/json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("conform-files-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

static int leave_scratch(void **state)
{
    g_autofree char *folder = *state;
    return !tree_remove(folder);
}

static void assert_refused(const char *path, size_t max_bytes, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(file_read_text(path, max_bytes, &error));
    assert_int_equal(error->code, EXIT_BAD_INPUT);
    assert_string_equal(error->message, message);
}

static void writing_makes_the_folders_and_replaces_the_file(G_GNUC_UNUSED void **state)
{
    assert_true(file_write_text("a/b/note", "the first text", NULL));
    assert_true(file_write_text("a/b/note", "café", NULL));
    g_autofree char *text = file_read_text("a/b/note", 100, NULL);
    assert_string_equal(text, "café");
}

static void nothing_of_a_longer_file_is_left(G_GNUC_UNUSED void **state)
{
    g_autofree char *longer = g_strnfill(100000, 'x');
    for (const char *const *shorter = (const char *const[]){"short", "", NULL}; *shorter; shorter++) {
        assert_true(file_write_text("shrinking", longer, NULL));
        assert_true(file_write_text("shrinking", *shorter, NULL));
        g_autofree char *bytes = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents("shrinking", &bytes, &size, NULL));
        assert_int_equal(size, strlen(*shorter));
        assert_string_equal(bytes, *shorter);
    }
}

static void a_byte_order_mark_is_dropped(G_GNUC_UNUSED void **state)
{
    assert_true(file_write_text("marked", "\uFEFFone\r\n", NULL));
    g_autofree char *text = file_read_text("marked", 100, NULL);
    assert_string_equal(text, "one\r\n");
}

static void the_limit_is_exact_and_stops_an_endless_file(G_GNUC_UNUSED void **state)
{
    assert_true(file_write_text("five", "12345", NULL));
    g_autofree char *text = file_read_text("five", 5, NULL);
    assert_string_equal(text, "12345");
    assert_refused("five", 4, "five: larger than the limit of 4 bytes");
    assert_refused("/dev/zero", 4, "/dev/zero: larger than the limit of 4 bytes");
}

static void what_is_not_text_is_named_with_its_cause(G_GNUC_UNUSED void **state)
{
    assert_refused("missing", 100, "missing: No such file or directory");
    assert_refused(".", 100, ".: Is a directory");
    assert_true(file_write_text("latin", "one\ncaf\xE9\n", NULL));
    assert_refused("latin", 100, "latin:2: not UTF-8 text; save the file as UTF-8");
    assert_true(g_file_set_contents("wide", "a\0b\0", 4, NULL));
    assert_refused("wide", 100, "wide:1: not UTF-8 text; save the file as UTF-8");
}

static void a_file_in_the_way_of_a_folder_is_kept(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_true(file_write_text("plain", "kept", NULL));
    assert_false(file_write_text("plain/note", "lost", &error));
    assert_non_null(strstr(error->message, "cannot make the folder plain"));
    assert_true(g_file_test("plain", G_FILE_TEST_IS_REGULAR));
}

static void removing_a_tree_follows_no_link(G_GNUC_UNUSED void **state)
{
    assert_true(file_write_text("kept/note", "", NULL));
    assert_true(file_write_text("doomed/deep/note", "", NULL));
    assert_int_equal(symlink("../kept", "doomed/link"), 0);
    assert_true(tree_remove("doomed"));
    assert_false(g_file_test("doomed", G_FILE_TEST_EXISTS));
    assert_true(g_file_test("kept/note", G_FILE_TEST_EXISTS));
    assert_true(tree_remove("doomed"));
}

static void the_cache_is_under_xdg_cache_home(G_GNUC_UNUSED void **state)
{
    g_setenv("XDG_CACHE_HOME", "/var/zorp/", true);
    g_autofree char *path = cache_path("wheels");
    assert_string_equal(path, "/var/zorp/ovos-conform/wheels");
}

static void json_is_written_in_order_and_read_back(G_GNUC_UNUSED void **state)
{
    json_auto_t *value = json_pack("{s:f, s:s}", "z", 0.1, "a", "é");
    assert_true(json_write_file("value.json", value, NULL));
    g_autofree char *text = file_read_text("value.json", 100, NULL);
    assert_string_equal(text, "{\n \"z\": 0.1,\n \"a\": \"é\"\n}\n");
    json_auto_t *again = json_read_file("value.json", 100, NULL);
    assert_true(json_equal(value, again));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_makes_the_folders_and_replaces_the_file),
        cmocka_unit_test(nothing_of_a_longer_file_is_left),
        cmocka_unit_test(a_byte_order_mark_is_dropped),
        cmocka_unit_test(the_limit_is_exact_and_stops_an_endless_file),
        cmocka_unit_test(what_is_not_text_is_named_with_its_cause),
        cmocka_unit_test(a_file_in_the_way_of_a_folder_is_kept),
        cmocka_unit_test(removing_a_tree_follows_no_link),
        cmocka_unit_test(the_cache_is_under_xdg_cache_home),
        cmocka_unit_test(json_is_written_in_order_and_read_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
