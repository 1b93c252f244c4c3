/* What a stack cost, and what its services loaded. */
#include "stack/private.h"

#include "base/clock.h"
#include "base/files.h"

#include <math.h>

#define MOST_IMPORT_BYTES 65536

/* Its own pages, not those of files. 0 if it is not running. */
static double megabytes_of(const Member *member)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", member->pid), *status = file_head(path, 8192);
    const char *line = status ? strstr(status, "RssAnon:") : NULL;
    return line ? round(g_ascii_strtod(line + strlen("RssAnon:"), NULL) / 1024) : 0;
}

void usage_note_boot(Stack *stack, double started)
{
    double now = clock_now();
    stack->boot = json_pack("[f, f]", ceil((now - started) * 100) / 100,
                            ceil(stack_lateness(stack, started, now) * 100) / 100);
    EACH_SERVICE_OF (stack, member)
        member->first_megabytes = megabytes_of(member);
}

json_t *usage_imports(const Member *member)
{
    g_autofree char *path = g_strdup_printf("%s/%s.imports", member->stack->spec.home, member->service->name);
    g_autofree char *names = file_head(path, MOST_IMPORT_BYTES);
    return names && strlen(names) < MOST_IMPORT_BYTES ? json_text(g_strchomp(g_strdelimit(names, "\n", ' ')))
                                                      : NULL;
}

json_t *stack_usage(Stack *stack)
{
    json_t *usage = json_pack("{s:f, s:O, s:{}, s:{}}", "clock", transcript_at(stack->transcript, 0)->at,
                              "boot", stack->boot, "memory", "imports");
    EACH_SERVICE_OF (stack, member) {
        json_object_set_new(json_at(usage, "memory"), member->service->name,
                            json_pack("[f, f]", member->first_megabytes, megabytes_of(member)));
        json_object_set_new(json_at(usage, "imports"), member->service->name,
                            usage_imports(member) ?: json_null());
    }
    return usage;
}
