#include "pins/untracked.h"

#include "base/files.h"

#include <string.h>

#define READ_BYTES 65536

#define CODE \
    "\\.(py|pyi|pyx|pxd|c|cc|cpp|h|hpp|rs|qml|js|voc|intent|dialog|entity|rx|list|value|word|template|blacklist)$"
#define BUILD_FILE                                                                                                  \
    "^(pyproject\\.toml|setup\\.cfg|MANIFEST\\.in|Cargo\\.(toml|lock)|skill\\.json|settingsmeta\\.\\w+|[^/]+\\.py|" \
    "(requirements|README|LICEN[CS]E|COPYING|NOTICE|CHANGELOG|VERSION)[^/]*)$"
#define RESOURCE "^(src|locale|vocab|dialog|regex|res|ui|gui|requirements)/"
#define SECRET_NAME                                                                                    \
    "(?i)(^|/)\\.|(secret|credential|passw|token|api.?key|identity|id_(rsa|dsa|ecdsa|ed25519))[^/]*$|" \
    "\\.(env|pem|key|p12|pfx|jks|kdbx|log|bak|orig|swp|sqlite3?|db)$|~$|(^|/)(settings\\.json|mycroft\\.conf)$"
#define SECRET_TEXT \
    "(?i)PRIVATE KEY-----|(key|token|secret|passw(or)?d)\\w*[\"']?\\s*[:=]\\s*[\"']?[\\w/+-]{8,}"

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static char *head_of(const char *checkout, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(checkout, folder, name, NULL);
    return file_head(path, READ_BYTES);
}

/* Whether a folder above the file, and below the checkout's top, holds one of this name. */
static bool lies_beside(const char *checkout, const char *path, const char *name)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path)),
                        *found = head_of(checkout, folder, name);
        if (found)
            return true;
    }
    return false;
}

static bool build_names(const char *checkout, const char *path)
{
    g_autofree char *top = g_regex_escape_string(path, (int)strcspn(path, "/"));
    g_autofree char *word = g_strdup_printf(
        "(?m)([\"'/]|^\\w[\\w-]*(include|graft)\\w* |^graft |^include |[=:] *)%s([\"'/*. ]|$)", top);
    for (const char *const *name =
             (const char *const[]){"pyproject.toml", "setup.py", "setup.cfg", "MANIFEST.in", NULL};
         *name; name++) {
        g_autofree char *text = head_of(checkout, ".", *name);
        if (matches(word, text))
            return true;
    }
    return false;
}

bool untracked_is_source(const char *checkout, const char *path)
{
    bool code = matches(CODE, path) && !matches("(^|/)\\.", path);
    bool packaged = lies_beside(checkout, path, "__init__.py") || matches(RESOURCE, path);
    if (code && packaged)
        return true;
    g_autofree char *text = head_of(checkout, ".", path);
    bool describes_build =
        matches("^(pyproject\\.toml|setup\\.(py|cfg)|__init__\\.py|README[^/]*|settingsmeta\\.\\w+)$", path);
    if (matches(SECRET_NAME, path) || (!describes_build && matches(SECRET_TEXT, text)))
        return false;
    return packaged || matches(BUILD_FILE, path) || build_names(checkout, path);
}

bool untracked_is_output(const char *checkout, const char *path)
{
    return lies_beside(checkout, path, OUTPUT_MARK);
}
