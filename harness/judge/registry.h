/* The suites that are compiled in. Everything here is static. */
#pragma once

#include "base/json.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Case Case;

/* To the judge these are only a set of bits and a pointer; ovos/profile.h gives them their meaning. */
typedef unsigned ServiceSet;
typedef struct Profile Profile;

/* What a suite, or one row of its table, asks for. A row adds to its suite's. */
#define CASE_NEEDS                                                                                          \
    ServiceSet needs;       /* beside the bus */                                                            \
    const Profile *profile; /* NULL: the services' own configuration */                                     \
    const char *packages;   /* parted by spaces; a lock that lacks one makes the case `absent` */           \
    bool alone;     /* no other case runs on the stack meanwhile, and it sees every frame and call */       \
    bool spoils;    /* alone, and the stack is not used again */                                            \
    bool provokes;  /* its Python or its files draw wrong frames on purpose, which monitors pass over */    \
    bool smoke;     /* part of `--tier smoke` */                                                            \
    int turns;      /* how many turns it has open at once, if more than one */                              \
    double seconds; /* how long it takes, if over a second: long cases are started first */                 \
    /* Entry-point groups, parted by spaces. `--subject` runs the case for each such plugin of its package. \
     */                                                                                                     \
    const char *subjects;

/* The first member of each row of a table of cases. */
typedef struct {
    const char *name;
    CASE_NEEDS
    const char *subject_as; /* tells apart the rows of one table that run for the same subject */
} CaseInfo;

typedef struct {
    const char *clause, *file;
    int line;
    void (*body)(Case *t);
    CASE_NEEDS
    bool subject_only; /* a further suite of its clause, which only `--subject` runs */
    const void *table;
    size_t table_rows, row_size;
} Suite;

void suite_register(const Suite *suite);

size_t suite_count(void);
const Suite *suite_at(size_t index);
const Suite *suite_find(const char *clause); /* NULL if there is none */

/* The three above leave out those that are `subject_only`. NULL if there is none. */
const Suite *suite_find_for_subjects(const char *clause);

GPtrArray *suites_all(void); /* of both kinds; the caller frees the array */

/* A suite with no table has one case, "main". */
size_t suite_case_count(const Suite *suite);
const char *suite_case_name(const Suite *suite, size_t index);
const void *suite_case_row(const Suite *suite, size_t index);

/* The suite's needs and the row's together; ovos/profile.h adds the profile's. */
CaseInfo suite_case_info(const Suite *suite, size_t index);

/* Declares, beside the code that does it, that the harness steers around a race in the stack, or voids an
 * attempt for it. `specs links` fails unless the gap exists and is of kind `race`. */
#define WORKAROUND(name, gap_id)                                            \
    static const Workaround name = {gap_id, __FILE__, __LINE__};            \
    __attribute__((constructor)) static void G_PASTE(name, _register)(void) \
    {                                                                       \
        workaround_register(&name);                                         \
    }                                                                       \
    struct Case

typedef struct {
    const char *gap, *file;
    int line;
} Workaround;

void workaround_register(const Workaround *workaround);

/* A new array of {"gap", "file", "line"}. */
json_t *workarounds_listed(void);
