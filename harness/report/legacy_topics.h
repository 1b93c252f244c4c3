/* The table of who needs which legacy topic. Both append nothing unless the run had both bridge modes. */
#pragma once

#include "report/text.h"

void put_legacy_topics(GString *out, const json_t *results);
void put_markdown_legacy_topics(GString *out, const json_t *results);
