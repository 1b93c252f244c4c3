/* One function per command. Each receives the arguments from the command's name on, and gives the exit code.
 */
#pragma once

#include "base/error.h"

/* Parses a command's options, leaving its other arguments in `*arguments`, which the caller frees with
 * g_strfreev. `tables` ends in NULL. Strings that are paths or pins should be G_OPTION_ARG_FILENAME. */
bool command_parse(char **argv, const char *usage, const GOptionEntry *const *tables, GStrv *arguments,
                   GError **error);
ExitCode command_run(char **argv);
ExitCode command_audit(char **argv);
ExitCode command_specs(char **argv);
ExitCode command_list(char **argv);
ExitCode command_explain(char **argv);
ExitCode command_docs(char **argv);
ExitCode command_gaps(char **argv);
ExitCode command_diff(char **argv);
ExitCode command_monitor(char **argv);
ExitCode command_merge(char **argv);
ExitCode command_lock(char **argv);
ExitCode command_preflight(char **argv);
ExitCode command_bisect(char **argv);
ExitCode command_nightly(char **argv);
ExitCode command_serve(char **argv);
ExitCode command_job(char **argv);
