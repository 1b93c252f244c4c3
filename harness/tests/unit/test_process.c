#include "base/clock.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define SHELL(script) ((const char *[]){"sh", "-c", script, NULL})
#define PATIENCE 30.0

/* Its grandchild leaves the session and loses its parent, then prints its pid. Both hold stdout open. */
#define DAEMONISE "(setsid sh -c 'echo $$; exec sleep 600' &); "

static ProcessOutput run(const ProcessSpec *spec)
{
    ProcessOutput output = {0};
    assert_true(process_run(spec, PATIENCE, &output, NULL));
    return output;
}

static pid_t read_pid(int descriptor)
{
    char text[32] = "";
    assert_true(read(descriptor, text, sizeof text - 1) > 0);
    pid_t pid = (pid_t)strtol(text, NULL, 10);
    assert_true(pid > 1);
    return pid;
}

static bool is_gone(pid_t pid)
{
    return kill(pid, 0) != 0 && errno == ESRCH;
}

static void gives_the_exit_code_and_both_streams(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output = run(&(ProcessSpec){.argv = SHELL("echo out; echo err >&2; exit 7")});
    assert_int_equal(output.code, 7);
    assert_string_equal(output.out, "out\n");
    assert_string_equal(output.err, "err\n");
}

static void a_signal_is_128_plus_its_number(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output = run(&(ProcessSpec){.argv = SHELL("kill -TERM $$")});
    assert_int_equal(output.code, 128 + SIGTERM);
}

static void an_ignored_signal_is_not_inherited(G_GNUC_UNUSED void **state)
{
    signal(SIGPIPE, SIG_IGN);
    g_auto(ProcessOutput) output = run(&(ProcessSpec){.argv = SHELL("kill -PIPE $$")});
    signal(SIGPIPE, SIG_DFL);
    assert_int_equal(output.code, 128 + SIGPIPE);
}

static void takes_an_environment_and_a_folder(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output = run(&(ProcessSpec){.argv = SHELL("echo \"$WORD,$HOME,$(pwd)\""),
                                                      .env = (const char *[]){"WORD=zorp", NULL},
                                                      .folder = "/"});
    assert_string_equal(output.out, "zorp,,/\n");
}

static void output_is_made_valid_and_never_blocks(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output =
        run(&(ProcessSpec){.argv = SHELL("yes | head -c 300000 >&2; cat; printf 'a\\377b'")});
    assert_int_equal(strlen(output.err), 300000);
    assert_string_equal(output.out, "a\uFFFDb");
}

static void assert_cannot_start(const ProcessSpec *spec, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(process_start(spec, &error));
    assert_int_equal(error->code, EXIT_TROUBLE);
    assert_non_null(strstr(error->message, cause));
}

static void a_failure_to_start_is_trouble(G_GNUC_UNUSED void **state)
{
    assert_cannot_start(&(ProcessSpec){.argv = (const char *[]){"no-such-zorp", NULL}}, "no-such-zorp");
    assert_cannot_start(&(ProcessSpec){.argv = SHELL("true"), .folder = "/no/such/zorp"}, g_strerror(ENOENT));
}

static void a_timeout_is_trouble(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output = {0};
    g_autoptr(GError) error = NULL;
    assert_false(process_run(&(ProcessSpec){.argv = SHELL("sleep 600")}, 0.1, &output, &error));
    assert_int_equal(error->code, EXIT_TROUBLE);
    assert_non_null(strstr(error->message, "did not finish within 0.1 s"));
}

static void a_wait_can_time_out_and_be_repeated(G_GNUC_UNUSED void **state)
{
    int in[2], code = -1;
    assert_int_equal(pipe2(in, O_CLOEXEC), 0);
    g_autoptr(Process) process =
        process_start(&(ProcessSpec){.argv = SHELL("cat; exit 4"), .in = in[0]}, NULL);
    assert_false(process_wait(process, 0.05, &code));
    close(in[0]);
    close(in[1]);
    assert_true(process_wait(process, PATIENCE, NULL));
    assert_true(process_wait(process, 0, &code));
    assert_int_equal(code, 4);
}

static void freeing_kills_a_daemonised_grandchild(G_GNUC_UNUSED void **state)
{
    int out[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    Process *process =
        process_start(&(ProcessSpec){.argv = SHELL(DAEMONISE "sleep 600"), .out = out[1]}, NULL);
    close(out[1]);
    pid_t child = process_pid(process), grandchild = read_pid(out[0]);
    assert_false(is_gone(grandchild));
    process_free(process);
    assert_true(is_gone(child));
    assert_true(is_gone(grandchild));
    close(out[0]);
}

static void a_grandchild_ends_with_the_child(G_GNUC_UNUSED void **state)
{
    g_auto(ProcessOutput) output = run(&(ProcessSpec){.argv = SHELL("{ " DAEMONISE "} | head -n 1")});
    pid_t grandchild = (pid_t)strtol(output.out, NULL, 10);
    assert_true(grandchild > 1);
    assert_true(is_gone(grandchild));
}

static void nothing_outlives_kill_9_of_the_starter(G_GNUC_UNUSED void **state)
{
    int out[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    pid_t starter = fork();
    assert_true(starter >= 0);
    if (starter == 0) {
        Process *process =
            process_start(&(ProcessSpec){.argv = SHELL(DAEMONISE "sleep 600"), .out = out[1]}, NULL);
        _exit(process && process_wait(process, PATIENCE, NULL));
    }
    close(out[1]);
    pid_t grandchild = read_pid(out[0]);
    assert_false(is_gone(grandchild));
    kill(starter, SIGKILL);
    waitpid(starter, NULL, 0);

    /* The pipe hangs up only when every process that held it is dead. */
    struct pollfd end = {.fd = out[0]};
    assert_int_equal(poll(&end, 1, (int)PATIENCE * 1000), 1);
    for (double deadline = clock_now() + PATIENCE; !is_gone(grandchild) && clock_now() < deadline;)
        g_usleep(1000);
    assert_true(is_gone(grandchild));
    close(out[0]);
}

static void *start_sleeper(G_GNUC_UNUSED void *data)
{
    return process_start(&(ProcessSpec){.argv = SHELL("sleep 600")}, NULL);
}

static void a_child_outlives_the_thread_that_started_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(Process) process = g_thread_join(g_thread_new("starter", start_sleeper, NULL));
    assert_false(process_wait(process, 0.1, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_exit_code_and_both_streams),
        cmocka_unit_test(a_signal_is_128_plus_its_number),
        cmocka_unit_test(an_ignored_signal_is_not_inherited),
        cmocka_unit_test(takes_an_environment_and_a_folder),
        cmocka_unit_test(output_is_made_valid_and_never_blocks),
        cmocka_unit_test(a_failure_to_start_is_trouble),
        cmocka_unit_test(a_timeout_is_trouble),
        cmocka_unit_test(a_wait_can_time_out_and_be_repeated),
        cmocka_unit_test(freeing_kills_a_daemonised_grandchild),
        cmocka_unit_test(a_grandchild_ends_with_the_child),
        cmocka_unit_test(nothing_outlives_kill_9_of_the_starter),
        cmocka_unit_test(a_child_outlives_the_thread_that_started_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
