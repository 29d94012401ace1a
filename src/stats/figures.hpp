// The statistics in words, once, for the terminal and the report alike.
#pragma once

#include <string>
#include <vector>

#include "stats/statistics.hpp"

namespace thalweg {

struct Figure {
    std::string name;
    /// Rounded, with its unit.
    std::string value;
};

/// Figures from a later stage, under a heading: "Coast", "Rivers and lakes".
struct FigureSection {
    std::string heading;
    std::vector<Figure> figures;
};

std::vector<Figure> list_figures(const Statistics& statistics);

/// The figures, the table of uplift classes and the verdict, as lines of plain UTF-8 for a terminal.
std::string statistics_text(const Statistics& statistics);

/// "12.3 %", with more digits where a small share would otherwise read as none.
std::string percent_text(double share);

}  // namespace thalweg
