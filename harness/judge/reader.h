/* What stands between a suite and the evidence. Whatever a case looks at passes through `read`, so a reader
 * can show it something other than the truth. Waits, teardown and other cases are not affected. */
#pragma once

#include "judge/case.h"

typedef struct {
    const Scope *scope;       /* NULL for a taken call, a puppet's value or a file */
    const Selector *selector; /* NULL for a value or a file */
    const char *name;         /* of a value or a file */
    const Check *check;       /* the one that rests on this reading alone, or NULL */
    bool only_first;
} Query;

struct Reader {
    /* `entries` answer the query; it may change them. The query must still select what it puts there. */
    void (*read)(Reader *reader, Case *t, const Query *query, GPtrArray *entries);
    void (*concluded)(Reader *reader, Case *t, const Check *check, bool held); /* may end the case */
    void (*ended)(Reader *reader, Case *t);
};

/* scope.c. The first gives a list that ends in NULL; the second takes an entry that is in hand, or NULL. */
const Frame *const *read_frames(Case *t, Query query);
const Frame *read_entry(Case *t, Query query, const Entry *entry);
