/* ovos-workshop has no way to load a prompt, so these are judged on the library. */
#include "support/locale.h"

static const CaseInfo library[] = {CASE("spec-tools", .needs = SKILLS, .packages = "ovos-spec-tools")};

static const Frame *prompt_from(Case *t, const char *content)
{
    let(t, "folder", locale_of(t, fill(t, J({"ask.prompt": $1}), content))->folder);
    run_python(t, host(t),
               PY(from ovos_spec_tools import LocaleResources; read = LocaleResources($folder).load_prompt));
    return try_python(t, host(t), PY(prompt = read("ask", "en-US"); prompt));
}

static void expect_prompt(Case *t, const char *label, const char *content, const char *wanted)
{
    given_match(t, "the prompt loads", prompt_from(t, content), J({"data": {"value": "@text"}}));
    const json_t *rendering = run_python(t, host(t), PY(
        from ovos_spec_tools import render_prompt;
        render_prompt(prompt, {"name": "Ana", "n_2": "{{name}}", "path": "\\1\\n", "2nd": "x", "Name": "x"})));
    expect_value(t, label, rendering, fill(t, J({"@exact": $1}), wanted ?: content));
}

SUITE("INTENT-2/4.4/prompt-is-verbatim", CASES(library))
{
    expect_prompt(t, "comments, blanks and metacharacters stay", "# Title\n\n  (a|b) [c] <d> <!-- e -->  \n",
                  NULL);
    expect_prompt(t, "line ends stay", "one\r\ntwo\r\n", NULL);
    expect_prompt(t, "a byte-order mark is dropped", "\xEF\xBB\xBFone", "one");
}

SUITE("INTENT-2/4.4/prompt-substitution", CASES(library))
{
    expect_prompt(t, "each supplied name is replaced, once", "{{name}}, {{name}}; {{n_2}}",
                  "Ana, Ana; {{name}}");
    expect_prompt(t, "a backslash in a value is text", "{{path}}", "\\1\\n");
    expect_prompt(t, "single braces are text", "{name} {} {\"name\": 1} { }", NULL);
    expect_prompt(t, "ill-formed names are text", "{{2nd}} {{Name}} {{ name }}", NULL);
    expect_prompt(t, "a code fence changes nothing", "```\n{{name}}\n```\n", "```\nAna\n```\n");
}

SUITE("INTENT-2/4.4/unfilled-name-stays", CASES(library))
{
    expect_prompt(t, "it is left as written", "{{name}} is {{tone}}", "Ana is {{tone}}");
}

SUITE("INTENT-2/4.4/blank-prompt-is-malformed", CASES(library))
{
    const char *refused = J({"data": {"raised": "@text"}});
    expect_match(t, "one of # lines loads", prompt_from(t, "# only\n"), J({"data": {"value": "# only\n"}}));
    expect_match(t, "an empty one is refused", prompt_from(t, ""), refused);
    expect_match(t, "so is one of white space", prompt_from(t, " \n\t\n"), refused);
}
