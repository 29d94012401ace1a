#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

struct StageRecord {
    std::string name;
    double seconds = 0.0;
    /// Of the solver; see `Landscape::cell_steps`.
    std::uint64_t cell_steps = 0;
    /// Parts that run side by side, each with the seconds that all threads together spent on it.
    std::vector<std::pair<std::string, double>> parts;
};

/// What happened in one run. Nothing in it reaches any file but run.json.
class RunLog {
public:
    /// Hears of each stage as it starts. It may throw, to cancel.
    std::function<void(const std::string& name)> on_stage;
    std::function<void(const std::string& sentence)> on_note;

    /// Ends the stage under way, and starts the clock of the next. The record lasts until the next call.
    StageRecord& begin(const std::string& name);
    void end();
    void note(const std::vector<std::string>& sentences);

    const std::vector<StageRecord>& stages() const { return stages_; }
    const std::vector<std::string>& notes() const { return notes_; }
    /// Since the log was made.
    double seconds() const;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    /// Negative between stages.
    double stage_start_s_ = -1.0;
    std::vector<StageRecord> stages_;
    std::vector<std::string> notes_;
};

/// The content of run.json.
Json run_record(const Context& ctx, const RunLog& log);

}  // namespace thalweg
