#include "base/files.h"
#include "stack/preloader.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define PYTHON "/usr/bin/python3"

static const char describe[] =
    "import os, signal, sys, tempfile, threading\n"
    "print(__name__, sys.argv, sys.path, os.getcwd(), sorted(os.environ.items()), tempfile.gettempdir())\n"
    "print(sorted(os.listdir('/proc/self/fd')), repr(sys.stdin.read()), threading.active_count())\n"
    "print([signal.getsignal(n) for n in range(1, 32)], os.getpgrp() == os.getpid(), sys.flags, hash('a'))\n"
    "print('to the other stream', file=sys.stderr)\n"
    "sys.exit(7)\n";

static const char leave_a_daemon[] = "import os, time\n"
                                     "if os.fork() == 0:\n"
                                     "    os.setsid()\n"
                                     "    print(os.getpid())\n"
                                     "time.sleep(600)\n";

typedef struct {
    char *folder, *home;
    GStrv env;
} Place;

static int make_place(void **state)
{
    Place *place = *state = g_new(Place, 1);
    place->folder = g_dir_make_tmp("preloader-XXXXXX", NULL);
    place->home = g_build_filename(place->folder, "home", NULL);
    place->env = g_new0(char *, 1);
    json_auto_t *variables = json_loads(PYTHON_START_VARIABLES, 0, NULL);
    json_object_update_new(variables, json_pack("{s:s, s:s, s:s}", "HOME", place->home, "TMPDIR", place->home,
                                                "PYTHONPATH", "/nowhere"));
    const char *name;
    json_t *value;
    json_object_foreach (variables, name, value)
        place->env = g_environ_setenv(place->env, name, json_string_value(value), true);
    return 0;
}

static int remove_place(void **state)
{
    Place *place = *state;
    tree_remove(place->folder);
    g_free(place->folder);
    g_free(place->home);
    g_strfreev(place->env);
    g_free(place);
    return 0;
}

static Process *fork_service(const Place *place, const Preloader *preloader, const char *source, int *output)
{
    g_autofree char *path = g_build_filename(place->home, "service.py", NULL);
    assert_true(file_write_text(path, source, NULL));
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    ForkSpec spec = {"service", place->home, (const char *const *)place->env, ends[1], 0, false};
    Process *process = preloader_fork(preloader_socket(preloader), &spec);
    close(ends[1]);
    *output = ends[0];
    return process;
}

static void a_forked_service_sees_what_a_fresh_one_does(void **state)
{
    const Place *place = *state;
    g_autoptr(Preloader) preloader = preloader_start(PYTHON, place->folder, &(Confined){0}, NULL);
    int output, code = 0;
    g_autoptr(Process) forked = fork_service(place, preloader, describe, &output);
    assert_non_null(forked);
    assert_true(process_wait(forked, 60, &code));
    char said[8192] = "";
    assert_true(read(output, said, sizeof said - 1) > 0);
    close(output);

    g_auto(ProcessOutput) fresh = {0};
    ProcessSpec spec = {.argv = (const char *[]){PYTHON, "-m", "service", NULL},
                        .env = (const char *const *)place->env,
                        .folder = place->home};
    assert_true(process_run(&spec, 60, &fresh, NULL));
    g_autofree char *both_streams = g_strconcat(fresh.out, fresh.err, NULL);
    assert_string_equal(said, both_streams);
    assert_int_equal(code, 7);
    assert_false(preloader_gave_up(preloader));
}

static void a_forked_service_takes_its_daemon_with_it(void **state)
{
    const Place *place = *state;
    g_autoptr(Preloader) preloader = preloader_start(PYTHON, place->folder, &(Confined){0}, NULL);
    int output;
    Process *forked = fork_service(place, preloader, leave_a_daemon, &output);
    char said[32] = "";
    assert_true(read(output, said, sizeof said - 1) > 0);
    pid_t service = process_pid(forked), daemon = (pid_t)strtol(said, NULL, 10);
    assert_true(kill(service, 0) == 0 && kill(daemon, 0) == 0);
    process_free(forked);
    assert_true(kill(service, 0) != 0 && kill(daemon, 0) != 0);
    close(output);
}

static void a_library_that_breaks_leaves_the_start_to_the_caller(void **state)
{
    const Place *place = *state;
    g_autofree char *library = g_build_filename(place->folder, "yaml.py", NULL);
    assert_true(file_write_text(library, "import a_package_that_is_not_there\n", NULL));
    g_autoptr(Preloader) preloader = preloader_start(PYTHON, place->folder, &(Confined){0}, NULL);
    int output;
    assert_null(fork_service(place, preloader, describe, &output));
    assert_true(preloader_gave_up(preloader));
    close(output);
}

static void variables_that_python_reads_at_its_start_need_a_fresh_one(G_GNUC_UNUSED void **state)
{
    for (const char *const *name = (const char *const[]){"LD_PRELOAD", "PYTHONPATH", "TZ", NULL}; *name;
         name++) {
        json_auto_t *variables = json_pack("{s:s, s:s}", "PATH", "/bin", *name, "x");
        assert_false(preloader_can_set(variables));
    }
    json_auto_t *harmless = json_pack("{s:s, s:s}", "PATH", "/bin", "UV_PYTHON", "x");
    assert_true(preloader_can_set(harmless));
    assert_true(preloader_can_set(NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_forked_service_sees_what_a_fresh_one_does, make_place,
                                        remove_place),
        cmocka_unit_test_setup_teardown(a_forked_service_takes_its_daemon_with_it, make_place, remove_place),
        cmocka_unit_test_setup_teardown(a_library_that_breaks_leaves_the_start_to_the_caller, make_place,
                                        remove_place),
        cmocka_unit_test(variables_that_python_reads_at_its_start_need_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
