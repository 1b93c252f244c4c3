#include "GUI-1/producer.h"

#include <string.h>

#define API_CLIENT                                         \
    CASE("api-client", .packages = "ovos-gui-api-client"), \
        PY(load("ovos_gui_api_client:GUIInterface")($skill, kept[$skill].bus))

const GuiProducer gui_producers[] = {{CASE("skill"), PY(kept[$skill].gui)}, {API_CLIENT}};
const GuiProducer gui_api_client[] = {{API_CLIENT}};

Call *open_producer(Case *t)
{
    const GuiProducer *producer = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    run_python(t, host(t), PY(kept[$skill].add_event("$skill.draw", handler("$skill.draw"))));
    emit(t, "$skill.draw", NULL, NULL);
    Call *handler = given_call(t, "$skill.draw");
    run_python(t, handler, fill(t, PY(gui = $1), as_python(producer->interface)));
    return handler;
}

const char *method_of(Case *t, const char *call)
{
    call += strlen("gui.");
    return text(t, "%.*s", (int)strcspn(call, "("), call);
}

GuiOutput produce_page(Case *t, Call *handler, const char *call)
{
    Scope *scope = watch(t);
    run_python(t, handler, call);
    const Frame *page = given(t, text(t, "%s shows a page", method_of(t, call)), scope, "gui.page.show");
    close_scope(t, scope);
    json_t *values = copy(t, NULL);
    EACH_FRAME (frame, all_frames(t, scope, "gui.value.set"))
        json_object_update(values, copy(t, frame->data));
    json_object_del(values, "__from");
    return (GuiOutput){scope, page, values};
}

Scope *try_producer(Case *t, Call *handler, const char *call)
{
    Scope *scope = watch(t);
    given_match(t, text(t, "%s returns or raises", method_of(t, call)), try_python(t, handler, call), J({}));
    close_scope(t, scope);
    return scope;
}
