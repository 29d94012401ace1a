// Which of the sizes that Unreal accepts to give a world.
#pragma once

#include <optional>

#include "Logic/layout.hpp"
#include "export/source.hpp"

namespace thalweg {

struct UnrealSize {
    unreal::Layout layout;
    /// Unreal keeps a landscape's X and Y scales equal. So one side fits exactly, and the other is filled out
    /// to whole components.
    double cell_m = 0.0;

    ExportGrid grid() const { return {layout.width(), layout.height(), cell_m, cell_m}; }
};

/// With `size` samples along the longer side, or else at least as fine as `frame`. The importer takes it
/// without padding. Throws InputError, naming sizes that would do, if there is none.
UnrealSize choose_unreal_size(const Frame& frame, std::optional<int> size);

}  // namespace thalweg
