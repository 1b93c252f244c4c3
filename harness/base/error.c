#include "base/error.h"

#include <stdio.h>

static void set_error(GError **error, ExitCode code, const char *format, va_list arguments)
{
    if (!error)
        return;
    /* A precision, as in "%.80s", can cut a character in two. */
    g_autofree char *bytes = g_strdup_vprintf(format, arguments), *text = g_utf8_make_valid(bytes, -1);
    g_set_error_literal(error, CONFORM_ERROR, (int)code, text);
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
