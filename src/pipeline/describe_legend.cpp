#include "pipeline/describe_legend.hpp"

#include <fmt/core.h>

#include "paint/legend_keys.hpp"
#include "pipeline/binding.hpp"
#include "pipeline/colour_json.hpp"

namespace thalweg {
namespace {

std::string table(std::string_view title, const std::vector<Param>& params) {
    std::string out =
        fmt::format("### {}\n\n| Key | Default | Unit | Takes | Meaning |\n|---|---|---|---|---|\n", title);
    for (const Param& param : params) {
        const std::string value = to_line(value_of(param));
        const bool required = value == R"("")";
        out += fmt::format(
            "| `{}` | {} | {} | {} | {} |\n", param.key, required ? "" : "`" + value + "`", param.info.unit,
            param.key == "color" ? std::string(kColourWords) : describe_values(param), param.info.help);
    }
    return out;
}

}  // namespace

std::string legend_reference() {
    ClassKeys one_class;
    Legend legend;
    MarkKeys one_mark;
    MarkLegend marks;
    return fmt::format("{}\n{}\n{}\n{}", table("A class", declare(one_class)),
                       table("Beside `classes`", declare(legend)), table("A mark", declare(one_mark)),
                       table("Beside `marks`", declare(marks)));
}

}  // namespace thalweg
