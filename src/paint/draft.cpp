#include "paint/draft.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "paint/draft_patches.hpp"
#include "paint/planet_params.hpp"

namespace thalweg {
namespace {

/// "Earth" is yellow to brown, and "garish" is red to violet, of which natural ground has little.
enum class Tint { neutral, blue, green, earth, garish };

double hue_deg(Colour colour) {
    const int most = std::max({colour.r, colour.g, colour.b});
    const double sixth = 60.0 / std::max(chroma(colour), 1);
    if (most == colour.b) return 240 + sixth * (colour.r - colour.g);
    if (most == colour.g) return 120 + sixth * (colour.b - colour.r);
    return (colour.g < colour.b ? 360 : 0) + sixth * (colour.g - colour.b);
}

Tint tint_of(Colour colour) {
    const double hue = hue_deg(colour);
    // Old paper turns a pale blue green.
    const double greenest = chroma(colour) < 45 ? 135 : 165;
    if (hue >= greenest && hue < 255 && chroma(colour) >= 14) return Tint::blue;
    if (chroma(colour) < 20) return Tint::neutral;
    if (hue >= 62 && hue < 165) return Tint::green;
    const bool dull_red = (hue < 14 || hue > 345) && colour.r < 180 && chroma(colour) < 90;
    return (hue >= 14 && hue < 62) || dull_red ? Tint::earth : Tint::garish;
}

/// A family of patches, taken as one.
struct Ground {
    Colour colour;
    Tint tint = Tint::neutral;
    bool blank = false;
    double share = 0;
    double polar = 0;
    std::array<double, 4> edges{};
    /// With each other ground.
    std::vector<double> contact;
    bool sea = false;
    Guess guess = Guess::land;

    double border() const { return std::accumulate(edges.begin(), edges.end(), 0.0) / 4; }
    double outline() const { return std::accumulate(contact.begin(), contact.end(), 0.0); }
    bool is_snowy() const {
        return std::min({colour.r, colour.g, colour.b}) >= (tint == Tint::neutral ? 200 : 222);
    }
};

/// By the index of a family's first patch. The other entries cover nothing.
using Grounds = std::vector<Ground>;

Grounds gather(const std::vector<Patch>& patches) {
    Grounds grounds(patches.size());
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const Patch& patch = patches[i];
        grounds[i].colour = patch.colour;
        grounds[i].tint = tint_of(patch.colour);
        grounds[i].blank = patch.blank;
        grounds[i].contact.resize(patches.size());
        Ground& ground = grounds[patch.family];
        ground.polar =
            (ground.polar * ground.share + patch.polar * patch.share) / (ground.share + patch.share);
        ground.share += patch.share;
        for (std::size_t side = 0; side < 4; ++side) ground.edges[side] += patch.edges[side];
        for (std::size_t j = 0; j < patches.size(); ++j) {
            if (patches[j].family != patch.family) ground.contact[patches[j].family] += patch.contact[j];
        }
    }
    return grounds;
}

template <class Holds>
double share_of(const Grounds& grounds, const Holds& holds) {
    double share = 0;
    for (const Ground& ground : grounds) share += holds(ground) ? ground.share : 0;
    return share;
}

double share_of(const Grounds& grounds, Tint tint) {
    return share_of(grounds, [&](const Ground& ground) { return ground.tint == tint && !ground.sea; });
}

double land_share(const Grounds& grounds) {
    return share_of(grounds, [](const Ground& ground) { return !ground.sea; });
}

bool is_mask(const Grounds& grounds) {
    const auto shades = std::ranges::count_if(grounds, [](const Ground& each) { return each.share > 0; });
    const auto is_grey = [](const Ground& each) { return each.tint == Tint::neutral && !each.blank; };
    return shades == 2 && std::ranges::all_of(grounds, is_grey);
}

void find_sea_in_mask(Grounds& grounds, Draft& draft) {
    Ground* light = &grounds.front();
    Ground* dark = &*std::find_if(grounds.begin() + 1, grounds.end(), [](auto& g) { return g.share > 0; });
    if (brightness(light->colour) < brightness(dark->colour)) std::swap(light, dark);
    // Three edges are enough, as the fourth may be an Antarctica.
    const bool light_surrounds = std::ranges::count_if(light->edges, [](double e) { return e > 0.7; }) >= 3;
    (light_surrounds ? light : dark)->sea = true;
    draft.reasons.emplace_back(
        light_surrounds ? "It is a land mask. The light part surrounds the rest, so that is the sea."
                        : "It is a land mask, and the light part is the land.");
}

/// The sea is what surrounds the rest and has the longest shore, more surely so if it is blue.
/// Among countries, any of which may be blue or fill a corner, the shore counts for most.
double sea_score(const Ground& ground, double all_outlines, bool garish) {
    constexpr std::array<double, 5> kByTint{0.1, 0.5, -2, -0.2, -0.5};
    if (ground.share == 0) return -10;
    const double shore = ground.outline() / std::max(all_outlines, 1e-9);
    const Tint tint = garish && ground.tint == Tint::neutral && ground.is_snowy() ? Tint::blue : ground.tint;
    return ground.share + ground.border() + (garish ? 4 : 1.2) * shore +
           kByTint[static_cast<std::size_t>(tint)];
}

/// Marks the main sea, and any margin of the page round it. Null if the painting is all land.
const Ground* find_main_sea(Grounds& grounds) {
    double all_outlines = 0;
    for (const Ground& ground : grounds) all_outlines += ground.outline();
    const bool garish = share_of(grounds, Tint::garish) >
                        0.08 * (1 - std::ranges::max_element(grounds, {}, &Ground::share)->share);
    const auto score = [&](const Ground& ground) { return sea_score(ground, all_outlines, garish); };
    Ground& best = *std::ranges::max_element(
        grounds, {}, [&](const Ground& each) { return each.blank && each.share > 0.02 ? 10 : score(each); });
    Ground& bluest = *std::ranges::max_element(grounds, {}, [&](const Ground& each) {
        return each.tint == Tint::blue && !each.is_snowy() ? each.share : 0;
    });
    const double blue = bluest.tint == Tint::blue ? bluest.share : 0;
    const bool page = best.blank || best.tint == Tint::neutral;

    const bool ocean_sized =
        blue > 0.2 && blue > 0.45 * (1 - best.share) && bluest.outline() > best.outline();
    const bool blue_wins = page || garish ? ocean_sized : blue > 0.03;
    const bool blue_islands = page && best.border() > 0.7 && best.share + blue > 0.999;
    if (blue_wins && !blue_islands && best.tint != Tint::blue) {
        best.sea = best.blank || (page && std::min(best.edges[0], best.edges[1]) > 0.6);
        bluest.sea = true;
        return &bluest;
    }
    const bool surrounds = best.border() > (page ? 0.2 : 0.7) && best.share < 0.999;
    best.sea = best.blank || best.tint == Tint::blue || (surrounds && best.tint != Tint::green);
    return best.sea ? &best : nullptr;
}

/// Whether the land's colours are those of countries or zones, which say nothing of relief.
bool is_political(const Grounds& grounds, const Ground* sea) {
    const bool blue_is_land = sea && sea->tint != Tint::blue;
    const auto is_odd = [&](const Ground& ground) {
        return !ground.sea && (ground.tint == Tint::garish ||
                               (blue_is_land && ground.tint == Tint::blue && !ground.is_snowy()));
    };
    const auto is_blue_water = [&](const Ground& ground) {
        return !blue_is_land && ground.tint == Tint::blue;
    };
    const double land = share_of(grounds, [&](const Ground& g) { return !g.sea && !is_blue_water(g); });
    return share_of(grounds, is_odd) > 0.12 * land;
}

/// Whether it lies between the sea and the land, as a blue country does not.
bool is_shelf(const Grounds& grounds, const Ground& ground, const Ground& sea) {
    const double offshore = ground.contact[&sea - grounds.data()];
    return offshore > 0.2 * ground.outline() && ground.outline() - offshore > sea.outline() - offshore;
}

void find_other_seas(Grounds& grounds, const Ground* sea, bool political) {
    for (Ground& ground : grounds) {
        if (ground.blank) ground.sea = true;
        if (ground.sea || ground.tint != Tint::blue || ground.share == 0) continue;
        ground.sea = political ? sea && is_shelf(grounds, ground, *sea) : !ground.is_snowy();
    }
}

Guess guess_land(const Ground& ground, bool political, bool wraps) {
    const double light = brightness(ground.colour);
    const bool colourless = ground.tint == Tint::neutral || ground.is_snowy();
    if (colourless && wraps && ground.polar > 0.8) return Guess::ice;
    if (political) return Guess::land;
    if (ground.is_snowy()) return Guess::ice;
    if (ground.tint == Tint::green) return light < 125 ? Guess::forest : Guess::plain;
    if (ground.tint != Tint::earth) return Guess::mountain;
    if (light > 160) return Guess::desert;
    return hue_deg(ground.colour) > 50 ? Guess::plain : Guess::mountain;
}

void guess_lands(Grounds& grounds, bool political, Draft& draft) {
    for (Ground& ground : grounds) ground.guess = guess_land(ground, political, draft.wraps);
    const auto share = [&](Guess guess) {
        return share_of(grounds, [&](const Ground& ground) { return !ground.sea && ground.guess == guess; });
    };
    const auto rename = [&](Guess from, Guess to) {
        for (Ground& ground : grounds) ground.guess = ground.guess == from ? to : ground.guess;
    };
    const double land = land_share(grounds);
    if (political || land == 0) return;
    for (const Guess only : {Guess::forest, Guess::desert, Guess::mountain, Guess::ice}) {
        if (share(only) > 0.999 * land) rename(only, Guess::plain);
    }
    // Bare parchment is the land on which the rest was drawn.
    if (share(Guess::plain) == 0 && share(Guess::desert) > land / 2) rename(Guess::desert, Guess::plain);
    if (share(Guess::mountain) < 0.002 * land && share(Guess::plain) > 0) {
        rename(Guess::plain, Guess::land);
        draft.reasons.emplace_back("No mountains are painted, so moving plates will raise ranges.");
    }
}

bool wraps_round(const Mask& land) {
    const double aspect = 1.0 * land.width() / land.height();
    int agreeing = 0;
    for (int y = 0; y < land.height(); ++y) agreeing += land(0, y) == land(land.width() - 1, y) ? 1 : 0;
    return aspect > 1.85 && aspect < 2.2 && agreeing * 10 >= land.height() * 9;
}

/// The share of the painting in the largest box round a landmass, which is what a solve holds in memory.
double largest_box(const Context& ctx, const Mask& land, bool wraps) {
    const Regions found = find_regions(ctx, {land.width(), land.height(), 1.0, wraps}, land, 1);
    std::vector<std::vector<Regions::Run>> runs(found.regions.size());
    for (const Regions::Run& run : found.runs) runs[run.region].push_back(run);
    double largest = 0;
    for (std::vector<Regions::Run>& own : runs) {
        const int rows = own.back().y - own.front().y + 1;
        std::ranges::sort(own, {}, &Regions::Run::first);
        int columns = 0;
        int end = 0;
        for (const Regions::Run& run : own) {
            columns += std::max(0, run.end - std::max(end, run.first));
            end = std::max(end, run.end);
        }
        largest = std::max(largest, 1.0 * rows * columns);
    }
    return largest / static_cast<double>(land.size());
}

/// More pixels ask for more ground, but less than in proportion, and no more than a laptop bakes.
/// `solved` is the share of the painting that a bake must hold at once.
double choose_width_km(const Grid<Pixel>& pixels, bool wraps, double solved) {
    constexpr double kMostSolvedCells = 30e6;
    const double side = std::max(pixels.width(), pixels.height());
    const double area = static_cast<double>(pixels.size()) / (side * side);
    const double fitting_km =
        PlanetParams().cell_m / 1000 * std::sqrt(kMostSolvedCells / std::max(solved * area, 1e-9));
    const double wished_km = wraps ? std::min(1.6 * std::sqrt(side), 100.0) : 0.5 * std::sqrt(side);
    // The shorter side needs enough cells for a river.
    const double side_km = std::max({std::min({wished_km, fitting_km, 100.0}), 4.0, 0.6 / area});
    const double width_km = side_km * pixels.width() / side;
    return width_km < 4 ? std::ceil(width_km * 10) / 10 : std::floor(width_km);
}

/// Transparency counts as sea, and the legend needs some colour for that sea: one unlike any that is painted.
Colour unused_colour(const Patches& found) {
    const auto clearance = [&](Colour colour) {
        double least = 100;
        for (const Patch& patch : found.patches)
            least = std::min(least, colour_distance(colour, patch.colour));
        for (const Colour stroke : found.strokes) least = std::min(least, colour_distance(colour, stroke));
        return least;
    };
    constexpr std::array kBlues{rgb(0x3366aa), rgb(0x0000ff), rgb(0x00ffff), rgb(0x000081)};
    return *std::ranges::max_element(kBlues, {}, clearance);
}

/// The paler a blue, the shallower.
void grade_seas(std::vector<DraftClass>& classes) {
    const auto is_blue_sea = [](const DraftClass& each) {
        return each.sea() && tint_of(each.colour) == Tint::blue;
    };
    double main_share = 0;
    double deep = 0;
    for (const DraftClass& each : classes) {
        if (!is_blue_sea(each) || each.share <= main_share) continue;
        main_share = each.share;
        deep = brightness(each.colour);
    }
    for (const DraftClass& each : classes) {
        if (is_blue_sea(each) && each.share > 0.1 * main_share)
            deep = std::min(deep, brightness(each.colour));
    }
    for (DraftClass& each : classes) {
        if (!is_blue_sea(each)) continue;
        each.deepness = std::clamp(1 - (brightness(each.colour) - deep) / 60, 0.0, 1.0);
        if (each.deepness < 0.5) each.guess = Guess::shelf;
    }
}

/// Drops each shade that its nearest colour would stand in for anyway.
void merge_shades(std::vector<DraftClass>& classes) {
    constexpr double kShade = 26;
    for (auto each = classes.end(); each != classes.begin();) {
        --each;
        const auto distance = [&](const DraftClass& other) {
            return &other == &*each ? 1e9 : colour_distance(other.colour, each->colour);
        };
        DraftClass& nearest = *std::ranges::min_element(classes, {}, distance);
        const auto is_rival = [&](const DraftClass& other) {
            return other.guess != each->guess && distance(other) < 2 * distance(nearest);
        };
        if (distance(nearest) > kShade || nearest.share < each->share ||
            std::ranges::any_of(classes, is_rival)) {
            continue;
        }
        nearest.share += each->share;
        each = classes.erase(each);
    }
}

std::vector<DraftClass> list_classes(const Patches& found, const Grounds& grounds) {
    std::vector<DraftClass> classes;
    for (const Patch& patch : found.patches) {
        const Ground& ground = grounds[patch.family];
        classes.push_back({.guess = ground.sea ? Guess::ocean : ground.guess,
                           .colour = patch.blank ? unused_colour(found) : patch.colour,
                           .share = patch.share});
    }
    grade_seas(classes);
    for (const Colour stroke : found.strokes) classes.push_back({.guess = Guess::line, .colour = stroke});
    merge_shades(classes);
    if (found.stroke_caps_pole) classes.push_back({.guess = Guess::ice, .derived = true});
    std::ranges::stable_sort(classes, {},
                             [](const DraftClass& each) { return std::pair(each.guess, -each.share); });
    return classes;
}

}  // namespace

Draft draft_planet(const Context& ctx, const Grid<Pixel>& pixels) {
    FoundColours colours = find_colours(ctx, pixels);
    if (colours.fills.empty()) return {};
    const Patches found = find_patches(ctx, std::move(colours));
    Grounds grounds = gather(found.patches);

    Draft draft;
    bool political = false;
    if (is_mask(grounds)) {
        find_sea_in_mask(grounds, draft);
    } else {
        const Ground* sea = find_main_sea(grounds);
        political = is_political(grounds, sea);
        find_other_seas(grounds, sea, political);
        if (sea && sea->tint != Tint::blue) {
            draft.reasons.emplace_back(sea->blank ? "What is transparent is taken for sea."
                                                  : "The sea is not blue: it is what surrounds the rest.");
        }
    }
    if (political) {
        draft.reasons.emplace_back(
            "The land's colours look like countries or zones, not relief, so moving plates will raise "
            "ranges.");
    }
    const double land = land_share(grounds);
    if (land == 0) draft.reasons.emplace_back("No land was found.");
    if (std::ranges::none_of(grounds, &Ground::sea)) draft.reasons.emplace_back("No sea was found.");

    const Mask dry = make_mask(ctx, {found.labels.width(), found.labels.height()}, [&](std::size_t i) {
        return !grounds[found.patches[found.labels[i]].family].sea;
    });
    draft.wraps = wraps_round(dry);
    draft.width_km = choose_width_km(pixels, draft.wraps, std::max(land, largest_box(ctx, dry, draft.wraps)));
    guess_lands(grounds, political, draft);
    draft.classes = list_classes(found, grounds);
    return draft;
}

}  // namespace thalweg
