#include "pipeline/checkpoints.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "store/checked_file.hpp"
#include "store/unfinished_bake.hpp"

namespace thalweg {
namespace {

std::uint64_t stamp_of(const std::string& inputs, const Landmass& landmass) {
    return mix(fingerprint(inputs) ^ fingerprint(landmass.runs));
}

template <class Byte, class Solved>
std::vector<std::span<Byte>> parts_of(Solved& solved) {
    const auto bytes = [](auto& values) {
        return std::span(reinterpret_cast<Byte*>(values.data()), values.size() * sizeof(values[0]));
    };
    return {bytes(solved.height_m), bytes(solved.uplift_mm_yr), bytes(solved.erodibility),
            bytes(solved.sediment_m), bytes(solved.land)};
}

}  // namespace

std::filesystem::path Checkpoints::file(int number) const {
    return world_folder / kCheckpointsFolder /
           fmt::format("{}{:04}{}", kCheckpointPrefix, number, kCheckpointEnding);
}

void Checkpoints::save(int number, const Landmass& landmass, const SolvedLandmass& solved) const {
    const auto still_ours = [&] { return unfinished_bake(world_folder) == inputs; };
    try {
        if (still_ours()) {
            write_checked_file(file(number), stamp_of(inputs, landmass), parts_of<const std::byte>(solved));
        }
    } catch (const RunError&) {
        if (still_ours()) throw;
    }
}

std::optional<SolvedLandmass> Checkpoints::load(int number, const Landmass& landmass) const {
    if (!has(number, landmass)) return std::nullopt;
    SolvedLandmass solved(landmass.cells);
    if (!read_checked_file(file(number), stamp_of(inputs, landmass), parts_of<std::byte>(solved))) {
        return std::nullopt;
    }
    return solved;
}

bool Checkpoints::has(int number, const Landmass& landmass) const {
    return has_checked_file(file(number), stamp_of(inputs, landmass),
                            landmass.cells * SolvedLandmass::kBytesPerCell);
}

}  // namespace thalweg
