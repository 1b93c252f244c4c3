/* `conform-reaper PID LIFELINE`: what the preloader's fork becomes once it has forked a service. The harness
 * holds this program inside itself. It is one of its own because it needs only libc, and to load the
 * harness's libraries for each service would cost a second of a full run. */
#include "base/reaper.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_BAD_INPUT;
    return reaper_take_over((pid_t)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10));
}
