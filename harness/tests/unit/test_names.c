/* Invented names: how they resemble each other, and how findings show them. */
#include "tests/support/written.h"

static void resemble(Case *t)
{
    assert_true(g_str_has_prefix(expand(t, "$session2"), expand(t, "$session")));
    assert_string_not_equal(expand(t, "$skill_a"), expand(t, "$skill_b"));
    assert_int_equal(g_ascii_strcasecmp(expand(t, "$skill_a"), expand(t, "$skill_b")), 0);
    assert_true(g_str_is_ascii(expand(t, "$skill $id $plain")));
    assert_false(g_str_is_ascii(expand(t, "$word")));
    assert_string_equal(nested(t, "a.$skill", "1"), dump(t, parse(t, J({"a": {"$skill": 1}}))));
    cannot_judge(t, "the end");
}

static void show(Case *t)
{
    const char *names = "$skill2:go $skill.go $skill_a $skill_b $skill_c $session2 $session $word $plain $id";
    const char *const escapes[] = {"é", "\\u00e9", "\\\\u00e9", "\\xe9", "\\xc3\\xa9", "%C3%A9"};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        g_autoptr(GString) seen = g_string_new(expand(t, names));
        g_string_replace(seen, "é", escapes[i], 0);
        assert_string_equal(without_nonces(t, seen->str), names);
    }
    assert_string_equal(without_nonces(t, text(t, "ze%s", expand(t, "$word") + strlen("zé"))),
                        "zebu<rest of $word>");
    assert_string_equal(without_nonces(t, expand(t, "$nonce.skill")), "$nonce.skill");
    cannot_judge(t, "the end");
}

static void send_only_the_longer(Case *t)
{
    note_names_sought(t, expand(t, "$skill"));
    note_names_sent(t, expand(t, "$skill2"));
    assert_string_equal(name_sought_but_never_sent(t), "skill");
    cannot_judge(t, "the end");
}

static void put_a_word_in_a_topic(Case *t)
{
    selector_parse(t, "$skill:$word", ENTRY_BUS);
}

static void names_are_alike_and_yet_told_apart(void **state)
{
    assert_attempt(*state, resemble, ATTEMPT_DONE, STATUS_ERROR, "the end");
    assert_attempt(*state, show, ATTEMPT_DONE, STATUS_ERROR, "the end");
    assert_attempt(*state, send_only_the_longer, ATTEMPT_DONE, STATUS_ERROR, "the end");
    assert_attempt(*state, put_a_word_in_a_topic, ATTEMPT_DONE, STATUS_ERROR, "a topic is ASCII");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ON_A_WRITTEN_STACK(names_are_alike_and_yet_told_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
