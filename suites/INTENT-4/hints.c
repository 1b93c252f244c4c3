#include "INTENT-4/hints.h"

#define SHORT_HEAD "$word_a"
#define LONG_HEAD "$word_a $word_and $word_b"

const char *hint_state(Case *t, const char *head)
{
    let_matcher_catch_up(t);
    const json_t *slots = given_slots(t, "$word_pick " LONG_HEAD " $word_and $word_c", "$skill:pick");
    return matches(t, slots, fill(t, J({"head": $1}), head)) ? DECIDES : LOST;
}

void register_head(Case *t, const char *head)
{
    register_entity(t, "$skill:head", fill(t, J({"samples": [$1]}), head));
}

Heads register_deciding_hint(Case *t)
{
    register_template(t, "$skill:pick", PICK_TEMPLATE);
    Heads heads = {expand(t, SHORT_HEAD), expand(t, LONG_HEAD)};
    if (g_str_equal(hint_state(t, heads.hint), DECIDES))
        heads = (Heads){heads.rival, heads.hint};
    register_head(t, heads.hint);
    if (g_str_equal(hint_state(t, heads.hint), LOST))
        absent(t, "entity hints do not change what this engine extracts");
    return heads;
}
