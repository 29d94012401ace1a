#pragma once

#include <string>
#include <vector>

#include "render/pictures.hpp"

namespace thalweg {

/// A small copy of a picture, to go inside the page.
struct Plate {
    /// The full picture's name in the world's folder.
    std::string file;
    std::string description;
    std::string jpeg;
};

/// One page that needs no other file, no network and no script.
std::string report_html(const Caption& caption, const Statistics& statistics, const Plate& preview,
                        const std::vector<Plate>& maps, const std::vector<FigureSection>& sections = {});

struct GlobeReport {
    Caption caption;
    std::vector<Plate> pictures;
    /// A row for each: its name, its height and the command that makes its ground.
    Table places;
    std::vector<FigureSection> sections;
    std::string histogram_svg;
    std::vector<Plate> maps;
};

std::string globe_report_html(const GlobeReport& report);

}  // namespace thalweg
