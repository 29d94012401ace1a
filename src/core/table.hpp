#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace thalweg {

using TableRow = std::vector<std::string>;

/// Indented lines with the columns lined up. `alignment` has '<' or '>' for each. A cell may be a user's
/// text: control characters show as spaces.
std::string table_text(const std::vector<TableRow>& rows, std::string_view alignment, int indent = 2,
                       int gap = 2);

}  // namespace thalweg
