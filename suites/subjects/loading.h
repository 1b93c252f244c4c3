/* Somebody's skill, loaded in the skill host beside a real core. It stays loaded for all of its stack's
 * cases, since many a skill cannot be made twice in one process. */
#pragma once

#include "support/registrations.h"

extern const Profile for_skills;

/* What a suite of any skill declares. Cases start longest first, so the loading is first and the unloading
 * last. */
#define SKILL_SUITE(cost) \
    .subject_only = true, .subjects = SKILL_GROUPS, .profile = &for_skills, .alone = true, .seconds = (cost)
#define ANY_SKILL SKILL_SUITE(3)

/* Tries to load one of run/skills.h's skills, and gives an account:
 *   loaded, hung, fatal   how it went         from, to   when, for `between`      facts   as
 * conform_witness.py notes them site     the folder above its package     code       its package's folder
 * files   all in that, below `site` place    its class's file and line        bases      its classes' names
 * handlers   {intent: place} */
const json_t *load_skill(Case *t, const json_t *skill);

/* The account of the subject. The second makes the case `absent` if it did not load, and otherwise places the
 * case's findings in its class. Python reaches it as kept[$subject]. */
const json_t *subject_loading(Case *t);
const json_t *loaded_subject(Case *t);

/* All that came while it loaded. */
Scope *while_loading(Case *t, const json_t *account);

/* Whether its class derives from one of this name. */
bool subject_is_a(Case *t, const char *base);

/* Ends the case as an error unless what the skill's code does is kept from the machine. */
void require_sandbox(Case *t);

/* A path of the account's, below its `site`. */
const char *own_path(const json_t *account, const char *path);

/* {LANGUAGE: {FILE NAME: [path...]}} of its locale files, in the languages that are judged. Paths are below
 * `site`. */
json_t *resources_of(Case *t, const json_t *account, const json_t *skill);

/* The text of such a file; "" if there is none. */
const char *text_of_file(Case *t, const json_t *account, const char *path);

/* For a step that may kill the host: counts it as begun until `survived`, and gives how often it has killed.
 */
int deaths_at(const char *step);
void survived(const char *step);
