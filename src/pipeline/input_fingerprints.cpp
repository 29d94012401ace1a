#include "pipeline/input_fingerprints.hpp"

#include <fmt/core.h>

#include <fstream>

#include "core/hash.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/painted_source.hpp"
#include "pipeline/version.hpp"

namespace thalweg {
namespace {

std::string file_fingerprint(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 20, '\0');
    std::uint64_t state = 0;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        state = mix(state ^ fingerprint(std::string_view(block.data(), file.gcount())));
    }
    return std::to_string(state);
}

/// Every setting, with each path replaced by what the file holds.
Json settings_with_contents(Manifest manifest) {
    manifest.source.path = manifest.source.kind == "file" ? file_fingerprint(manifest.source.path) : "";
    for (const PlanetFile& file : planet_files(manifest.planet)) {
        if (!manifest.painted() || file.path.empty()) continue;
        const bool picture = file.key == "template" || file.key == "overlay";
        file.path = picture ? file_fingerprint(file.path) : to_line(read_lenient_json(file.path));
    }
    return resolved_settings(manifest);
}

}  // namespace

std::string solver_fingerprint(const Manifest& manifest, const Frame& frame) {
    Manifest solver = default_manifest(manifest.source.kind);
    solver.seed = manifest.seed;
    solver.planet = manifest.planet;
    solver.planet.palette.clear();
    if (!marks_move_shores(manifest.marks)) solver.planet.overlay = solver.planet.overlay_legend = "";
    solver.fluvial = manifest.fluvial;
    solver.tectonics.lithology = manifest.tectonics.lithology;
    solver.alluvium = manifest.alluvium;
    solver.has_climate = manifest.has_climate;
    solver.climate = manifest.climate;
    const std::string text = fmt::format("{} {} {} {} {}", kSameGroundSince, frame.width, frame.height,
                                         frame.cell_m, to_line(settings_with_contents(solver)));
    return fmt::format("{:016x}", fingerprint(text));
}

bool same_inputs(const Manifest& a, const Manifest& b) {
    return to_line(settings_with_contents(a)) == to_line(settings_with_contents(b));
}

}  // namespace thalweg
