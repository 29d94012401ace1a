#include "pipeline/run_log.hpp"

#include <cmath>

#include "pipeline/memory.hpp"
#include "pipeline/version.hpp"

namespace thalweg {
namespace {

double to_microsecond(double seconds) {
    return std::round(seconds * 1e6) / 1e6;
}

}  // namespace

StageRecord& RunLog::begin(const std::string& name) {
    end();
    if (on_stage) on_stage(name);
    stage_start_s_ = seconds();
    return stages_.emplace_back(StageRecord{name});
}

void RunLog::end() {
    if (stage_start_s_ >= 0) stages_.back().seconds = seconds() - stage_start_s_;
    stage_start_s_ = -1.0;
}

void RunLog::note(const std::vector<std::string>& sentences) {
    for (const std::string& sentence : sentences) {
        notes_.push_back(sentence);
        if (on_note) on_note(sentence);
    }
}

double RunLog::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Json run_record(const Context& ctx, const RunLog& log) {
    Json stages = Json::object();
    for (const StageRecord& stage : log.stages()) {
        Json& entry = stages.set(stage.name, Json::object({{"seconds", to_microsecond(stage.seconds)}}));
        if (stage.name == "fluvial") entry.set("cell_steps", stage.cell_steps);
        for (const auto& [name, seconds] : stage.parts)
            entry.set_path("thread_seconds." + name, to_microsecond(seconds));
    }
    return Json::object({{"version", version()},
                         {"threads", ctx.threads()},
                         {"simd", simd_name(ctx.simd)},
                         {"seconds", to_microsecond(log.seconds())},
                         {"peak_memory_mb", std::round(peak_memory_bytes() / 1e5) / 10},
                         {"stages", stages},
                         {"notes", log.notes()}});
}

}  // namespace thalweg
