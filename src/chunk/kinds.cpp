#include "chunk/kinds.hpp"

#include <array>
#include <utility>

namespace thalweg {
namespace {

struct Look {
    std::string_view name;
    std::uint32_t colour;
};

constexpr std::array<Look, kFamilies> kFamilyLooks{{
    {"open_water", 0x1f3f66},
    {"plain", 0x9dbf6e},
    {"wetland", 0x2f8f7a},
    {"dune_field", 0xe8a33d},
    {"scree", 0xb8a99a},
    {"alpine_rock", 0x6b6470},
    {"beach", 0xf5e6a8},
    {"cliff_coast", 0xc8553d},
    {"fjord_wall", 0x7b4fa3},
    {"mountain_stream", 0x7fdcf0},
    {"braided_river", 0xe58fc0},
    {"meandering_river", 0x3a7fe0},
}};

constexpr std::array<Look, kMaterials> kMaterialLooks{{
    {"air", 0x000000},       {"water", 0x3b6f94},  {"grass", 0x6c8f45},     {"dry_grass", 0x9c9f5c},
    {"heath", 0x586f3e},     {"reeds", 0x8a9448},  {"snow", 0xf2f5f8},      {"soil", 0x7d6547},
    {"peat", 0x4a3d2c},      {"clay", 0xbf9a72},   {"mud", 0x6e6350},       {"sand", 0xd9c99b},
    {"dune_sand", 0xe0b877}, {"gravel", 0xb3a385}, {"cobbles", 0x8f8b82},   {"scree", 0x9a948b},
    {"boulder", 0x7f7c78},   {"shale", 0x77736f},  {"sandstone", 0xa58d72}, {"limestone", 0xaaa69a},
    {"granite", 0x8d8784},
}};

/// Pairs that need other ground between them: standing water or a lazy river cannot lie against a wall or on
/// loose rock, and blown sand lasts neither in a marsh nor under ice.
constexpr std::pair<Family, Family> kForbidden[] = {
    {Family::wetland, Family::dune_field},           {Family::wetland, Family::scree},
    {Family::wetland, Family::alpine_rock},          {Family::wetland, Family::cliff_coast},
    {Family::wetland, Family::fjord_wall},           {Family::wetland, Family::mountain_stream},
    {Family::dune_field, Family::alpine_rock},       {Family::dune_field, Family::fjord_wall},
    {Family::dune_field, Family::cliff_coast},       {Family::dune_field, Family::mountain_stream},
    {Family::meandering_river, Family::alpine_rock}, {Family::meandering_river, Family::fjord_wall},
    {Family::meandering_river, Family::cliff_coast}, {Family::braided_river, Family::alpine_rock},
};

constexpr auto kApart = [] {
    std::array<std::array<bool, kFamilies>, kFamilies> apart{};
    for (const auto& [one, other] : kForbidden) {
        apart[static_cast<int>(one)][static_cast<int>(other)] = true;
        apart[static_cast<int>(other)][static_cast<int>(one)] = true;
    }
    return apart;
}();

}  // namespace

std::string_view name_of(Family family) {
    return kFamilyLooks[static_cast<int>(family)].name;
}
std::string_view name_of(Material material) {
    return kMaterialLooks[static_cast<int>(material)].name;
}
Colour colour_of(Family family) {
    return rgb(kFamilyLooks[static_cast<int>(family)].colour);
}
Colour colour_of(Material material) {
    return rgb(kMaterialLooks[static_cast<int>(material)].colour);
}

bool may_meet(Family one, Family other) {
    return !kApart[static_cast<int>(one)][static_cast<int>(other)];
}

}  // namespace thalweg
