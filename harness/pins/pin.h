/* A PIN, as it is typed: NAME==VERSION, NAME@REF, NAME#PR, [NAME @ ]git+URL@REF, or the path of a checkout.
 */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

typedef enum {
    PIN_RELEASE,
    PIN_GIT,
    PIN_CHECKOUT
} PinKind;

typedef struct {
    PinKind kind;
    char *text; /* as typed, without credentials */
    Requirement
        *wanted;   /* `name` may be unknown and `url` is NULL for NAME@REF until pin_fetch; `ref` is REF */
    char *folder;  /* of a checkout */
    unsigned pull; /* the number of a pull request, or 0 */
    char *base_branch; /* that it asks to be merged into, once known */
    bool edited;       /* a checkout that differs from its HEAD */
} Pin;

/* Fetches and builds nothing. */
Pin *pin_parse(const char *text, GError **error);

/* The same for a requirement that is already parsed, which is copied. */
Pin *pin_of_requirement(const Requirement *requirement);

void pin_free(Pin *pin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pin, pin_free)

/* An array of Pin; `texts` may be NULL. */
GPtrArray *pins_parse(const char *const *texts, GError **error);

/* Gives a git pin its `wanted->url`, fetching no repository. */
bool pin_locate(Pin *pin, const Lock *lock, const Toolchain *tools, GError **error);

/* Gives a git pin or a checkout its url, its name and, as `wanted->revision`, its commit in the store. */
bool pin_fetch(Pin *pin, const Lock *lock, const Toolchain *tools, GError **error);
bool pins_fetch(GPtrArray *pins, const Lock *lock, const Toolchain *tools, GError **error);

/* An array of Requirement, one for each package of the fetched pins. Git pins of one package are merged with
 * one another and, if `base` is given and holds that package as a git pin, onto that. */
GPtrArray *pins_combine(GPtrArray *pins, const Lock *base, GError **error);
