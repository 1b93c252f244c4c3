/* The one error convention: return false or NULL and set a GError whose code is the program's exit code. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_CLEAN = 0,     /* nothing unexplained */
    EXIT_FINDINGS = 1,  /* a fault in the stack, something worse, or drift */
    EXIT_BAD_INPUT = 2, /* the user can mend it */
    EXIT_TROUBLE = 3,   /* could not judge */
} ExitCode;

#define CONFORM_ERROR g_quark_from_static_string("ovos-conform")

/* Both return false, so that `return fail_input(error, ...)` ends a function. */
bool fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_trouble(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints the error on stderr and gives its exit code. Errors of other libraries count as trouble. */
ExitCode error_report(const GError *error);
