#include "run/plan.h"

#include "ovos/services.h"
#include "run/attempts.h"

#include <math.h>
#include <string.h>

/* Estimates of wall time. Cases that share a stack overlap their waiting, so they cost only their CPU. */
#define SHARED_CASE_SECONDS 0.06
#define LONE_CASE_SECONDS 0.55
#define BOOT_SECONDS 1.5

/* A further boot does not repay itself on less work than this. */
#define SMALLEST_SPLIT_SECONDS 7.0

static double seconds_of(const PlannedCase *planned)
{
    const CaseInfo *info = &planned->info;
    if (!info->alone && !planned->subject)
        return SHARED_CASE_SECONDS * MAX(1, info->profile ? info->profile->cost : 1) +
               info->seconds / MOST_CASES_AT_ONCE;
    return MAX(info->seconds, LONE_CASE_SECONDS) + (info->spoils ? BOOT_SECONDS : 0);
}

static void batch_free(void *data)
{
    Batch *batch = data;
    g_free(batch->name);
    g_ptr_array_unref(batch->cases);
    g_free(batch);
}

static Batch *add_batch(GPtrArray *batches, const PlannedCase *first)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.services = first->info.needs,
                     .profile = first->info.profile,
                     .subject = first->subject,
                     .bridge = first->bridge,
                     .cases = g_ptr_array_new()};
    g_ptr_array_add(batches, batch);
    return batch;
}

static void add_case(Batch *batch, PlannedCase *planned)
{
    g_ptr_array_add(batch->cases, planned);
    batch->seconds += seconds_of(planned);
}

static gboolean batch_suits(const void *a, const void *b)
{
    const Batch *batch = a;
    const PlannedCase *planned = b;
    return batch->services == planned->info.needs && batch->profile == planned->info.profile &&
           batch->bridge == planned->bridge && batch->subject == planned->subject;
}

static int longest_case_first(const void *a, const void *b)
{
    double first = seconds_of(*(PlannedCase *const *)a), second = seconds_of(*(PlannedCase *const *)b);
    return (first < second) - (first > second);
}

/* A batch lasts at least as long as its longest case. */
static double duration_of(const Batch *batch)
{
    double seconds = batch->seconds;
    for (guint i = 0; i < batch->cases->len; i++)
        seconds = MAX(seconds, ((const PlannedCase *)batch->cases->pdata[i])->info.seconds);
    return seconds + (batch->profile ? batch->profile->boot_seconds : 0);
}

static int longest_batch_first(const void *a, const void *b)
{
    double first = duration_of(*(Batch *const *)a), second = duration_of(*(Batch *const *)b);
    return (first < second) - (first > second);
}

static void order_cases(GPtrArray *cases, GRand *shuffle)
{
    g_ptr_array_sort(cases, longest_case_first);
    for (guint i = cases->len; shuffle && i > 1; i--) {
        gint32 other = g_rand_int_range(shuffle, 0, (gint32)i);
        void *moved = cases->pdata[other];
        cases->pdata[other] = cases->pdata[i - 1];
        cases->pdata[i - 1] = moved;
    }
}

/* Deals each case to the part that has least so far. */
static void split_into(GPtrArray *batches, const Batch *group, guint parts)
{
    guint first = batches->len;
    for (guint i = 0; i < parts; i++)
        add_batch(batches, group->cases->pdata[0]);
    for (guint i = 0; i < group->cases->len; i++) {
        Batch *lightest = batches->pdata[first];
        for (guint part = first; part < batches->len; part++)
            if (((Batch *)batches->pdata[part])->seconds < lightest->seconds)
                lightest = batches->pdata[part];
        add_case(lightest, group->cases->pdata[i]);
    }
}

static char *name_of(const Batch *batch, guint number)
{
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%02u", number);
    for (const Service *const *service = service_table; *service && !batch->profile; service++)
        if (batch->services & (*service)->bit && ((*service)->bit != BUS || batch->services == BUS))
            g_string_append_printf(name, "-%s", (*service)->name);
    if (batch->profile)
        g_string_append_printf(name, "-%s", batch->profile->name);
    /* Short, since it is in the path of a socket. */
    const char *package = json_text_at(batch->subject, "package");
    if (package)
        g_string_append_printf(name, "-%.20s",
                               strstr(package, "skill-") ? strstr(package, "skill-") + strlen("skill-")
                                                         : package);
    return g_string_free(g_string_append(name, batch->bridge ? "" : "-unbridged"), false);
}

GPtrArray *plan_batches(GPtrArray *cases, int jobs, GRand *shuffle)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(batch_free);
    double total = 0;
    guint repeats = 1;
    for (guint i = 0, at; i < cases->len; i++) {
        PlannedCase *planned = cases->pdata[i];
        bool known = g_ptr_array_find_with_equal_func(groups, planned, batch_suits, &at);
        add_case(known ? groups->pdata[at] : add_batch(groups, planned), planned);
        total += seconds_of(planned);
        repeats = MAX(repeats, (guint)planned->repeat + 1);
    }

    GPtrArray *batches = g_ptr_array_new_with_free_func(batch_free);
    /* Repeats make more batches, not longer ones, since a worker's memory grows with its transcript. */
    double longest = MAX(SMALLEST_SPLIT_SECONDS, total / repeats / jobs / 1.2);
    for (guint i = 0; i < groups->len; i++) {
        Batch *group = groups->pdata[i];
        order_cases(group->cases, shuffle);
        guint most = group->profile && group->profile->unsplit ? repeats : group->cases->len;
        split_into(batches, group, (guint)CLAMP(round(group->seconds / longest), 1, most));
    }
    g_ptr_array_sort(batches, longest_batch_first);
    for (guint i = 0; i < batches->len; i++)
        ((Batch *)batches->pdata[i])->name = name_of(batches->pdata[i], i + 1);
    return batches;
}

void plan_fresh_boots(GPtrArray *batches, ServiceSet services)
{
    for (const Service *const *service = service_table; *service; service++) {
        if (!(services & (*service)->bit))
            continue;
        Batch *batch =
            add_batch(batches, &(PlannedCase){.info.needs = BUS | (*service)->bit, .bridge = true});
        batch->fresh = (*service)->name;
        batch->name = g_strdup_printf("%02u-fresh-%s", batches->len, batch->fresh);
    }
}
