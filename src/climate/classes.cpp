#include "climate/classes.hpp"

#include <algorithm>

namespace thalweg {
namespace {

constexpr std::array<ClimateClass, 31> kKoppen{{
    {"", "Sea", rgb(0xffffff)},
    {"Af", "Tropical, rainforest", rgb(0x0000ff)},
    {"Am", "Tropical, monsoon", rgb(0x0078ff)},
    {"Aw", "Tropical, savannah", rgb(0x46aafa)},
    {"BWh", "Arid, desert, hot", rgb(0xff0000)},
    {"BWk", "Arid, desert, cold", rgb(0xff9696)},
    {"BSh", "Arid, steppe, hot", rgb(0xf5a500)},
    {"BSk", "Arid, steppe, cold", rgb(0xffdc64)},
    {"Csa", "Temperate, dry summer, hot summer", rgb(0xffff00)},
    {"Csb", "Temperate, dry summer, warm summer", rgb(0xc8c800)},
    {"Csc", "Temperate, dry summer, cold summer", rgb(0x969600)},
    {"Cwa", "Temperate, dry winter, hot summer", rgb(0x96ff96)},
    {"Cwb", "Temperate, dry winter, warm summer", rgb(0x64c864)},
    {"Cwc", "Temperate, dry winter, cold summer", rgb(0x329632)},
    {"Cfa", "Temperate, no dry season, hot summer", rgb(0xc8ff50)},
    {"Cfb", "Temperate, no dry season, warm summer", rgb(0x64ff50)},
    {"Cfc", "Temperate, no dry season, cold summer", rgb(0x32c800)},
    {"Dsa", "Cold, dry summer, hot summer", rgb(0xff00ff)},
    {"Dsb", "Cold, dry summer, warm summer", rgb(0xc800c8)},
    {"Dsc", "Cold, dry summer, cold summer", rgb(0x963296)},
    {"Dsd", "Cold, dry summer, very cold winter", rgb(0x966496)},
    {"Dwa", "Cold, dry winter, hot summer", rgb(0xaaafff)},
    {"Dwb", "Cold, dry winter, warm summer", rgb(0x5a78dc)},
    {"Dwc", "Cold, dry winter, cold summer", rgb(0x4b50b4)},
    {"Dwd", "Cold, dry winter, very cold winter", rgb(0x320087)},
    {"Dfa", "Cold, no dry season, hot summer", rgb(0x00ffff)},
    {"Dfb", "Cold, no dry season, warm summer", rgb(0x37c8ff)},
    {"Dfc", "Cold, no dry season, cold summer", rgb(0x007d7d)},
    {"Dfd", "Cold, no dry season, very cold winter", rgb(0x00465f)},
    {"ET", "Polar, tundra", rgb(0xb2b2b2)},
    {"EF", "Polar, frost", rgb(0x666666)},
}};
/// The first index of each run of classes.
enum : std::uint8_t { kAf = 1, kAm, kAw, kBWh, kBWk, kBSh, kBSk, kCsa, kDsa = 17, kET = 29, kEF };

constexpr std::array<ClimateClass, 13> kBiomes{{
    {"sea", "Sea", rgb(0x1d3f6e)},
    {"ice", "Ice sheet", rgb(0xf1f4f6)},
    {"tundra", "Tundra", rgb(0x8f8d73)},
    {"boreal_forest", "Boreal forest", rgb(0x3a5436)},
    {"temperate_forest", "Temperate forest", rgb(0x4f7339)},
    {"temperate_rainforest", "Temperate rainforest", rgb(0x35613a)},
    {"grassland", "Grassland", rgb(0x9c9c5e)},
    {"shrubland", "Shrubland", rgb(0xa39763)},
    {"cold_desert", "Cold desert", rgb(0xbba984)},
    {"hot_desert", "Hot desert", rgb(0xd9bf8a)},
    {"savanna", "Savanna", rgb(0x8b9148)},
    {"seasonal_forest", "Tropical seasonal forest", rgb(0x527a31)},
    {"rainforest", "Tropical rainforest", rgb(0x285a24)},
}};

struct HalfYear {
    float warmth = 0;
    float rain_mm = 0;
    float driest_mm = 1e30F;
    float wettest_mm = 0;
};

struct Summary {
    float mean_c = 0;
    float coldest_c = 1e30F;
    float hottest_c = -1e30F;
    int mild_months = 0;
    float rain_mm = 0;
    HalfYear summer;
    HalfYear winter;
    /// With less rain than this, land is arid.
    float arid_mm = 0;
};

Summary summarise(const Year& year) {
    Summary all;
    for (int month = 0; month < 12; ++month) {
        const float temperature_c = year.temperature_c[month];
        const float rain_mm = year.rain_mm[month];
        all.coldest_c = std::min(all.coldest_c, temperature_c);
        all.hottest_c = std::max(all.hottest_c, temperature_c);
        all.mild_months += temperature_c > 10 ? 1 : 0;
        HalfYear& half = month >= 3 && month < 9 ? all.summer : all.winter;
        half.warmth += temperature_c;
        half.rain_mm += rain_mm;
        half.driest_mm = std::min(half.driest_mm, rain_mm);
        half.wettest_mm = std::max(half.wettest_mm, rain_mm);
    }
    if (all.winter.warmth > all.summer.warmth) std::swap(all.summer, all.winter);
    all.mean_c = (all.summer.warmth + all.winter.warmth) / 12;
    all.rain_mm = all.summer.rain_mm + all.winter.rain_mm;
    // Rain that falls in summer evaporates sooner.
    const float most_mm = 0.7F * all.rain_mm;
    const float season_mm = all.summer.rain_mm > most_mm ? 280 : (all.winter.rain_mm > most_mm ? 0 : 140);
    all.arid_mm = 20 * all.mean_c + season_mm;
    return all;
}

int classify(const Summary& year) {
    if (year.rain_mm < year.arid_mm) {
        return (year.rain_mm < year.arid_mm / 2 ? kBWh : kBSh) + (year.mean_c >= 18 ? 0 : 1);
    }
    if (year.hottest_c <= 10) return year.hottest_c > 0 ? kET : kEF;
    const HalfYear& summer = year.summer;
    const HalfYear& winter = year.winter;
    if (year.coldest_c >= 18) {
        const float driest_mm = std::min(summer.driest_mm, winter.driest_mm);
        if (driest_mm >= 60) return kAf;
        return driest_mm >= 100 - year.rain_mm / 25 ? kAm : kAw;
    }
    const bool dry_summer = summer.driest_mm < 40 && summer.driest_mm < winter.wettest_mm / 3;
    const bool dry_winter = winter.driest_mm < summer.wettest_mm / 10;
    int season = 2;
    if (dry_winter) season = 1;
    if (dry_summer && (!dry_winter || winter.rain_mm > summer.rain_mm)) season = 0;
    int heat = year.coldest_c < -38 ? 3 : 2;
    if (year.mild_months >= 4) heat = 1;
    if (year.hottest_c >= 22) heat = 0;
    return year.coldest_c > 0 ? kCsa + 3 * season + heat : kDsa + 4 * season + heat;
}

}  // namespace

std::span<const ClimateClass> koppen_classes() {
    return kKoppen;
}

std::span<const ClimateClass> biomes() {
    return kBiomes;
}

std::uint8_t koppen_of(const Year& year) {
    return static_cast<std::uint8_t>(classify(summarise(year)));
}

// Köppen drew his classes round the plants; Whittaker's (1975) totals of rain divide them further.
Biome biome_of(const Year& year) {
    const Summary all = summarise(year);
    if (all.hottest_c <= 10) return all.hottest_c > 0 ? Biome::tundra : Biome::ice;
    const int koppen = classify(all);
    if (koppen == kBWh) return Biome::hot_desert;
    if (koppen == kBWk) return Biome::cold_desert;
    if (koppen == kBSh) return Biome::shrubland;
    if (koppen == kBSk) return Biome::grassland;
    if (koppen == kAf || koppen == kAm) return Biome::rainforest;
    if (all.coldest_c >= 13) return all.rain_mm > 1300 ? Biome::seasonal_forest : Biome::savanna;
    if (all.coldest_c <= 0 && (all.mild_months < 4 || all.mean_c < 2)) return Biome::boreal_forest;
    if (all.rain_mm > 1700) return Biome::temperate_rainforest;
    if (kKoppen[koppen].code.starts_with("Cs") && all.rain_mm < 900) return Biome::shrubland;
    return all.rain_mm < 1.3F * all.arid_mm ? Biome::grassland : Biome::temperate_forest;
}

}  // namespace thalweg
