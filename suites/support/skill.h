/* Real ovos-workshop skills, made in the skill host. A suite that uses them needs SKILLS.
 *
 * A hook's calls are "SKILL_ID.HOOK", with the arguments of harness/puppets/conform_host.py.
 * Python reaches a skill as kept[SKILL_ID]: inside a handler through that handler's call, and outside any
 * through host(t). handler("$skill.greet") is a handler whose calls are "$skill.greet". */
#pragma once

#include "support/suite.h"

typedef enum {
    PLAIN_SKILL,
    CONVERSATIONAL_SKILL, /* forwards can_converse and converse */
    FALLBACK_SKILL,       /* forwards can_answer */
} SkillKind;

/* Writes a file of the skill's, such as "locale/en-US/greet.intent", before it is made. Both are templates.
 */
void skill_file(Case *t, const char *skill_id, const char *path, const char *content);

/* Makes a skill, which is destroyed when the case ends. `hooks` (may be NULL) names further methods to
 * forward, parted by spaces: initialize, can_stop, stop_session, stop, common_query. */
void make_skill(Case *t, const char *skill_id, SkillKind kind, const char *hooks);
bool try_making_skill(Case *t, const char *skill_id, SkillKind kind,
                      const char *hooks); /* false if it raises */
/* A plain one whose class has these members too, such as a decorated handler: PY({"go": ...}). */
void make_skill_with(Case *t, const char *skill_id, const char *members);
void destroy_skill(Case *t, const char *skill_id);

/* Gives the skill a handler for "SKILL_ID:NAME", whose calls are "SKILL_ID.NAME". It is also registered with
 * the matchers if NAME.intent was written before the skill was made. */
void skill_intent(Case *t, const char *skill_id, const char *name);

/* Has the skill register what `builder` builds: PY(IntentBuilder("go").require("a")). Its .voc files must be
 * written before it is made. The handler's calls are "SKILL_ID.HANDLER". Gives what `try_python` gives. */
const Frame *skill_keywords(Case *t, const char *skill_id, const char *handler, const char *builder);
