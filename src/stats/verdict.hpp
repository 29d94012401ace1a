#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stats/statistics.hpp"

namespace thalweg {

/// In order of concern.
enum class Grade {
    good,     ///< Within what real ground measures.
    note,     ///< Worth knowing, and no fault.
    warning,  ///< Probably not what was wanted; the text says what to change.
};

/// "good", "note" or "warning".
std::string_view grade_name(Grade grade);

struct Finding {
    /// One capitalised word or two: "Rivers", "Elevation range".
    std::string topic;
    Grade grade = Grade::good;
    /// Whole sentences in UTF-8.
    std::string text;
};

struct Verdict {
    /// `warning` if any finding is one, `note` if the rivers could not be judged, else `good`.
    Grade grade = Grade::good;
    /// One sentence.
    std::string summary;
    std::vector<Finding> findings;
};

Verdict judge(const Statistics& statistics);

}  // namespace thalweg
