#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/plan_report.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"

namespace thalweg {

void run_plan(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const Manifest manifest = read_bake_settings(arguments, log);
    const std::filesystem::path folder = arguments.out.empty() ? "plan" : arguments.out;
    defer_interrupts();
    const Plan plan = make_plan(ctx, manifest, folder, log);

    Json json = Json::object({{"ok", true}, {"out", folder.string()}});
    for (const Json& member : plan_json(manifest, plan, ctx.threads()).items) json.set(member.key, member);
    json.set("notes", log.notes());
    json.set("run", run_record(ctx, log));
    console.result(plan_text(manifest, plan, ctx.threads()), json);
    console.say(fmt::format("Drew the input maps in {} in {}\n", folder.string(), run_text(ctx, log)));
}

}  // namespace thalweg
