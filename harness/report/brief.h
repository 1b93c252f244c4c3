/* What the terminal shows when the whole would be too long. Each function appends at most `room` lines, but
 * always the first entry and how many it left out. */
#pragma once

#include "base/json.h"

#include <stdio.h>

size_t lines_in(const GString *text);

/* Of a table. */
void put_first_lines(GString *out, const GString *lines, size_t room);

/* An entry for each cause (report/causes.h). If all have room, the first ones also show a fault in full. */
void put_causes(GString *out, FILE *stream, const json_t *results, const json_t *causes, size_t room);

/* {REASON: [ID...]}, each reason by its first line and its last ones. */
void put_errors_briefly(GString *out, FILE *stream, json_t *reasons, size_t room);
