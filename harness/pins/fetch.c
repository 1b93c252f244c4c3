#include "pins/fetch.h"

#include "base/process.h"
#include "pins/libgit.h"
#include "pins/network.h"
#include "pins/text.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define FETCH_SECONDS 1800
#define MOST_TRIES 3
/* Not an argument, which every user of the machine could read. */
#define LOGIN_VARIABLE "OVOS_CONFORM_LOGIN"

static char *login_for(const Requirement *source)
{
    if (source->login)
        return g_strdup(source->login);
    g_autofree char *forge = network_forge();
    const char *token = network_setting("GITHUB_TOKEN", NULL);
    bool on_forge = g_str_has_prefix(source->url, forge) && source->url[strlen(forge)] == '/';
    return token && on_forge ? g_strconcat("x-access-token:", token, NULL) : g_strdup("");
}

bool fetch_into(const char *mirror, const Requirement *source, const char *extra, GError **error)
{
    g_autofree char *login = login_for(source);
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), LOGIN_VARIABLE, login, TRUE);
    ProcessSpec spec = {.argv =
                            (const char *[]){PROCESS_SELF, "fetch-mirror", mirror, source->url, extra, NULL},
                        .env = (const char *const *)env};
    g_auto(ProcessOutput) output = {0};
    int tries = text_is_commit(extra) ? 1 : MOST_TRIES; /* a server may refuse that for good */
    for (int tried = 0; tried < tries && (!tried || output.code == EXIT_TROUBLE); tried++) {
        g_usleep((gulong)tried * G_USEC_PER_SEC / 2);
        process_output_clear(&output);
        if (!process_run(&spec, FETCH_SECONDS, &output, NULL))
            return fail_trouble(error, "cannot fetch %s: not finished after %d s", source->url,
                                FETCH_SECONDS);
    }
    if (output.code == 128 + SIGALRM)
        return fail_trouble(error, "cannot fetch %s: timed out; the server was silent for %u s", source->url,
                            network_patience_seconds());
    g_autofree char *cause = text_without_logins(g_strstrip(output.err));
    if (output.code == EXIT_BAD_INPUT)
        return fail_input(error, "cannot fetch %s: %s", source->url, cause);
    return output.code == 0 || fail_trouble(error, "cannot fetch %s: %s", source->url, cause);
}

static int on_text(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED int length, G_GNUC_UNUSED void *data)
{
    alarm(network_patience_seconds());
    return 0;
}

static int on_objects(G_GNUC_UNUSED const git_indexer_progress *progress, G_GNUC_UNUSED void *data)
{
    alarm(network_patience_seconds());
    return 0;
}

/* Answers once: libgit2 would offer a refused password again and again. */
static int on_challenge(git_credential **credential, G_GNUC_UNUSED const char *url, const char *user,
                        unsigned kinds, void *data)
{
    bool *answered = data;
    g_auto(GStrv) login = g_strsplit(network_setting(LOGIN_VARIABLE, ""), ":", 2);
    bool first = !*answered;
    *answered = true;
    if (first && kinds & GIT_CREDENTIAL_SSH_KEY)
        return git_credential_ssh_key_from_agent(credential, user ?: "git");
    if (!first || !login[0])
        return GIT_EAUTH;
    g_autofree char *name = g_uri_unescape_string(login[0], NULL);
    g_autofree char *password = g_uri_unescape_string(login[1], NULL);
    return git_credential_userpass_plaintext_new(credential, name ?: "", password ?: "");
}

static int fetch(const char *mirror, const char *url, const char *extra)
{
    g_autofree char *extra_refspec =
        extra ? g_strdup_printf("+%s:%s%s", extra, text_is_commit(extra) ? "refs/commits/" : "", extra)
              : NULL;
    char head[] = "+HEAD:" FETCH_DEFAULT_REF;
    char *refspecs[] = {"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", head, extra_refspec};
    bool answered = false;
    git_fetch_options options;
    git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
    options.prune = GIT_FETCH_PRUNE;
    options.update_fetchhead = 0;
    /* A login is for one host. */
    options.follow_redirects =
        network_setting(LOGIN_VARIABLE, NULL) ? GIT_REMOTE_REDIRECT_NONE : GIT_REMOTE_REDIRECT_INITIAL;
    options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
    options.proxy_opts.type = g_str_has_prefix(url, "https:") ? GIT_PROXY_AUTO : GIT_PROXY_NONE;
    options.callbacks.sideband_progress = on_text;
    options.callbacks.transfer_progress = on_objects;
    options.callbacks.credentials = on_challenge;
    options.callbacks.payload = &answered;

    g_autoptr(git_repository) repository = NULL;
    g_autoptr(git_remote) remote = NULL;
    int result = git_repository_open_bare(&repository, mirror);
    if (result == 0)
        result = git_remote_create_anonymous(&remote, repository, url);
    git_strarray wanted = {refspecs, extra ? 4 : 3};
    /* git_remote_fetch prunes last, when a stale `fix` has already kept `fix/a` from being written. */
    result = result ?: git_remote_download(remote, &wanted, &options);
    result = result ?: git_remote_prune(remote, &options.callbacks);
    return result ?: git_remote_update_tips(remote, &options.callbacks, 0, options.download_tags, NULL);
}

static ExitCode fetch_and_report(char **argv)
{
    if (!argv[1] || !argv[2])
        return EXIT_BAD_INPUT;
    git_libgit2_init();
    const char *authorities = network_setting("SSL_CERT_FILE", NULL);
    if (authorities)
        git_libgit2_opts(GIT_OPT_SET_SSL_CERT_LOCATIONS, authorities, NULL);
    /* git and curl take a proxy with no scheme, and libgit2 does not. */
    for (const char *const *name = (const char *const[]){"https_proxy", "HTTPS_PROXY", NULL}; *name; name++) {
        const char *proxy = network_setting(*name, NULL);
        g_autofree char *url = proxy && !strstr(proxy, "://") ? g_strconcat("http://", proxy, NULL) : NULL;
        if (url)
            g_setenv(*name, url, true);
    }
    signal(SIGALRM, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    alarm(network_patience_seconds());
    int result = fetch(argv[1], argv[2], argv[3]);
    alarm(0);
    if (result == 0)
        return EXIT_CLEAN;
    /* GitHub asks for a login for a repository that does not exist. */
    if (result == GIT_EAUTH || strstr(libgit_message(), "code: 404")) {
        fprintf(stderr, "no such repository (%s)\n",
                result == GIT_EAUTH ? "or it needs a valid login" : "HTTP 404");
        return EXIT_BAD_INPUT;
    }
    fprintf(stderr, "%s\n", libgit_message());
    return EXIT_TROUBLE;
}

ExitCode fetch_main(char **argv)
{
    /* libgit2 1.5 leaks when it searches its configuration; leaving so spares a sanitised build that report.
     */
    _exit((int)fetch_and_report(argv));
}
