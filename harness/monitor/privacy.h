/* Real traffic is private. */
#pragma once

#include "base/json.h"

/* A new string: the value on one line, with what looks like a secret masked. A long one is cut. */
char *masked_text(const json_t *frame);

/* A new string: the same for words that are no JSON. */
char *masked_words(const char *text);
