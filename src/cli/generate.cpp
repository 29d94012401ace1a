#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"

namespace thalweg {

void run_generate(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const Manifest manifest = read_settings(arguments, log);
    const std::filesystem::path folder = arguments.out.empty() ? "world" : arguments.out;

    defer_interrupts();
    check_world_folder(folder);
    allow_interrupts();  // Nothing is on disk while the world is computed, so Ctrl-C can act at once.
    const World world = make_world(ctx, manifest, log);
    defer_interrupts();
    store_world(ctx, world, folder, log);

    console.say(world_summary(ctx, world, folder, log));
    console.result({}, world_result(ctx, world, folder, log));
}

}  // namespace thalweg
