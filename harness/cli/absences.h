#pragma once

#include "pins/lock.h"

/* Prints the specs that the lock cannot be judged on, wholly or in part, and the packages that they lack. */
void absences_print(const Lock *lock);
