#include "pipeline/draft_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "pipeline/colour_json.hpp"

namespace thalweg {
namespace {

struct Suggestion {
    const char* name;
    const char* meaning;
    const char* keys;
};

const Suggestion& suggest(Guess guess) {
    static constexpr std::array<Suggestion, 9> kSuggestions{{
        {"ocean", "Deep sea", R"("sea": true)"},
        {"shelf", "Shallow sea", R"("sea": true)"},
        {"land", "Plains, and ranges where plates meet",
         R"("peak_m": 700, "slope_deg": 27, "massif": {"fraction": 0.3, "pattern": "ranges"})"},
        {"plain", "A plain with a few hill masses",
         R"("peak_m": 120, "slope_deg": 6, "massif": {"fraction": 0.16})"},
        {"forest", "Wooded hills", R"("peak_m": 300, "slope_deg": 14, "coastal_plain_km": 0.5)"},
        {"desert", "Dry, low ground with ledges and few gullies",
         R"("peak_m": 120, "slope_deg": 6, "detail": {"droplets_per_cell": 0.01, "strata_contrast": 0.9})"},
        {"mountain", "Mountains", R"("peak_m": 700, "slope_deg": 27)"},
        {"ice", "An ice cap", R"("peak_m": 300, "slope_deg": 4, "lithology_mix": 0, "snow": true)"},
        {"line", "Borders and lettering, which dissolve", R"("stroke": true)"},
    }};
    return kSuggestions[static_cast<std::size_t>(guess)];
}

/// "plain", "plain_2"
std::string name_of(const Draft& draft, const DraftClass& drafted) {
    const auto earlier = std::count_if(draft.classes.data(), &drafted,
                                       [&](const DraftClass& other) { return other.guess == drafted.guess; });
    const char* name = suggest(drafted.guess).name;
    return earlier == 0 ? name : fmt::format("{}_{}", name, earlier + 1);
}

/// A small world has no room for the slope down to a deep floor.
double depth_m(const Draft& draft, const DraftClass& sea) {
    const double deepest_m = std::clamp(8 * draft.width_km, 60.0, 500.0);
    return 5 * std::round(deepest_m * (0.2 + 0.8 * sea.deepness) / 5);
}

std::string class_line(const Draft& draft, const DraftClass& drafted) {
    return fmt::format(
        R"({{"name": "{}", {}, {}{}}})", name_of(draft, drafted),
        drafted.derived ? R"("derived": true)" : fmt::format(R"("color": "{}")", colour_text(drafted.colour)),
        suggest(drafted.guess).keys,
        drafted.sea() ? fmt::format(R"(, "depth_m": {})", depth_m(draft, drafted)) : "");
}

}  // namespace

std::string draft_legend(const Draft& draft) {
    std::string text =
        "// What each colour of the painting means. These are guesses: change any of them.\n"
        "// Sea has \"sea\": true and a depth. Land has a peak and a slope; pairs that go together are\n"
        "// 120 m and 6 degrees, 300 and 14, 700 and 27, 1500 and 30. docs/legend.md lists every key.\n";
    for (const std::string& reason : draft.reasons) text += fmt::format("// {}\n", reason);
    text += "{\n  \"classes\": [\n";
    for (const DraftClass& each : draft.classes) {
        const bool first = &each == draft.classes.data();
        if (first || (&each - 1)->guess != each.guess) {
            text += fmt::format("{}    // {}.\n", first ? "" : "\n", suggest(each.guess).meaning);
        }
        text += fmt::format("    {}{}\n", class_line(draft, each), &each == &draft.classes.back() ? "" : ",");
    }
    return text + "  ]\n}\n";
}

Json draft_planet_block(const Draft& draft) {
    return Json::object({{draft.wraps ? "circumference_km" : "width_km", draft.width_km},
                         {"massif_wavelength_km", std::clamp(std::round(draft.width_km / 5), 1.0, 7.0)}});
}

std::string draft_table(const Draft& draft) {
    std::string text = fmt::format("  {:<9}{:>7}  {:<13}{}\n", "Colour", "Share", "Class", "Guess");
    for (const DraftClass& each : draft.classes) {
        text += fmt::format("  {:<9}{:>7}  {:<13}{}\n", each.derived ? "(poles)" : colour_text(each.colour),
                            each.share > 0 ? fmt::format("{:.1f} %", 100 * each.share) : "",
                            name_of(draft, each), suggest(each.guess).meaning);
    }
    return text;
}

Json draft_classes_json(const Draft& draft) {
    Json classes = Json::array();
    for (const DraftClass& each : draft.classes) {
        classes.items.push_back(Json::object({{"name", name_of(draft, each)},
                                              {"color", each.derived ? Json() : colour_text(each.colour)},
                                              {"guess", suggest(each.guess).name},
                                              {"sea", each.sea()},
                                              {"share", std::round(each.share * 1e5) / 1e5}}));
    }
    return classes;
}

}  // namespace thalweg
