#include "base/clock.h"

#include <stdatomic.h>

static _Atomic gint64 held_at, lost; /* in microseconds; the first is 0 while it runs */

double clock_now(void)
{
    return (double)((held_at ?: g_get_monotonic_time()) - lost) / G_USEC_PER_SEC;
}

void clock_hold(bool held)
{
    gint64 now = g_get_monotonic_time();
    if (!held)
        lost += now - held_at;
    held_at = held ? now : 0;
}

double clock_in_real_time(double reading)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC + reading - clock_now();
}
