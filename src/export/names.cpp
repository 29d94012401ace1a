#include "export/names.hpp"

#include <algorithm>

#include "pipeline/file_stems.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

/// "v2" becomes "v_2", and "x-1" "x_-1".
std::string without_tile_marks(std::string stem) {
    const auto is_digit = [&](std::size_t i) { return i < stem.size() && stem[i] >= '0' && stem[i] <= '9'; };
    for (std::size_t i = 0; i + 1 < stem.size(); ++i) {
        const bool axis = std::string_view("xyuvXYUV").find(stem[i]) != std::string_view::npos;
        if (axis && is_digit(stem[i + 1] == '-' ? i + 2 : i + 1)) stem.insert(i + 1, 1, '_');
    }
    return stem;
}

}  // namespace

std::vector<std::string> layer_stems(std::span<const std::string> names) {
    std::vector<std::string> stems = file_stems(names);
    for (std::string& stem : stems) stem = without_tile_marks(stem);
    return file_stems(stems);
}

std::string markdown_code(std::string_view text) {
    std::string line = repair_utf8(text);
    std::ranges::replace_if(
        line, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, ' ');
    std::string fence = "`";
    while (line.find(fence) != std::string::npos) fence += '`';
    if (line.empty()) return "` `";
    const bool padded = fence.size() > 1 || line.front() == ' ' || line.back() == ' ';
    return padded ? fence + ' ' + line + ' ' + fence : fence + line + fence;
}

std::string markdown_cell(std::string_view text) {
    std::string cell;
    for (const char letter : markdown_code(text)) {
        if (letter == '|') cell += '\\';
        cell += letter;
    }
    return cell;
}

}  // namespace thalweg
