#include "base/error.h"

#include <stdio.h>

static void set_error(GError **error, ExitCode code, const char *format, va_list arguments)
{
    if (error)
        g_propagate_error(error, g_error_new_valist(CONFORM_ERROR, (int)code, format, arguments));
}

bool fail_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, EXIT_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_trouble(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, EXIT_TROUBLE, format, arguments);
    va_end(arguments);
    return false;
}

ExitCode error_report(const GError *error)
{
    fflush(stdout);
    fprintf(stderr, "ovos-conform: %s\n", error->message);
    if (error->domain == CONFORM_ERROR)
        return (ExitCode)error->code;
    return error->domain == G_OPTION_ERROR ? EXIT_BAD_INPUT : EXIT_TROUBLE;
}
