/* Sample sets, which the harness works out itself, since a skill may send its templates unexpanded. */
#pragma once

#include "support/suite.h"

/* JSON null for no texts at all. Repeats stay, so that a check sees them. */
const json_t *sorted_texts(Case *t, const json_t *texts);

/* The distinct samples of these templates, sorted likewise. What is unbalanced stays as it is. */
const json_t *sample_set(Case *t, const json_t *templates);
