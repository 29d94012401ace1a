// Ctrl-C unwinds the run, so that its half-written files are removed, and only then ends the process.
#pragma once

namespace thalweg {

/// Not a std::exception, so that no handler on the way takes it for a failure.
struct Interrupted {
    int signal;
};

/// From now on SIGINT, SIGTERM and SIGHUP wait for `throw_if_interrupted`.
void defer_interrupts();

void throw_if_interrupted();

/// Dies of the signal, which tells a calling shell to stop its loop too.
[[noreturn]] void end_process(const Interrupted& interrupt);

}  // namespace thalweg
