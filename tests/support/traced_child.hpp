// Work in a child process, which a test follows call by call and may kill.
#pragma once

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace thalweg::test {

/// While it lives, scratch folders are made in memory, where thousands of flushes take no time.
class InMemory {
public:
    InMemory() {
        if (::access("/dev/shm", W_OK) == 0) ::setenv("TMPDIR", "/dev/shm", 1);
    }
    InMemory(const InMemory&) = delete;
    InMemory& operator=(const InMemory&) = delete;
    ~InMemory() { ::setenv("TMPDIR", usual_.c_str(), 1); }

private:
    std::filesystem::path usual_ = std::filesystem::temp_directory_path();
};

template <class Action>
pid_t start_child(const Action& action) {
    const pid_t child = ::fork();
    if (child != 0) return child;
    try {
        ::_exit(action() ? 0 : 1);
    } catch (...) {
        ::_exit(2);
    }
}

/// Shows `kills` each system call that `action` enters, and kills it there if that returns true. False if
/// it ran to its end, or could not be traced.
template <class Action, class Kills>
bool follow(const Action& action, const Kills& kills) {
    const pid_t child = start_child([&] {
        if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0 || ::raise(SIGSTOP) != 0) return false;
        action();
        return true;
    });
    for (int status = 0; ::waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
        ::ptrace(PTRACE_SETOPTIONS, child, nullptr, PTRACE_O_TRACESYSGOOD);
        __ptrace_syscall_info info{};
        ::ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof info, &info);
        if (info.op == PTRACE_SYSCALL_INFO_ENTRY && kills(child, info)) {
            ::kill(child, SIGKILL);
            return ::waitpid(child, &status, 0) == child;
        }
        ::ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    }
    return false;
}

/// Kills `action` before its change number `change`. A kill before a call that changes no file leaves the
/// same files as a kill before the next that does.
template <class Action>
bool act_and_die(int change, const Action& action) {
    constexpr std::array kHarmless{SYS_newfstatat, SYS_statx,          SYS_getdents64, SYS_close,
                                   SYS_fcntl,      SYS_read,           SYS_getcwd,     SYS_brk,
                                   SYS_fsync,      SYS_sync_file_range};
    return follow(action, [&](pid_t /*child*/, const __ptrace_syscall_info& info) {
        const bool changes = info.entry.nr == SYS_openat
                                 ? (info.entry.args[2] & O_CREAT) != 0
                                 : std::ranges::count(kHarmless, static_cast<int>(info.entry.nr)) == 0;
        return changes && change-- == 0;
    });
}

}  // namespace thalweg::test
