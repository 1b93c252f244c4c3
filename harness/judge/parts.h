/* For a suite that judges somebody's package and writes for its author. One case may judge many parts of it,
 * such as its intents; each becomes a case of the row, named after the plugin and the part. A `part` of NULL
 * is the case itself. */
#pragma once

#include "judge/registry.h"

/* Only the first two are needed. All is copied. */
typedef struct {
    const char *seen, *expected;
    const char *file; /* the author's, below site-packages */
    int line;
    const char *said; /* what provoked it */
    const char *traceback;
    bool advice;
    bool by_place; /* it is the same defect as any other on that line, whatever was seen */
    const json_t *theft;
} Defect;

/* With no defect, the check held. A label may come many times: it holds if it has no defect at all, and a
 * defect that was seen before only adds what it `said`. */
void judge_part(Case *t, const char *part, const char *label, const Defect *defect);

bool part_is_judged(Case *t, const char *part);

/* Says what could not be judged. A part with nothing else is `absent`. */
void skip_part(Case *t, const char *part, const char *reason);

/* From now on the case's ordinary findings are placed in this file of the author's, not in the suite. */
void point_at(Case *t, const char *file, int line);
