#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/error.hpp"

namespace thalweg {
namespace {

constexpr int kRed = 31;
constexpr int kYellow = 33;
constexpr int kCyan = 36;
constexpr int kBarColumns = 25;
/// The stage's name, the bar and the percentage.
constexpr int kLineColumns = 11 + kBarColumns + 5;

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

bool put(std::FILE* stream, std::string_view text) {
    return text.empty() ||
           (std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0);
}

}  // namespace

Console::Console(bool json, bool quiet)
    : json_(json),
      quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb"),
      colour_(terminal_ && environment("NO_COLOR").empty()) {}

void Console::result(std::string_view text, const Json& object) {
    print({});
    if (!put(stdout, json_ ? to_document(object) : text)) {
        throw RunError(fmt::format("standard output cannot be written: {}.", std::strerror(errno)));
    }
}

void Console::error(std::string_view message, int exit_code) {
    print(fmt::format("{} {}\n", coloured("error:", kRed), message));
    if (json_)
        put(stdout, to_document(Json::object({{"ok", false}, {"error", message}, {"exit_code", exit_code}})));
}

void Console::say(std::string_view text) {
    if (!quiet_) print(text);
}

void Console::note(std::string_view sentence) {
    say(fmt::format("{} {}\n", coloured("note:", kYellow), sentence));
}

void Console::stage(std::string name) {
    print({});
    stage_ = std::move(name);
    progress(0.0);
}

void Console::progress(double fraction) {
    if (quiet_ || !terminal_) return;
    const std::lock_guard lock(mutex_);
    const int percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
    if (percent == percent_) return;
    percent_ = percent;
    std::string done;
    std::string left;
    for (int i = 0; i < kBarColumns; ++i) {
        if (i < percent * kBarColumns / 100) {
            done += "█";
        } else {
            left += "·";
        }
    }
    put(stderr, fmt::format("\r{:<11}{}{} {:>3}%", stage_, coloured(done, kCyan), left, percent));
}

void Console::print(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (percent_ >= 0) put(stderr, fmt::format("\r{:{}}\r", "", kLineColumns + 2));  // And an echoed ^C.
    percent_ = -1;
    put(stderr, text);
}

std::string Console::coloured(std::string_view text, int colour) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
}

}  // namespace thalweg
