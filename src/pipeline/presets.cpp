#include "pipeline/presets.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr std::array kPresets{
    Preset{"default", "A 14 km island of ranges, rifts and plains.", "{}"},
};

}  // namespace

std::span<const Preset> presets() {
    return kPresets;
}

const Preset& find_preset(std::string_view name) {
    std::string known;
    for (const Preset& preset : kPresets) {
        if (preset.name == name) return preset;
        known += fmt::format("\n  {}: {}", preset.name, preset.summary);
    }
    throw InputError(
        fmt::format("--preset: there is no preset \"{}\". Choose from:{}", abridge(name), known));
}

}  // namespace thalweg
