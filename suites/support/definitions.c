#include "support/definitions.h"

json_t *vocabularies_in(const json_t *data, const char *role)
{
    json_t *descriptors = json_array();
    EACH_ITEM (item, json_object_get(data, role))
        (json_is_array(item) ? json_array_extend : json_array_append)(descriptors, item);
    return descriptors;
}

static void add_samples(json_t *samples, const json_t *holder)
{
    EACH_ITEM (sample, json_object_get(holder, "samples"))
        if (json_is_string(sample))
            json_array_append(samples, sample);
}

json_t *samples_in(const json_t *data)
{
    json_t *samples = json_array();
    add_samples(samples, data);
    for (const char *const *role = NAMES("required", "optional", "one_of", "excluded"); *role; role++) {
        json_auto_t *descriptors = vocabularies_in(data, *role);
        EACH_ITEM (descriptor, descriptors)
            add_samples(samples, descriptor);
    }
    return samples;
}

json_t *slots_in(const json_t *data)
{
    json_t *slots = json_object();
    EACH_ITEM (sample, json_object_get(data, "samples")) {
        for (const char *at = json_string_value(sample) ?: ""; (at = strchr(at, '{'));) {
            at += strspn(at, "{");
            g_autofree char *inside = g_strndup(at, strcspn(at, "{}"));
            char *colon = strchr(inside, ':');
            if (colon)
                json_object_set_new(slots, colon + 1, json_stringn(inside, (size_t)(colon - inside)));
            else if (!json_object_get(slots, inside))
                json_object_set_new(slots, inside, json_string(""));
        }
    }
    return slots;
}
