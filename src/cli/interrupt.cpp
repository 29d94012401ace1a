#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace thalweg {
namespace {

std::atomic<int> received{0};

void remember(int signal) {
    received = signal;
}

void set_handler(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
    }
}

}  // namespace

void report_write_errors() {
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
}

void defer_interrupts() {
    set_handler(remember);
    report_write_errors();
}

void allow_interrupts() {
    set_handler(SIG_DFL);
    throw_if_interrupted();
}

void throw_if_interrupted() {
    if (const int signal = received) throw Interrupted{signal};
}

void end_process(const Interrupted& interrupt) {
    std::signal(interrupt.signal, SIG_DFL);
    std::raise(interrupt.signal);
    std::_Exit(128 + interrupt.signal);
}

}  // namespace thalweg
