#include "base/idleness.h"

#include "base/clock.h"

#include <glib.h>
#include <unistd.h>

/* The first line of /proc/stat is "cpu USER NICE SYSTEM IDLE ...". */
static unsigned long long idle_ticks(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/stat", &text, NULL, NULL))
        return 0;
    char *at = text + sizeof "cpu";
    unsigned long long ticks = 0;
    for (int field = 0; field < 4; field++)
        ticks = g_ascii_strtoull(at, &at, 10);
    return ticks;
}

double idle_cores(Idleness *idleness)
{
    Idleness before = *idleness;
    if (clock_now() < before.read_at + IDLENESS_SECONDS)
        return 0;
    *idleness = (Idleness){clock_now(), idle_ticks()};
    if (!before.read_at)
        return 0;
    return (double)(idleness->idle_ticks - before.idle_ticks) / (double)sysconf(_SC_CLK_TCK) /
           (idleness->read_at - before.read_at);
}
