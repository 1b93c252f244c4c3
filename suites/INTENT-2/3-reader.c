#include "support/locale.h"

#include <string.h>

/* Gives each line-oriented role this content, whose one line is `line`. `content` is JSON text. */
static void expect_every_role_reads(Case *t, const char *content, const char *line)
{
    const char *files[] = {"go.intent", "go.dialog", "go.entity", "go.voc", "host.blacklist"};
    json_t *tree = parse(t, J({"host.intent": "host"}));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        json_object_set(tree, files[i], parse(t, content));
    Locale *locale = locale_of(t, dump(t, tree));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_value(t, text(t, "in a %s file", strchr(files[i], '.')), loaded(t, locale, files[i]), line);
}

SUITE("INTENT-2/3/byte-order-mark-dropped", CASES(loaders))
{
    expect_every_role_reads(t, J("\ufeffcafé\n"), J(["café"]));
    Locale *locale = locale_of(t, J({"go.intent": "go {way}", "go.required": "\ufeffway"}));
    expect_value(t, "in a .required file", loaded(t, locale, "go.required"), J(["way"]));
}

SUITE("INTENT-2/3/crlf-accepted", CASES(loaders))
{
    expect_every_role_reads(t, J("# note\r\n\r\none line\r\n"), J(["one line"]));
}

SUITE("INTENT-2/3/blanks-and-comments-skipped", CASES(loaders))
{
    expect_every_role_reads(t, J("# first\n\n \t \n  # indented\n \t one # line \t\n# last"),
                            J(["one # line"]));
}

SUITE("INTENT-2/5/empty-file-is-malformed", CASES(loaders))
{
    expect_every_role_reads(t, J("# nothing\n\n"), "null");
    Locale *bare = locale_of(t, J({"go.intent": "", "go.dialog": ""}));
    expect_value(t, "an intent of no bytes", loaded(t, bare, "go.intent"), "null");
    expect_value(t, "a dialog of no bytes", loaded(t, bare, "go.dialog"), "null");
    if (!loader_is_library(t))
        return;
    /* Nothing loaded could also be an empty list; the library can tell the caller. */
    let(t, "folder", locale_of(t, J({"empty.voc": "# nothing\n"}))->folder);
    run_python(t, host(t),
               PY(from ovos_spec_tools import LocaleResources; loader = LocaleResources($folder)));
    expect_match(t, "loading one raises",
                 try_python(t, host(t), PY(loader.load_vocabulary("empty", "en-US"))),
                 J({"data": {"raised": "@text"}}));
}
