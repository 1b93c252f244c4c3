#include "base/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

char *package_normalise(const char *name)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = name; *at; at++)
        if (!strchr("-_.", *at))
            g_string_append_c(plain, g_ascii_tolower(*at));
        else if (!g_str_has_suffix(plain->str, "-"))
            g_string_append_c(plain, '-');
    return g_string_free(plain, false);
}

size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t costs[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        costs[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            diagonal = costs[j + 1];
            costs[j + 1] = MIN(replaced, MIN(costs[j], diagonal) + 1);
        }
    }
    return costs[b_length];
}

const char *nearest_name(const char *typed, const char *const *names)
{
    const char *best = NULL, *holder = NULL;
    size_t least = 2 + strlen(typed) / 6;
    for (; *names; names++) {
        size_t distance = edit_distance(typed, *names, MIN(strlen(*names), LONGEST_COMPARED));
        if (distance < least) {
            least = distance;
            best = *names;
        }
        if (strlen(typed) > 2 && strcasestr(*names, typed) && (!holder || strlen(*names) < strlen(holder)))
            holder = *names;
    }
    return best ?: holder;
}
