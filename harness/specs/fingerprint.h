/* A fingerprint is 12 hex digits, cut from three SHA-256 sums: 4 from the sentence's own words, 5 from all
 * that gives it its meaning, and 3 from its section's number. So although the catalogue holds no spec text, a
 * fingerprint that is gone still tells which section it was in, and whether the same words stand elsewhere.
 * Every catalogue file depends on this recipe. */
#pragma once

#include <stdbool.h>

#define FINGERPRINT_LENGTH 12

/* `repeat` counts the earlier sentences for which the other three arguments are the same. */
void fingerprint_make(char fingerprint[FINGERPRINT_LENGTH + 1], const char *text, const char *context,
                      const char *section, unsigned repeat);

bool fingerprint_same_words(const char *a, const char *b);
bool fingerprint_same_section(const char *a, const char *b);
