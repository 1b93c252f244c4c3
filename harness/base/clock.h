#pragma once

#include <glib.h>

/* Seconds on the monotonic clock. Every deadline in the harness is a reading of this clock. */
static inline double clock_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
