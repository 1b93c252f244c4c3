#include "subjects/loading.h"

static void load_subject(Case *t)
{
    allow_seconds(t, 30);
    run_python(
        t, host(t),
        PY(from importlib.metadata import entry_points; found = list(entry_points(group=$subject_group, name=$subject))));
    run_python(t, host(t), PY(subject_class = found[0].load()));
    run_python(t, host(t), PY(subject = subject_class(skill_id=$subject, bus=bus)));
    allow_seconds(t, 0);
    let_stack_react(t);
}

static void unload_subject(Case *t)
{
    run_python(t, host(t), PY(subject.shutdown()));
    run_python(t, host(t), PY(subject.default_shutdown()));
    let_stack_react(t);
}

Scope *load_and_unload_subject(Case *t, Scope **unloading)
{
    Scope *all = watch(t);
    load_subject(t);
    if (unloading)
        *unloading = watch(t);
    unload_subject(t);
    return all;
}

const char *subject_folder(Case *t)
{
    load_subject(t);
    const json_t *folder = run_python(t, host(t), PY(str(subject.res_dir)));
    unload_subject(t);
    return json_string_value(folder);
}
