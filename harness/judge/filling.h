/* How C values enter a literal, a name or a check. Results belong to the case. */
#pragma once

#include "base/literal.h"
#include "judge/registry.h"

/* fill(t, J({"lang": $1, "id": "$skill-$2"}), lang, number), with up to six values. Text is taken as it is,
 * never as a template or as source: another literal goes in as parse(t, literal), or as_python(literal). */
#define fill(t, literal, ...) FILL_PICK(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0)(t, literal, __VA_ARGS__)
#define as_python(expression) ((Filling){.python = (expression)})

/* C types `true` and `a == b` as integers: pass a bool variable, or json_boolean(). */
#define FILLING(t, x) \
    _Generic((x),                            \
        char *: filling_of_text,             \
        const char *: filling_of_text,       \
        json_t *: filling_of_json,           \
        const json_t *: filling_of_json,     \
        void *: filling_of_json,             \
        bool: filling_of_truth,              \
        int: filling_of_integer,             \
        unsigned: filling_of_integer,        \
        long: filling_of_integer,            \
        unsigned long: filling_of_integer,   \
        long long: filling_of_integer,       \
        double: filling_of_real,             \
        Filling: filling_as_it_is)(t, x)

#define FILL_PICK(a, b, c, d, e, f, count, ...) FILL_##count
#define FILL_1(t, literal, ...) fill_literal(t, literal, 1, (const Filling[]){FILLINGS_1(t, __VA_ARGS__)})
#define FILL_2(t, literal, ...) fill_literal(t, literal, 2, (const Filling[]){FILLINGS_2(t, __VA_ARGS__)})
#define FILL_3(t, literal, ...) fill_literal(t, literal, 3, (const Filling[]){FILLINGS_3(t, __VA_ARGS__)})
#define FILL_4(t, literal, ...) fill_literal(t, literal, 4, (const Filling[]){FILLINGS_4(t, __VA_ARGS__)})
#define FILL_5(t, literal, ...) fill_literal(t, literal, 5, (const Filling[]){FILLINGS_5(t, __VA_ARGS__)})
#define FILL_6(t, literal, ...) fill_literal(t, literal, 6, (const Filling[]){FILLINGS_6(t, __VA_ARGS__)})
#define FILLINGS_1(t, x) FILLING(t, x)
#define FILLINGS_2(t, x, ...) FILLING(t, x), FILLINGS_1(t, __VA_ARGS__)
#define FILLINGS_3(t, x, ...) FILLING(t, x), FILLINGS_2(t, __VA_ARGS__)
#define FILLINGS_4(t, x, ...) FILLING(t, x), FILLINGS_3(t, __VA_ARGS__)
#define FILLINGS_5(t, x, ...) FILLING(t, x), FILLINGS_4(t, __VA_ARGS__)
#define FILLINGS_6(t, x, ...) FILLING(t, x), FILLINGS_5(t, __VA_ARGS__)

const char *fill_literal(Case *t, const char *literal, size_t count, const Filling *fillings);
Filling filling_of_text(Case *t, const char *value);
Filling filling_of_json(Case *t, const json_t *value);
Filling filling_of_truth(Case *t, bool value);
Filling filling_of_integer(Case *t, json_int_t value);
Filling filling_of_real(Case *t, double value);
Filling filling_as_it_is(Case *t, Filling filling);
