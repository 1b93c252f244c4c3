#include "support/samples.h"

#include <string.h>

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const json_t *sorted_texts(Case *t, const json_t *texts)
{
    size_t count = json_array_size(texts);
    const char **each = allocate(t, sizeof *each * (count + 1));
    for (size_t i = 0; i < count; i++)
        each[i] = json_string_value(json_array_get(texts, i)) ?: "<no text>";
    qsort(each, count, sizeof *each, compare_texts);
    json_t *result = parse(t, count ? "[]" : "null");
    for (size_t i = 0; i < count; i++)
        json_array_append_new(result, json_string(each[i]));
    return result;
}

static const char *tidied(Case *t, const char *sample)
{
    char *result = allocate(t, strlen(sample) + 1), *end = result;
    for (const char *at = sample; *at; at++)
        if (*at != ' ' || (end > result && end[-1] != ' '))
            *end++ = *at;
    return g_strchomp(result);
}

/* The first group to close is an innermost one. */
static void expand_into(Case *t, json_t *set, const char *template)
{
    const char *close = strpbrk(template, ")]"), *open = close;
    while (open && open > template && *open != (*close == ')' ? '(' : '['))
        open--;
    if (!close || *open != (*close == ')' ? '(' : '[')) {
        json_object_set_new(set, tidied(t, template), json_true());
        return;
    }
    const char *branches = text(t, "%.*s%s", (int)(close - open - 1), open + 1, *close == ']' ? "|" : "");
    for (const char *branch = branches; branch; branch = strchr(branch, '|') ? strchr(branch, '|') + 1 : NULL)
        expand_into(t, set,
                    text(t, "%.*s%.*s%s", (int)(open - template), template, (int)strcspn(branch, "|"), branch,
                         close + 1));
}

const json_t *sample_set(Case *t, const json_t *templates)
{
    json_t *set = parse(t, "{}"), *samples = parse(t, "[]"), *item;
    size_t index;
    const char *sample;
    json_array_foreach (templates, index, item)
        expand_into(t, set, json_string_value(item) ?: "<no text>");
    json_object_foreach (set, sample, item)
        json_array_append_new(samples, json_string(sample));
    return sorted_texts(t, samples);
}
