#include "runtime/json_facts.hpp"

#include <nlohmann/json.hpp>

#include "runtime/input_file.hpp"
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

}  // namespace

void check_meta(const std::filesystem::path& world) {
    if (positive_member(world / "meta.json", "format_version") > kWorldFormat)
        throw WorldError(WorldFault::newer, world / "meta.json");
}

int stored_tile_cells(const std::filesystem::path& tiles) {
    const std::filesystem::path index = tiles / "tiles.json";
    return is_file(index) ? positive_member(index, "tile_cells") : 0;
}

}  // namespace thalweg
