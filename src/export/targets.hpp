// One function for each program that Thalweg exports to. See docs/export.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "export/source.hpp"
#include "pipeline/json.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

struct ExportOptions {
    /// Samples along the longer side. Without it the target takes the accepted size that best keeps the
    /// detail.
    std::optional<int> size;
    /// Of a mesh, vertically.
    double max_error_m = 1.0;
};

struct ExportResult {
    /// For the user, as sentences: that the ground was resampled, and to what.
    std::vector<std::string> notes;
    /// The target's own figures, for `--json` and export.json.
    Json figures = Json::object();
};

/// Writes every file of a target, IMPORT.md included, and does not commit. What the target cannot take is an
/// InputError, thrown before any ground is made.
using ExportTarget = ExportResult (*)(const Context& ctx, const ExportSource& source,
                                      const ExportOptions& options, const StagedFolder& folder);

ExportResult export_unreal(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                           const StagedFolder& folder);
ExportResult export_unity(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                          const StagedFolder& folder);
ExportResult export_godot(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                          const StagedFolder& folder);
ExportResult export_gltf(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                         const StagedFolder& folder);
ExportResult export_geotiff(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                            const StagedFolder& folder);

}  // namespace thalweg
