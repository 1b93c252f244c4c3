#include "base/idleness.h"

#include "base/clock.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

/* The first line of /proc/stat is "cpu" and then these, each in ticks of all cores together. */
enum {
    IDLE_FIELD = 4,
    STOLEN_FIELD = 8
};

static unsigned long long ticks_in(int wanted)
{
    char text[256] = "", *at = text + sizeof "cpu";
    FILE *file = fopen("/proc/stat", "re");
    unsigned long long ticks = 0;
    for (int field = file && fgets(text, sizeof text, file) ? 0 : wanted; field < wanted; field++)
        ticks = g_ascii_strtoull(at, &at, 10);
    if (file)
        fclose(file);
    return ticks;
}

double seconds_stolen_from_a_core(void)
{
    return (double)ticks_in(STOLEN_FIELD) / (double)sysconf(_SC_CLK_TCK) /
           (double)sysconf(_SC_NPROCESSORS_ONLN);
}

double idle_cores(Idleness *idleness)
{
    Idleness before = *idleness;
    if (clock_now() < before.read_at + IDLENESS_SECONDS)
        return 0;
    *idleness = (Idleness){clock_now(), ticks_in(IDLE_FIELD)};
    if (!before.read_at)
        return 0;
    return (double)(idleness->idle_ticks - before.idle_ticks) / (double)sysconf(_SC_CLK_TCK) /
           (idleness->read_at - before.read_at);
}
