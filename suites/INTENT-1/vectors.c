#include "INTENT-1/vectors.h"

void expect_vectors(Case *t, const Vector *vectors, const char *other_files)
{
    json_t *files = parse(t, other_files);
    for (size_t i = 0; vectors[i].template; i++)
        json_object_set_new(files, text(t, "vector_%zu.intent", i), json_string(vectors[i].template));
    Locale *locale = other_files ? locale_beside_a_control(t, dump(t, files)) : locale_of(t, dump(t, files));
    for (size_t i = 0; vectors[i].template; i++)
        expect_value(t, text(t, ".intent: %s", vectors[i].template),
                     loaded(t, locale, text(t, "vector_%zu.intent", i)),
                     vectors[i].samples ? nested(t, "@unordered", vectors[i].samples) : "null");
}
