#include "ovos/vitality.h"

#include "ovos/messages.h"
#include "ovos/services.h"

static const char *find_reaction(Case *t, const void *data)
{
    const Service *service = data;
    for (const char *const *topic = service->errands; *topic; topic++) {
        Scope *scope = emit(t, *topic, J({"utterances": ["$word"], "lang": "en-US"}), J({"source": "$peer"}));
        if (!await_frame(t, scope, text(t, "* from %s", service->name))->missing)
            return "a reaction";
    }
    return "missing";
}

void given_sign_of_life(Case *t, const char *service)
{
    const Service *own = service_named(service);
    if (own->errands[0])
        given_text(t, text(t, "%s reacts to %s", service, own->errands[0]),
                   once_about(t, text(t, "does %s react", service), find_reaction, own), "a reaction");
}
