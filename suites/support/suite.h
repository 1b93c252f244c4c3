/* The one header of a suite; docs/writing-suites.md is its guide. */
#pragma once

#include "judge/suite.h"   /* values, scopes, waits, checks and puppets */
#include "ovos/messages.h" /* what a case says on the bus */
#include "stack/actions.h" /* what it does to the stack's processes and connections */

/* Each check notes the line that it is on. */
#define given(t, ...) given(HERE(t), __VA_ARGS__)
#define given_match(t, ...) given_match(HERE(t), __VA_ARGS__)
#define given_value(t, ...) given_value(HERE(t), __VA_ARGS__)
#define given_that(t, ...) given_that(HERE(t), __VA_ARGS__)
#define expect(t, ...) expect(HERE(t), __VA_ARGS__)
#define expect_match(t, ...) expect_match(HERE(t), __VA_ARGS__)
#define expect_value(t, ...) expect_value(HERE(t), __VA_ARGS__)
#define expect_that(t, ...) expect_that(HERE(t), __VA_ARGS__)
#define expect_order(t, ...) expect_order(HERE(t), __VA_ARGS__)
#define expect_none_before(t, ...) expect_none_before(HERE(t), __VA_ARGS__)
#define expect_none_yet(t, ...) expect_none_yet(HERE(t), __VA_ARGS__)
#define expect_none(t, ...) expect_none(HERE(t), __VA_ARGS__)
#define expect_one(t, ...) expect_one(HERE(t), __VA_ARGS__)
#define expect_count(t, ...) expect_count(HERE(t), __VA_ARGS__)
#define expect_each(t, ...) expect_each(HERE(t), __VA_ARGS__)
#define expect_sequence(t, ...) expect_sequence(HERE(t), __VA_ARGS__)
#define await_call(t, ...) await_call(HERE(t), __VA_ARGS__)
#define expect_call(t, ...) expect_call(HERE(t), __VA_ARGS__)
#define invoke(t, ...) invoke(HERE(t), __VA_ARGS__)
