#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace thalweg {

struct MemoryLimit {
    double bytes = 0.0;
    /// Completes "... allows 2 GB": "this machine", "the cgroup".
    std::string set_by;
};

/// The tightest of the machine's memory, the process's cgroup and its resource limits.
MemoryLimit memory_limit();

/// The tightest memory limit on the process's cgroup and those above it, of either version. `root` stands
/// for "/".
std::optional<double> cgroup_memory_bytes(const std::filesystem::path& root);

/// For the start of a program. Under `ulimit -v`, each thread's stack and each of malloc's heaps counts in
/// full, at 72 MB a thread, however little of it is used. This makes them fewer and smaller.
void spare_address_space();

/// The most that the process has held at once.
double peak_memory_bytes();

}  // namespace thalweg
