/* What a check saw may list several faults: fields, files, or topics with fields. Each is a finding of its
 * own, so that mending one does not make the rest look new. */
#pragma once

#include "base/json.h"

/* A new array of texts, never empty. A text that it gave comes back as it is. */
json_t *faults_in(const char *seen);

/* Gives each fault of each element's "seen" an element of its own. */
void faults_split(json_t *findings);

/* The field or the file that a fault is about, as a new string; NULL if it is of the check's whole value. */
char *fault_subject(const char *seen);

/* A finding or a failed control, in words that the rows which one fault has broken are likely to share. A new
 * string. */
char *fault_cause(const json_t *fault);

/* N for the "and N more" with which the first release ended a long list; else 0. */
int faults_left_unnamed(const char *seen);
