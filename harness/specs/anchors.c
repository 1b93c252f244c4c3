#include "specs/anchors.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"

/* The row's first sentence in its own section, else its first anywhere, else that section's heading. */
static const Sentence *place_of(const json_t *row, const char *section, const Document *document)
{
    const Sentence *first = NULL;
    EACH_ITEM (claim, json_object_get(row, "fingerprints")) {
        const Sentence *sentence = document_find(document, field(claim, ""));
        if (sentence && g_str_equal(sentence->section, section))
            return sentence;
        first = first ?: sentence;
    }
    EACH_OF (const Sentence, sentence, document->sentences)
        if (!first && g_str_equal(sentence->section, section))
            return sentence;
    return first;
}

json_t *spec_anchors(const Spec *spec, const Document *document)
{
    json_t *anchors = json_object();
    EACH_ITEM (row, spec_rows(spec)) {
        g_autofree char *section = clause_section(field(row, "id"));
        const Sentence *place = place_of(row, section, document);
        if (place && *place->anchor)
            json_object_set_new(anchors, g_str_equal(place->section, section) ? section : field(row, "id"),
                                json_string(place->anchor));
    }
    return anchors;
}
