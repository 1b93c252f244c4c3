#pragma once

#include "judge/suite.h"

/* The control that a service does more than answer its probe: it reacts to one of its `errands`, if it has
 * any. Without it, a replacement that does nothing would be excused for want of puppets. */
void given_sign_of_life(Case *t, const char *service);
