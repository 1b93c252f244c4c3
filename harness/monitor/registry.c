/* The monitors that are compiled in, and the traces that each brings to show that it works. */
#include "monitor/watch.h"

#include "matrix/fields.h"

static GPtrArray *monitors;

const GPtrArray *monitors_all(void)
{
    return monitors = monitors ?: g_ptr_array_new();
}

void monitor_register(const Monitor *monitor)
{
    g_ptr_array_add((GPtrArray *)monitors_all(), (void *)monitor);
}

const Monitor *monitor_find(const char *clause)
{
    EACH_OF (const Monitor, monitor, monitors_all())
        if (g_str_equal(monitor->clause, clause))
            return monitor;
    return NULL;
}

/* How many findings it has; negative if the trace does not exercise it. */
static int findings_in(const Monitor *monitor, const char *written)
{
    json_auto_t *trace = json_loads(written ?: "[]", 0, NULL);
    g_autoptr(Watch) w = watch_new(NULL, NULL);
    watch_begin(w, "a written trace", false);
    EACH_ITEM (frame, trace) {
        double at = json_at(frame, "at") ? json_number_value(json_at(frame, "at")) : -1;
        json_object_del(frame, "at");
        watch_hear(w, &(Sighting){frame, (json_int_t)frame_index, .at = at});
    }
    g_autoptr(GPtrArray) records = watch_records(w);
    EACH_OF (const Record, record, records)
        if (g_str_equal(record->clause, monitor->clause))
            return (int)record->findings->len;
    return -1;
}

unsigned monitors_check(GString *out)
{
    unsigned problems = 0;
    EACH_OF (const Monitor, monitor, monitors_all()) {
        const char *problem =
            !monitor->label || !monitor->topics          ? "needs a label and topics"
            : monitor_find(monitor->clause) != monitor   ? "is its row's second"
            : findings_in(monitor, monitor->passes) != 0 ? "does not pass the trace that it should"
            : findings_in(monitor, monitor->fails) <= 0  ? "does not fail the trace that it should"
                                                         : NULL;
        if (problem)
            g_string_append_printf(out, "%s:%d: the monitor of %s %s\n", monitor->file, monitor->line,
                                   monitor->clause, problem);
        problems += problem != NULL;
    }
    return problems;
}
