// Everything that a stored world shows to people. This room draws and encodes; its caller writes the files.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/context.hpp"
#include "render/palette.hpp"
#include "stats/figures.hpp"
#include "stats/ground.hpp"
#include "stats/statistics.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// Plain UTF-8, which may come from the user. It must be the same for equal runs: no times, no paths.
struct Caption {
    /// Heads the preview and the report: "Seed 7", "pozo_7m.tif".
    std::string title;
    /// Listed in the report: {"Source", "plates"}, {"Stage", "fluvial"}.
    std::vector<std::pair<std::string, std::string>> facts;
};

/// What the stages after the fluvial one add.
struct PictureExtras {
    /// Drawn on the preview. Null draws the rivers that the drainage gives, and no lakes.
    const Waters* waters = nullptr;
    /// Listed in the report, after its own figures. Plain UTF-8, as the caption is.
    std::vector<FigureSection> sections;
};

/// Takes one finished file, on the calling thread. `name` is relative to the world's folder, as in
/// "maps/flow.png", and `bytes` last only for the call.
using FileSink = std::function<void(const std::string& name, std::string_view bytes)>;

/// Makes `preview.png`, the PNGs of `maps/` and `report.html`, one at a time, and reports progress. The maps
/// are slope, relief, flow and basins, and uplift, class and erodibility where `ground` has their fields.
void draw_pictures(const Context& ctx, const Ground& ground, const Statistics& statistics,
                   const Caption& caption, const Palette& palette, const FileSink& sink,
                   const PictureExtras& extras = {});

}  // namespace thalweg
