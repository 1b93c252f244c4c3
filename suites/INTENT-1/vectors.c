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

void expect_in_other_roles(Case *t, const char *template, const char *samples)
{
    Locale *locale = locale_of(
        t,
        fill(
            t,
            J({"set.voc": $1, "set.entity": $1, "set.blacklist": $1, "set.dialog": $1, "set.intent": "host"}),
            template));
    const char *roles[] = {"voc", "entity", "blacklist"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        expect_value(t, text(t, ".%s: %s", roles[i], template),
                     loaded(t, locale, text(t, "set.%s", roles[i])), nested(t, "@unordered", samples));
    bool listed = matches(t, rendered(t, locale, "set", NULL), nested(t, "@either", samples));
    expect_text(t, text(t, ".dialog: %s", template), listed ? "a sample" : "no sample", "a sample");
}
