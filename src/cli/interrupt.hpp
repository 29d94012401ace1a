// While files are being written, Ctrl-C unwinds the run, which removes them, and then ends the process.
#pragma once

namespace thalweg {

/// Not a std::exception, so that no handler on the way takes it for a failure.
struct Interrupted {
    int signal;
};

/// From now on SIGXFSZ and SIGPIPE become errors of the write that caused them.
void report_write_errors();

/// The same, and SIGINT, SIGTERM and SIGHUP wait for `throw_if_interrupted`.
void defer_interrupts();

/// They end the process at once again. Throws for one that was waiting.
void allow_interrupts();

void throw_if_interrupted();

/// Dies of the signal, which tells a calling shell to stop its loop too.
[[noreturn]] void end_process(const Interrupted& interrupt);

}  // namespace thalweg
