// From a stored world to a folder for one program. See docs/export.md.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "detail/window.hpp"
#include "export/targets.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

struct ExportRequest {
    std::filesystem::path world;
    std::string target;
    /// Empty for WORLD/export/TARGET.
    std::filesystem::path out;
    /// In final samples. Without it, the whole world.
    std::optional<SampleWindow> window;
    std::optional<int> size;
    std::optional<double> max_error_m;
    /// Without it, the engines get trees unless the window is very large.
    std::optional<ScatterLevel> scatter;
};

struct FinishedExport {
    std::filesystem::path folder;
    /// The content of export.json.
    Json index;
};

/// "unreal, unity, ..."
std::string export_target_names();

FinishedExport export_world(const Context& ctx, const ExportRequest& request, RunLog& log);

}  // namespace thalweg
