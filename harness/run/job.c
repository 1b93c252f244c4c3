#include "run/job.h"

/* AT is nothing to write a field, and & to read it. */
#define FIELDS(AT)                                                                                          \
    "name", AT job->name, "out", AT job->out, "scratch", AT job->scratch, "python", AT job->python, "uv",   \
        AT job->uv, "cases", AT job->cases, "skills_python", AT job->skills_python, "fault", AT job->fault, \
        "subject", AT job->subject, "config", AT job->config, "commands", AT job->commands, "races",        \
        AT job->races, "debug", AT job->debug, "services", AT job->services, "readable", AT job->readable,  \
        "command_readable", AT job->command_readable, "holder", AT job->holder, "bridge", AT job->bridge,   \
        "preloaded", AT job->preloaded, "alone", AT job->alone, "audit", AT job->audit, "time_scale",       \
        AT job->time_scale

json_t *job_to_json(const Job *job)
{
    return json_pack("{ss ss ss ss ss sO ss* ss* sO* sO* sO* sO* sO* si sO sO si sb sb sb sb sf so}",
                     FIELDS(), "means", means_to_json(job->means));
}

bool job_from_json(json_t *json, Job *job, GError **error)
{
    *job = (Job){0};
    return (json_unpack(json, "{ss ss ss ss ss so s?s s?s s?o s?o s?o s?o s?o si so so si sb sb sb sb sF}",
                        FIELDS(&)) == 0 &&
            means_from_json(json_at(json, "means"), &job->means)) ||
           fail_input(error, "that is no job of a worker's");
}
