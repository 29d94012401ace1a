#include "core/table.hpp"

#include <algorithm>

namespace thalweg {
namespace {

std::size_t letter_count(const std::string& utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

}  // namespace

std::string table_text(const std::vector<TableRow>& rows, std::string_view alignment, int indent, int gap) {
    std::vector<std::size_t> widths(alignment.size());
    for (const TableRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letter_count(row[i]));
    }
    std::string text;
    for (const TableRow& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - letter_count(row[i]), ' ');
            line.append(i == 0 ? indent : gap, ' ')
                .append(alignment[i] == '<' ? row[i] + padding : padding + row[i]);
        }
        std::ranges::replace_if(
            line, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
        text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

}  // namespace thalweg
