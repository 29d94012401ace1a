#include "pipeline/memory.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// The number that a file starts with. A cgroup without a limit has "max" there.
std::optional<double> read_number(const fs::path& file) {
    double number = 0.0;
    if (std::ifstream(file) >> number) return number;
    return std::nullopt;
}

}  // namespace

std::optional<double> cgroup_memory_bytes(const fs::path& root) {
    std::optional<double> least;
    std::ifstream memberships(root / "proc/self/cgroup");
    // Each line is "ID:CONTROLLERS:/PATH", and version 2 lists no controllers.
    for (std::string id, controllers, path; std::getline(memberships, id, ':') &&
                                            std::getline(memberships, controllers, ':') &&
                                            std::getline(memberships, path);) {
        const bool unified = controllers.empty();
        if (!unified && controllers.find("memory") == std::string::npos) continue;
        const fs::path mount = root / "sys/fs/cgroup" / controllers;
        for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
            const auto limit =
                read_number(mount / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
            if (limit) least = std::min(*limit, least.value_or(*limit));
            if (group.empty()) break;
        }
    }
    return least;
}

MemoryLimit memory_limit() {
    const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
    MemoryLimit least{static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page, "this machine"};
    const auto consider = [&](double bytes, const char* set_by) {
        if (bytes < least.bytes) least = {std::max(bytes, 0.0), set_by};
    };
    if (const auto bytes = cgroup_memory_bytes("/")) consider(*bytes, "the cgroup");

    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        // Shared libraries take address space that they never touch.
        const double mapped = read_number("/proc/self/statm").value_or(0.0) * page;
        consider(static_cast<double>(limit.rlim_cur) - mapped, "what is left of ulimit -v");
    }
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        consider(static_cast<double>(limit.rlim_cur), "ulimit -d");
    }
    return least;
}

void spare_address_space() {
#ifdef __GLIBC__
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    constexpr rlim_t kBytesPerHeap = 1'000'000'000;
    mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(limit.rlim_cur / kBytesPerHeap, 1, 1024)));
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_setstacksize(&usual, std::size_t{2} << 20);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
#endif
}

double peak_memory_bytes() {
    // On Linux, getrusage would also count the program that started this one.
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        double kilobytes = 0;
        if (word == "VmHWM:" && status >> kilobytes) return kilobytes * 1024;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return static_cast<double>(usage.ru_maxrss);
#else
    return static_cast<double>(usage.ru_maxrss) * 1024;
#endif
}

}  // namespace thalweg
