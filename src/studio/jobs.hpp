// Long runs, one at a time, on a thread of their own.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <thread>

#include "core/context.hpp"
#include "pipeline/json.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"
#include "studio/scene.hpp"

namespace thalweg::studio {

struct JobResult {
    std::filesystem::path out;
    /// Label and value.
    std::vector<std::pair<std::string, std::string>> facts;
};

using Task = std::function<JobResult(const Context&, RunLog&)>;

// `folder` is the project's, and `world` a bake in it.
Task plan_task(Manifest manifest, std::filesystem::path folder);
Task bake_task(Manifest manifest, std::filesystem::path folder);
Task tiles_task(std::filesystem::path world);
/// Without a `part`, the whole world.
Task export_task(std::filesystem::path world, std::string target, std::optional<Area> part);

/// The finished bakes in a project's folder, latest first. An empty path has none.
std::vector<std::filesystem::path> bakes_in(const std::filesystem::path& folder);
/// An empty name stands for the latest. Throws InputError.
std::filesystem::path find_bake(const std::filesystem::path& folder, const std::string& name);
/// A list of api.ts's `Bake`.
Json bakes_json(const std::filesystem::path& folder);

/// Any thread may call it.
class Jobs {
public:
    /// `changed` hears of progress, on any thread.
    Jobs(Context context, std::function<void()> changed)
        : ctx_(std::move(context)), changed_(std::move(changed)) {}
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;
    ~Jobs();

    /// Throws InputError if one is running.
    void require_idle() const;
    /// What it writes is reported relative to `folder`.
    void start(const std::string& kind, const std::filesystem::path& folder, Task task);
    /// The same on the caller's thread. It passes on a failure, and a cancelled one is an InputError.
    void run_here(const std::string& kind, const std::filesystem::path& folder, const Task& task);
    void cancel() { cancelled_ = true; }

    /// api.ts's `Job`: the one that runs, or else the last; null before the first.
    Json status() const;

private:
    void begin(const std::string& kind);
    void run(const std::filesystem::path& folder, const Task& task);
    void set(const char* key, Json value);

    Context ctx_;
    std::function<void()> changed_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> running_ = false;
    mutable std::mutex mutex_;
    int count_ = 0;
    std::chrono::steady_clock::time_point started_;
    Json job_;
    std::mutex starting_;
    std::thread thread_;
};

}  // namespace thalweg::studio
