/* Under `--service`, what a command does is not the doing of the package that it replaced. `commands` is
 * NULL, or {service: command line}. A replacement is named as it was typed: SERVICE=COMMAND. */
#pragma once

#include "judge/registry.h"
#include "matrix/record.h"

/* Names the replacement in what it sent, and notes which packages were missing from a stack of `services`. */
void replacements_mark(Record *record, const json_t *commands, ServiceSet services);

/* The same for the monitors' records among these. */
void replacements_mark_monitors(GPtrArray *records, const json_t *commands);

/* A new list of the replacements all of whose cases are absent; NULL if there is none. */
json_t *replacements_unjudged(const GPtrArray *records);

/* A new {replaced package: its replacement}; NULL if there is none. */
json_t *replacements_by_package(const json_t *commands);
