// Users' text in the files of an export, where it must stay text. In JSON, `Json` sees to that.
// Heights become 16-bit samples by `HeightSteps`, in core/height_steps.hpp.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg {

/// A file's name, without its ending, for each of `names`: letters (some scripts' are not ASCII), digits, "_"
/// and "-". They differ even where case is ignored, Windows reserves none, and none holds an x, y, u or v
/// before a number, which Unreal takes for a tile's place. Give them a folder or a prefix of their own.
std::vector<std::string> layer_stems(std::span<const std::string> names);

/// `text` as a Markdown code span on one line, for use outside tables.
std::string markdown_code(std::string_view text);
/// The same for a table's cell.
std::string markdown_cell(std::string_view text);

}  // namespace thalweg
