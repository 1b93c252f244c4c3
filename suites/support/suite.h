/* The one header of a suite; docs/writing-suites.md is its guide, and docs/suite-reference.md lists it. */
#pragma once

#include "judge/parts.h"   /* findings for the author of a package */
#include "judge/suite.h"   /* values, scopes, waits, checks and puppets */
#include "matrix/fields.h" /* reading JSON briefly */
#include "ovos/messages.h" /* what a case says on the bus */
#include "ovos/services.h" /* the services that a stack can have */
#include "stack/actions.h" /* what it does to the stack's processes and connections */

/* Each check notes the line that it is on. Where one takes a value, any C value will do. */
#define given(t, ...) given(HERE(t), __VA_ARGS__)
#define given_match(t, ...) given_match(HERE(t), __VA_ARGS__)
#define given_value(t, label, x, pattern) given_value(HERE(t), label, FILLING(t, x).value, pattern)
#define given_text(t, ...) given_text(HERE(t), __VA_ARGS__)
#define expect(t, ...) expect(HERE(t), __VA_ARGS__)
#define expect_match(t, ...) expect_match(HERE(t), __VA_ARGS__)
#define expect_value(t, label, x, pattern) expect_value(HERE(t), label, FILLING(t, x).value, pattern)
#define expect_text(t, ...) expect_text(HERE(t), __VA_ARGS__)
#define expect_order(t, ...) expect_order(HERE(t), __VA_ARGS__)
#define expect_none_before(t, ...) expect_none_before(HERE(t), __VA_ARGS__)
#define expect_none_yet(t, ...) expect_none_yet(HERE(t), __VA_ARGS__)
#define expect_none(t, ...) expect_none(HERE(t), __VA_ARGS__)
#define expect_one(t, ...) expect_one(HERE(t), __VA_ARGS__)
#define expect_count(t, ...) expect_count(HERE(t), __VA_ARGS__)
#define expect_each(t, ...) expect_each(HERE(t), __VA_ARGS__)
#define expect_sequence(t, ...) expect_sequence(HERE(t), __VA_ARGS__)
#define given_call(t, ...) given_call(HERE(t), __VA_ARGS__)
#define expect_call(t, ...) expect_call(HERE(t), __VA_ARGS__)
#define run_python(t, ...) run_python(HERE(t), __VA_ARGS__)
#define try_python(t, ...) try_python(HERE(t), __VA_ARGS__)

#define let(t, name, x) let(t, name, FILLING(t, x).value)
