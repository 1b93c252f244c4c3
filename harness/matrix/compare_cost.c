/* A time is kept as [seconds, seconds that the machine may have added]. One is clearly longer than another if
 * it is so even with all of those taken off, and none taken off the other. */
#include "matrix/compare_stacks.h"

#include "matrix/fields.h"

#include <math.h>

typedef struct {
    double times, plus;
} Margin;

static const Margin fastest_turn = {2, 0.05}, case_turn = {2, 0.25}, boot = {1.5, 1}, memory = {1.15, 15};

/* One case may be slow for its company. */
#define LEAST_SLOWER_CASES 3

/* With so many cases in both runs, their own scatter tells the noise. That is far less than the machine's
 * lateness, which adds up the waits of every thread of a crowded stack. */
#define ENOUGH_CASES 8
#define SCATTERS_IN_A_CASE 8

typedef struct {
    double least, most; /* the bounds of what it really was */
} Span;

static const Span unknown = {INFINITY, INFINITY};

static Span span_of(const json_t *time)
{
    double seconds = json_number_value(json_at(time, "0"));
    return time ? (Span){seconds - json_number_value(json_at(time, "1")), seconds} : unknown;
}

static Span within(Span span, double noise)
{
    return (Span){MAX(span.least, span.most - noise), span.most};
}

static Span shorter(Span a, Span b)
{
    return (Span){MIN(a.least, b.least), MIN(a.most, b.most)};
}

static bool exceeds(Span a, Span b, Margin margin)
{
    return isfinite(a.most) && isfinite(b.most) && a.least > b.most * margin.times + margin.plus;
}

static void add_entry(json_t *cost, const char *what, double was, double now, const char *unit)
{
    json_array_append_new(cost,
                          json_pack("{s:s, s:f, s:f, s:s}", "what", what, "was", round(was * 1000) / 1000,
                                    "now", round(now * 1000) / 1000, "unit", unit));
}

static bool add_if_clear(json_t *cost, const char *what, Span was, Span now, Margin margin, const char *unit)
{
    bool clear = exceeds(now, was, margin) || exceeds(was, now, margin);
    if (clear)
        add_entry(cost, what, was.most, now.most, unit);
    return clear;
}

/* {"CLAUSE CASE MODE": its fastest turn} */
static json_t *turns_of(const json_t *results)
{
    json_t *turns = json_object();
    EACH_ITEM (stack, json_object_get(results, "stacks")) {
        EACH_MEMBER (name, time, json_object_get(stack, "turns")) {
            g_autofree char *key = g_strjoin(" ", name, field(stack, "bridge"), NULL);
            if (span_of(time).most < span_of(json_object_get(turns, key)).most)
                json_object_set(turns, key, time);
        }
    }
    return turns;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(GArray *values)
{
    g_array_sort(values, by_size);
    return g_array_index(values, double, values->len / 2);
}

/* The median deviation of the cases' differences, which a change that slows them all leaves as it is. */
static double scatter_of(json_t *earlier, json_t *later)
{
    g_autoptr(GArray) differences = g_array_new(false, false, sizeof(double));
    EACH_MEMBER (name, time, later)
        if (json_object_get(earlier, name))
            g_array_append_val(differences,
                               (double){span_of(time).most - span_of(json_object_get(earlier, name)).most});
    if (differences->len < ENOUGH_CASES)
        return INFINITY;
    double middle = median(differences);
    for (guint i = 0; i < differences->len; i++)
        g_array_index(differences, double, i) = fabs(g_array_index(differences, double, i) - middle);
    return median(differences);
}

static void compare_turns(json_t *cost, const json_t *before, const json_t *after)
{
    json_auto_t *earlier = turns_of(before), *later = turns_of(after);
    Span was = unknown, now = unknown;
    double scatter = scatter_of(earlier, later);
    struct {
        int count;
        const char *name;
        double was, now;
    } moved[2] = {0}; /* slower, faster */
    EACH_MEMBER (name, time, later) {
        Span old = span_of(json_object_get(earlier, name)), new = span_of(time);
        if (!isfinite(old.most))
            continue;
        was = shorter(was, old);
        now = shorter(now, new);
        old = within(old, SCATTERS_IN_A_CASE * scatter);
        new = within(new, SCATTERS_IN_A_CASE * scatter);
        bool faster = exceeds(old, new, case_turn);
        if ((faster || exceeds(new, old, case_turn)) && !moved[faster].count++)
            moved[faster] = (typeof(moved[0])){1, name, old.most, new.most};
    }
    if (add_if_clear(cost, "the fastest turn", within(was, scatter), within(now, scatter), fastest_turn, "s"))
        return;
    for (int side = 0; side < 2; side++) {
        if (moved[side].count < LEAST_SLOWER_CASES + 3 * moved[!side].count)
            continue;
        g_autofree char *what =
            g_strdup_printf("a turn in %d cases, such as %.*s", moved[side].count,
                            (int)(strrchr(moved[side].name, ' ') - moved[side].name), moved[side].name);
        add_entry(cost, what, moved[side].was, moved[side].now, "s");
    }
}

static bool are_alike(const json_t *a, const json_t *b)
{
    return fields_equal(a, b, NAMES("kind", "bridge", "preloaded"));
}

static Span fastest_boot(const json_t *results, const json_t *like)
{
    Span best = unknown;
    EACH_ITEM (stack, json_object_get(results, "stacks"))
        if (are_alike(stack, like))
            best = shorter(best, span_of(json_object_get(stack, "boot")));
    return best;
}

/* What a service holds when it is ready (0), or in the end (1). The latter grows with its stack's cases. */
static Span megabytes(const json_t *results, const json_t *like, const char *service, size_t when)
{
    Span found = unknown;
    EACH_ITEM (stack, json_object_get(results, "stacks")) {
        const json_t *size = json_array_get(json_object_get(json_object_get(stack, "memory"), service), when);
        if (json_number_value(size) > 0 && are_alike(stack, like) &&
            (!when || fields_equal(stack, like, NAMES("cases"))))
            found = shorter(found, (Span){json_number_value(size), json_number_value(size)});
    }
    return found;
}

json_t *compare_cost(const json_t *before, const json_t *after)
{
    json_t *cost = json_array();
    compare_turns(cost, before, after);
    json_auto_t *told = json_object();
    EACH_ITEM (stack, json_object_get(after, "stacks")) {
        g_autofree char *what = g_strdup_printf("the boot of stack %s", field(stack, "kind"));
        if (!json_object_get(told, "") &&
            add_if_clear(cost, what, fastest_boot(before, stack), fastest_boot(after, stack), boot, "s"))
            json_object_set_new(told, "", json_true());
        EACH_MEMBER (service, sizes, json_object_get(stack, "memory")) {
            for (size_t when = 0; when < 2 && !json_object_get(told, service); when++) {
                g_autofree char *whose =
                    g_strdup_printf("the memory of %s %s stack %s", service,
                                    when ? "after the cases of" : "at the start of", field(stack, "kind"));
                if (add_if_clear(cost, whose, megabytes(before, stack, service, when),
                                 megabytes(after, stack, service, when), memory, "MB"))
                    json_object_set_new(told, service, json_true());
            }
        }
    }
    return cost;
}
