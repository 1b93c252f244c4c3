#include "cli/commands.h"

#include "pins/fetch.h"
#include "run/worker.h"
#include "sandbox/confined.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    ExitCode (*run)(char **argv);
    const char *summary; /* NULL: the harness starts it for itself, and the help leaves it out */
} Command;

static const Command commands[] = {
    {"run", command_run, "Judge a stack against the specs"},
    {"audit", command_audit, "See each expectation that holds fail under a fault"},
    {"monitor", command_monitor, "Judge the traffic of a live bus, or a recording"},
    {"diff", command_diff, "Say what got worse and better between two runs"},
    {"merge", command_merge, "Join the shards of one run"},
    {"list", command_list, "List clauses"},
    {"explain", command_explain, "Show a clause, a known gap, or what is a package's and how it stands"},
    {"gaps", command_gaps, "List the known gaps, export one as an issue, or keep them in step with a run"},
    {"docs", command_docs, "Write docs/coverage.md and docs/known-gaps.md"},
    {"specs", command_specs, "Hold the catalogue against the spec documents"},
    {"nightly", command_nightly, "Judge each target once, and say what changed since its last run"},
    {"serve", command_serve, "Take jobs over HTTP, judge the targets each night, and show the matrix"},
    {"job", command_job, NULL},
    {"preflight", command_preflight, "Tell what a change does to the verdicts"},
    {"bisect", command_bisect, "Find the release or commit at which the findings change"},
    {"lock", command_lock, "Set, update or import the pins of a lock"},
    {"fetch-mirror", fetch_main, NULL},
    {CONFINE_COMMAND, confine_main, NULL},
    {HOLD_COMMAND, holder_main, NULL},
    {WORKER_COMMAND, worker_main, NULL},
    {NULL, NULL, NULL},
};

static const Command *find_command(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool command_parse(char **argv, const char *usage, const GOptionEntry *const *tables, GStrv *arguments,
                   GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, find_command(argv[0])->summary);
    for (; *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, arguments, NULL, NULL}, G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, rest, NULL);

    g_autofree char *program = g_strconcat("ovos-conform ", argv[0], NULL);
    g_set_prgname(program);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    if (!*arguments)
        *arguments = g_new0(char *, 1);
    return true;
}

static void print_usage(FILE *stream)
{
    fputs("Usage: ovos-conform COMMAND [OPTION...]\n\n", stream);
    for (const Command *command = commands; command->name; command++)
        if (command->summary)
            fprintf(stream, "  %-10s %s\n", command->name, command->summary);
    fputs("\n`ovos-conform COMMAND --help` lists a command's options.\n", stream);
}

int main(int argc, char **argv)
{
    /* Specs, frames and reports are UTF-8 whatever the user's locale is. */
    setlocale(LC_CTYPE, "C.UTF-8");
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--version") == 0) {
        puts("ovos-conform " CONFORM_VERSION);
        return EXIT_CLEAN;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    const Command *command = find_command(name);
    if (command)
        return (int)command->run(argv + 1);
    if (*name)
        fprintf(stderr, "ovos-conform: there is no command \"%s\"\n\n", name);
    print_usage(stderr);
    return EXIT_BAD_INPUT;
}
