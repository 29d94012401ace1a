#include "runtime/json_facts.hpp"

#include <nlohmann/json.hpp>

#include "runtime/input_file.hpp"
#include "runtime/painted_paths.hpp"
#include "runtime/world_error.hpp"

namespace thalweg {
namespace {

/// The `kFormatVersion` of store/world_files.hpp, which the runtime does not link.
constexpr int kWorldFormat = 1;

int positive_member(const std::filesystem::path& path, const char* key) {
    const InputFile file(path);
    const auto root = nlohmann::json::parse(file.read(0, file.size()), nullptr, false);
    const auto member = root.find(key);
    file.check(member != root.end() && member->is_number_unsigned() && member->get<std::uint64_t>() > 0);
    return static_cast<int>(std::min<std::uint64_t>(member->get<std::uint64_t>(), 1U << 30U));
}

/// A stroke is whole pixels wide, and a pixel is tens of metres. So it says where a road runs, and its mark
/// says what it is like. Nothing for a mark that is no road.
std::optional<scatter::Path> road_of(const nlohmann::json& mark, double stroke_m) {
    constexpr std::array<std::string_view, 4> kSurfaces{"earth", "gravel", "stone", "snow"};
    constexpr double kRoadM = 5;
    constexpr double kNarrowestRuttedM = 2;
    const auto kind = std::ranges::find(kSurfaces, mark.value("surface", "earth")) - kSurfaces.begin();
    if (kind == std::ssize(kSurfaces)) return std::nullopt;
    scatter::Path path{.half_width_m = 0.5 * mark.value("road_width_m", std::clamp(stroke_m, 0.7, kRoadM)),
                       .kind = static_cast<scatter::PathKind>(kind)};
    if (path.kind == scatter::PathKind::stone || 2 * path.half_width_m < kNarrowestRuttedM)
        path.rut_depth_m = 0;
    return path;
}

}  // namespace

std::vector<scatter::Path> painted_paths(const std::filesystem::path& world) {
    std::vector<scatter::Path> paths;
    if (!is_file(world / "overlay.json")) return paths;
    const InputFile file(world / "overlay.json");
    try {
        const auto root = nlohmann::json::parse(file.read(0, file.size()));
        for (const auto& feature : root.at("features")) {
            if (!feature.contains("lines")) continue;
            const auto& mark = root.at("marks").at(feature.at("index").get<std::size_t>() - 1);
            for (const auto& line : feature.at("lines")) {
                std::optional<scatter::Path> path = road_of(mark, line.at("width_m").get<double>());
                if (!path || line.at("points_m").size() < 2) continue;
                for (const auto& point : line.at("points_m"))
                    path->points_m.push_back({point.at(0).get<double>(), point.at(1).get<double>()});
                path->points_m = scatter::rounded_line(std::move(path->points_m), 3);
                file.check(path->fault() == nullptr);
                paths.push_back(std::move(*path));
            }
        }
    } catch (const nlohmann::json::exception&) {
        file.check(false);
    }
    return paths;
}

void check_meta(const std::filesystem::path& world) {
    if (positive_member(world / "meta.json", "format_version") > kWorldFormat)
        throw WorldError(WorldFault::newer, world / "meta.json");
}

int stored_tile_cells(const std::filesystem::path& tiles) {
    const std::filesystem::path index = tiles / "tiles.json";
    return is_file(index) ? positive_member(index, "tile_cells") : 0;
}

}  // namespace thalweg
