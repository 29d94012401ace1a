#include <algorithm>
#include <new>
#include <optional>
#include <string_view>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "core/error.hpp"
#include "pipeline/memory.hpp"

namespace {

constexpr int kRunFailed = 1;
constexpr int kBadInput = 2;

}  // namespace

int main(int argc, char** argv) {
    thalweg::spare_address_space();
    // Looked for before parsing, so that a mistake in the other arguments is reported as JSON too.
    const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    std::optional<thalweg::Console> console(std::in_place, json, false);
    const auto fail = [&](std::string_view message, int exit_code) {
        console->error(message, exit_code);
        return exit_code;
    };
    try {
        const thalweg::Arguments arguments = thalweg::parse_arguments(argc, argv);
        console.emplace(json, arguments.quiet);
        arguments.command(arguments, *console);
        return 0;
    } catch (const thalweg::InputError& error) {
        return fail(error.what(), kBadInput);
    } catch (const std::bad_alloc&) {
        return fail("out of memory. Close other programs, or choose a smaller --size.", kRunFailed);
    } catch (const std::exception& error) {
        return fail(error.what(), kRunFailed);
    } catch (const thalweg::Interrupted& interrupt) {
        fail("interrupted. Nothing unfinished was kept.", 128 + interrupt.signal);
        thalweg::end_process(interrupt);
    }
}
