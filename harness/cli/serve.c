#include "cli/commands.h"
#include "daemon/runner.h"
#include "daemon/secrets.h"
#include "daemon/server.h"
#include "daemon/targets.h"
#include "matrix/fields.h"
#include "pins/lock.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static bool serve(Runner runner, GError **error)
{
    const Settings *settings = runner.settings;
    g_autofree char *token = token_load(settings->state, error);
    if (!token)
        return false;
    g_autoptr(Queue) queue = runner.queue = queue_new(settings->state);
    const Api api = {settings, queue, token};
    g_autoptr(Server) server = server_new(&api, error);
    pthread_t thread;
    if (!server || (pthread_create(&thread, NULL, runner_main, &runner) != 0 &&
                    !fail_trouble(error, "cannot start a thread")))
        return false;
    printf("Listening on http://%s:%d/\nThe token is in %s/token\nNightly run: %s\n", settings->bind,
           server_port(server), settings->state, runner.at);
    fflush(stdout);
    server_serve(server);
    queue_close(queue);
    pthread_join(thread, NULL);
    return true;
}

ExitCode command_serve(char **argv)
{
    g_autofree char *webhook = secrets_withdraw();
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings = SETTINGS_INIT;
    g_auto(GStrv) arguments = NULL;
    g_autofree GOptionEntry *common = settings_options(&settings), *own = settings_server_options(&settings);
    if (!command_parse(argv, NULL, (const GOptionEntry *[]){own, common, NULL}, &arguments, &error) ||
        (*arguments && !fail_input(&error, "serve takes only options")) ||
        !settings_settle(&settings, &error))
        return error_report(error);

    /* Jobs read these again; a mistake in them should show now, not at night. */
    json_auto_t *targets = targets_load(settings.targets, &error);
    if (targets)
        lock_free(lock_load(settings.pins, &error));
    if (error || !ledger_open(settings.state, &error))
        return error_report(error);
    int claim = ledger_claim(settings.state, "daemon.lock", false);
    if (claim < 0) {
        fail_input(&error, "another daemon is using %s, or it is not writable", settings.state);
        return error_report(error);
    }
    /* A write past a limit on file sizes then fails like one to a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    bool served = serve((Runner){&settings, NULL, argv + 1, field(targets, "at"), webhook}, &error);
    close(claim);
    return served ? EXIT_CLEAN : error_report(error);
}
