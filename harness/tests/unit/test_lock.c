#include "pins/lock.h"
#include "pins/origin.h"
#include "pins/pin.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define HASH "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define COMMIT "0123456789abcdef0123456789abcdef01234567"
#define CLEAN                                                        \
    "# Written by `ovos-conform lock`.\n# format: 1\n"               \
    "# override: ovos-utils>=1\n"                                    \
    "numpy==2.2.6 ; python_version < '3.11'\n"                       \
    "numpy==2.4.6 ; python_version >= '3.11'\n    # via ovos-core\n" \
    "ovos-core==3.7.5a1 \\\n    --hash=" HASH "\n"                   \
    "ovos-gui @ git+https://example.org/o/gui@" COMMIT "  # feat/x\n"

static void assert_reads_as_clean(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lock) lock = lock_parse(text, "x.lock", &error);
    assert_string_equal(error ? error->message : "", "");
    g_autofree char *written = lock_text(lock);
    assert_string_equal(written, CLEAN);
}

static void a_lock_as_people_save_it_reads_the_same(G_GNUC_UNUSED void **state)
{
    assert_reads_as_clean(CLEAN);
    g_autofree char *returns = g_strdelimit(g_strdup(CLEAN), "\n", '\r');
    assert_reads_as_clean(returns);
    assert_reads_as_clean("# ours \\\r\n\r\n"
                          "OVOS.gui@git+https://me:secret@example.org/o/gui@" COMMIT "\t# feat/x\r\n"
                          "# override: ovos-utils>=1 \r\n"
                          "  Ovos_Core == \\\r\n 3.7.5a1 \\ \r\n\t--hash " HASH " # newest\r\n"
                          "numpy==2.2.6;python_version < '3.11'\r\n"
                          "NumPy==2.4.6 ; python_version >= '3.11'  # via ovos-core");
}

static void a_bad_lock_names_the_line_and_the_cause(G_GNUC_UNUSED void **state)
{
    const char *rows[][2] = {
        {"six==1\n\novos-core>=3", "x.lock:3: ovos-core>=3 is a range"},
        {"ovos-core==3.*", "x.lock:1: ovos-core==3.* is a range"},
        {"ovos-core", "x.lock:1: ovos-core is a range"},
        {"ovos-core==1\nOVOS_core==1 ; os_name == 'posix'",
         "x.lock:2: duplicate package: ovos-core is already pinned at x.lock:1"},
        {"a==1 \\\n --hash=sha256:12", "x.lock:1: \"sha256:12\" is no hash"},
        {"a==1 ; pyton < '3'", "x.lock:1: \"pyton < '3'\" is no environment marker"},
        {"a=1", "x.lock:1: \"=1\" after a is no version"},
        {"a @ git+https://example.org/a@dev", "x.lock:1: a git pin needs a name and a full commit id"},
        {"a @ https://example.org/a.whl", "x.lock:1: https://example.org/a.whl is neither"},
        {"-i https://me:secret@example.org",
         "x.lock:1: the option \"-i https://example.org\" is not supported"},
        {"a @", "x.lock:1: nothing follows \"a @\""},
        {"<<<<<<< HEAD", "x.lock:1: \"<<<<<<< HEAD\" is no requirement"},
        {"# format: 2\na==1", "x.lock:1: format 2 needs a newer ovos-conform"},
        {"# nothing\n", "x.lock: pins 0 packages"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(lock_parse(rows[i][0], "x.lock", &error));
        assert_int_equal(error->code, EXIT_BAD_INPUT);
        if (!g_str_has_prefix(error->message, rows[i][1]))
            fail_msg("wanted %s, got %s", rows[i][1], error->message);
    }
}

static char *digest_of(const char *text)
{
    g_autoptr(Lock) lock = lock_parse(text, "x.lock", NULL);
    return lock_digest(lock);
}

static void the_digest_follows_what_is_installed(G_GNUC_UNUSED void **state)
{
    g_autofree char *plain = digest_of("a==1\nb==2");
    g_autofree char *respelt = digest_of("B==2 # two\nA==1\n");
    g_autofree char *hashed = digest_of("a==1 --hash=" HASH "\nb==2");
    g_autofree char *overridden = digest_of("# override: a\na==1\nb==2");
    assert_string_equal(plain, respelt);
    assert_string_not_equal(plain, hashed);
    assert_string_not_equal(plain, overridden);
}

static void every_kind_of_pin_parses(G_GNUC_UNUSED void **state)
{
    const char *rows[][2] = {
        {"Ovos_Core==3.7.5a1", "ovos-core|3.7.5a1|||0"},
        {"ovos-core@feat/x", "ovos-core|||feat/x|0"},
        {"ovos-core#1012", "ovos-core|||refs/pull/1012/head|1012"},
        {"git+https://example.org/o/r.git@feat/x", "||https://example.org/o/r.git|feat/x|0"},
        {"a @ git+ssh://git@example.org/o/r", "a||ssh://git@example.org/o/r|HEAD|0"},
        {"git+http://example.org:81/r@refs/pull/3/head#egg=A_b",
         "a-b||http://example.org:81/r|refs/pull/3/head|3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Pin) pin = pin_parse(rows[i][0], NULL);
        assert_non_null(pin);
        const Requirement *wanted = pin->wanted;
        g_autofree char *seen = g_strdup_printf("%s|%s|%s|%s|%u", wanted->name ?: "", wanted->version ?: "",
                                                wanted->url ?: "", wanted->ref ?: "", pin->pull);
        assert_string_equal(seen, rows[i][1]);
    }
}

static void metadata_names_the_repository(G_GNUC_UNUSED void **state)
{
    const char *rows[][2] = {
        {"Project-URL: Homepage, https://example.org\nProject-URL: Source, https://example.org/o/r/\n",
         "https://example.org/o/r"},
        {"Home-page: https://example.org\nProject-URL: Issues, https://github.com/o/r/issues\n",
         "https://github.com/o/r"},
        {"Name: x\nHome-page: UNKNOWN\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *url = origin_in_metadata(rows[i][0]);
        assert_string_equal(url ?: "", rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_as_people_save_it_reads_the_same),
        cmocka_unit_test(a_bad_lock_names_the_line_and_the_cause),
        cmocka_unit_test(the_digest_follows_what_is_installed),
        cmocka_unit_test(every_kind_of_pin_parses),
        cmocka_unit_test(metadata_names_the_repository),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
