// Rivers, lakes, build zones and the spawn pad, as actors.
#pragma once

#include "Logic/editor.hpp"

namespace thalweg::unreal {

/// `heights` are the file's own samples, and `encoding` is how the landscape's samples stand for heights.
std::vector<Marker> make_markers(const ImportFile& file, const std::vector<std::uint16_t>& heights,
                                 const Placement& encoding);

/// One for each kind that `bytes`, the content of `file.scatter.file`, has. None if it is damaged.
std::optional<std::vector<Marker>> make_scatter(const ImportFile& file,
                                                const std::vector<std::uint8_t>& bytes,
                                                const Placement& encoding);

}  // namespace thalweg::unreal
