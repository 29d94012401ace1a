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

/// The first row holds the headings, and the first column the names.
using Table = std::vector<std::vector<std::string>>;

/// The land classes, then the sea classes, beside what was asked of them. Classes that were not painted are
/// left out, and so is a table without any.
std::vector<Table> class_tables(const PaintingFigures& painting);
/// In columns, for a terminal.
std::string class_table_text(const Table& table, int indent);

/// The figures, the tables of classes and the verdict, as lines of plain UTF-8 for a terminal.
std::string statistics_text(const Statistics& statistics);

/// "12.3 %", with more digits where a small share would otherwise read as none.
std::string percent_text(double share);

}  // namespace thalweg
