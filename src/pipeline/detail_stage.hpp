#pragma once

#include <functional>

#include "pipeline/map_stream.hpp"
#include "pipeline/world.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

/// What detail reads. It borrows `geology` and `waters`.
DetailSource detail_source(const Manifest& manifest, const Geology& geology, const Waters& waters,
                           const std::optional<SpawnPad>& spawn_pad);

/// Whether `detail_source` takes the field of this name.
bool detail_reads_field(const std::string& name);

DetailMode detail_mode(const Manifest& manifest);

/// Reads the manifest's overlay for `MapSettings::marks`. It is empty if there is none.
decltype(MapSettings::marks) read_marks(const Context& ctx, const Manifest& manifest, const Frame& geology,
                                        const Frame& frame);

/// Writes height.png, the four maps, layers/, any overlay.png, and the runtime's heights under `identity`. It
/// runs `alongside` meanwhile.
HeightTally run_detail_stage(const Context& ctx, const World& world, std::uint64_t identity,
                             const StagedFolder& folder, const std::function<void()>& alongside,
                             StageRecord& record);

}  // namespace thalweg
