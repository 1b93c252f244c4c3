/* Small runs for the tests of the matrix and the reports. JSON is written with ' in place of ". */
#pragma once

#include "matrix/fields.h"
#include "matrix/results.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define CLAUSE "DEMO-1/2.1/first"
#define OTHER_CLAUSE "DEMO-1/2.10/second"

#define HELD "'status': 'judged', 'held': ['one marker'], 'controls': ['it lands']"
#define SAW(seen) \
    "'status': 'judged', 'controls': ['it lands'], 'findings': [{'label': 'one marker', 'seen': '" seen "'}]"
#define BLOCKED "'status': 'blocked', 'blocked_by': {'label': 'it lands', 'seen': 'missing'}"
#define BROKEN "'status': 'error', 'reason': 'core did not start'"

#define GAP_HEAD \
    "'id': 'twice', 'kind': 'bug', 'package': 'ovos-core', 'summary': 'two markers', 'cause': 'service.py'"
#define GAP_FINDING \
    "'findings': [{'clause': '" CLAUSE "', 'case': 'main', 'label': 'one marker', 'seen': '2'}]"
#define GAP_BLOCK "'blocks': [{'clause': '" CLAUSE "', 'case': 'main', 'label': 'it lands'}]"
#define GAP(more) "{" GAP_HEAD ", 'versions': '==2.0', " more "}"

char *requoted(const char *text);
json_t *parsed(const char *text);

/* CLAUSE, OTHER_CLAUSE, and a clause that is exempt. */
json_t *demo_catalogue(void);

/* `list` is gaps parted by commas. */
Gaps *demo_gaps(const char *list);

/* `records` is case records parted by commas, which default to CLAUSE, the case "main" and the bridge on.
 * `facts` is NULL, or members that replace those of a run of ovos-core 2.0. */
json_t *demo_run(const char *records, const char *gaps, const char *facts);

void assert_json(const json_t *value, const char *path, const char *expected);
void assert_contains(const char *text, const char *part);
