#include "studio/studio.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr int kUsualPort = 7420;
constexpr int kLastPort = 65535;

std::unique_ptr<studio::Server> listen(const std::string& typed, const studio::Handler& handler,
                                       Console& console) {
    if (!typed.empty()) {
        const int port = parse_count(typed);
        if (port >= 0 && port <= kLastPort) return std::make_unique<studio::Server>(port, handler);
        throw InputError(
            fmt::format("--port must be a whole number from 0 to {}, not {}.", kLastPort, abridge(typed)));
    }
    try {
        return std::make_unique<studio::Server>(kUsualPort, handler);
    } catch (const InputError&) {
        console.note(fmt::format("Port {} is in use, perhaps by another studio, so this one takes another.",
                                 kUsualPort));
        return std::make_unique<studio::Server>(0, handler);
    }
}

/// Returns the opener's process, or 0 where there is no desktop.
pid_t open_browser(std::string address) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
    if (!std::getenv("DISPLAY") && !std::getenv("WAYLAND_DISPLAY") && !std::getenv("BROWSER")) return 0;
    std::string opener = "xdg-open";
    const std::array<char*, 3> words{opener.data(), address.data(), nullptr};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    for (const int stream : {0, 1, 2})
        posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
    // In a group of its own, so that Ctrl-C leaves the browser open.
    posix_spawnattr_t apart;
    posix_spawnattr_init(&apart);
    posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETPGROUP);
    pid_t process = 0;
    const int failure = posix_spawnp(&process, words[0], &quiet, &apart, words.data(), environ);
    posix_spawnattr_destroy(&apart);
    posix_spawn_file_actions_destroy(&quiet);
    return failure == 0 ? process : 0;
}

}  // namespace

void run_studio(const Arguments& arguments, Console& console) {
    if (!studio::has_pages()) {
        throw RunError(
            "this build has no studio, since Node 18 or later and npm were not at hand. Install them (on "
            "Debian: "
            "apt-get install nodejs npm), then build again: cmake --preset release && scripts/run");
    }
    Context ctx = make_context(arguments, console);
    ctx.on_progress = nullptr;
    studio::Studio studio(arguments.input, std::filesystem::current_path(), ctx);
    defer_interrupts();
    const auto server = listen(
        arguments.port, [&](const studio::Request& request) { return studio.answer(request); }, console);

    const std::string address = server->address(studio.first_page());
    console.result(address + '\n',
                   Json::object({{"ok", true}, {"address", address}, {"port", server->port()}}));
    const pid_t opener = arguments.no_open ? 0 : open_browser(address);
    console.say(opener != 0 ? "The studio is opening in your browser. Ctrl-C stops it.\n"
                            : "Open that address in a browser. Ctrl-C stops the studio.\n");
    try {
        for (;;) {
            throw_if_interrupted();
            if (opener != 0) waitpid(opener, nullptr, WNOHANG);
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    } catch (const Interrupted&) {
        console.say("Stopped. Unsaved work is kept for the next run.\n");
    }
}

}  // namespace thalweg
