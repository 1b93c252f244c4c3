/* For monitors: reading the payload of a registration. */
#pragma once

#include "support/monitor.h"

#define KEYWORD_INTENT "ovos.intent.register.keyword"
#define TEMPLATE_INTENT "ovos.intent.register.template"
#define ENTITY "ovos.entity.register"
#define DEFINITIONS KEYWORD_INTENT "|" TEMPLATE_INTENT "|" ENTITY

/* Each gives a new reference. */
json_t *vocabularies_in(const json_t *data, const char *role); /* the descriptors, those of groups too */
json_t *samples_in(const json_t *data);                        /* every string that is a sample */
json_t *slots_in(const json_t *data);                          /* bare name to type, which may be "" */
