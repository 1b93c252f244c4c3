/* What must hold of the lock parser for any text, for the property tests and the fuzzer alike. */
#pragma once

#include "pins/lock.h"

#define LAW_LOCK "x.lock"

/* A new string that says which law this UTF-8 text breaks, or NULL. */
char *lock_broken_law(const char *text);

/* A new string with all that a lock says, but for the lines on which it says it. */
char *lock_facts(const Lock *lock);
