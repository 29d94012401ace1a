// Trees and shrubs, as a pure function of the ground, its climate and the seed. See docs/scatter.md.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "chunk/footing.hpp"
#include "core/noise.hpp"
#include "core/point3.hpp"
#include "scatter/area.hpp"

namespace thalweg::sky {
struct WorldClimate;
}

namespace thalweg::scatter {

class Paths;
struct Habitat;

/// Games and exports see these numbers: add at the end only.
enum class PlantKind : std::uint8_t {
    spruce,
    pine,
    /// Any broadleaf that is bare in winter.
    oak,
    birch,
    willow,
    /// Any evergreen broadleaf.
    rainforest,
    palm,
    acacia,
    cactus,
    /// A leafy bush.
    shrub,
    /// The grey, hard-leaved bush of dry land.
    scrub,
    /// A conifer that the wind keeps low, at the tree line.
    krummholz,
};
constexpr int kPlantKinds = 12;

struct Species {
    /// As spelled above. It is a literal, so a null follows it.
    std::string_view name;
    /// Full grown, on good ground.
    float height_m;
    /// The crown's width against the height.
    float spread;
    /// In summer.
    Colour colour;
};
const Species& species_of(PlantKind kind);
constexpr bool is_shrub(PlantKind kind) {
    return kind >= PlantKind::shrub;
}

struct Plant {
    /// Where its stem meets the ground.
    Point3 foot_m;
    float height_m = 0;
    /// The crown's whole width.
    float width_m = 0;
    /// In radians clockwise from east.
    float yaw = 0;
    /// From 0 to before 1, for choosing a shape and a tone.
    float variation = 0;
    PlantKind kind = PlantKind::spruce;

    bool operator==(const Plant&) const = default;
};

/// The woods as they look from afar.
struct Canopy {
    /// The share of the ground under trees' crowns, and under shrubs, from 0 to 255.
    std::uint8_t cover = 0;
    std::uint8_t shrubs = 0;
    /// The commonest tree, and the trees' mean height.
    PlantKind kind = PlantKind::spruce;
    std::uint8_t height_m = 0;

    bool operator==(const Canopy&) const = default;
};

/// The mean temperatures of the warmest and the coldest month.
struct Warmth {
    float summer_c = 0;
    float winter_c = 0;
};
/// At a place and its absolute height. Any thread may call it.
using WarmthAt = std::function<Warmth(Point3)>;

/// Empty for a world that has no climate of its own.
WarmthAt warmth_of(const sky::WorldClimate& world);

struct Leaf {
    /// From bare to full.
    float share = 1;
    /// From green to the colours of autumn, or of drought.
    float turned = 0;
};
/// `year` runs from 0 on 1 January to 1.
Leaf leaf_of(PlantKind kind, Warmth warmth, double year, bool southern);

/// It has no state to save. Any thread may call any method.
class Plants {
public:
    /// `footing` and `paths`, which may be null, must outlast it. Give `warmth` only for a world that was
    /// made with a climate: any other is temperate, with belts that follow its snow line.
    explicit Plants(const Footing& footing, const Paths* paths = nullptr, WarmthAt warmth = {});

    /// Appends the trees, and the shrubs if asked, that stand in `area`, which must be finite. They are built
    /// by chunks of 64 m, so areas on that lattice waste nothing.
    void within(const Area& area, bool shrubs, std::vector<Plant>& out) const;
    /// The same for one chunk, of a cylinder's first turn, that the caller has made.
    void on_chunk(const Chunk& chunk, bool shrubs, std::vector<Plant>& out) const;

    /// Sample (i, j) of `window` stands at (i, j) times 2^`lod` metres, for a `lod` from 1 to 30, and `out`
    /// is row by row. It makes no chunk, so it knows no path, pool or small crag. Below `lod` 4 it shows
    /// little more.
    void canopy(const SampleWindow& window, int lod, Canopy* out) const;
    /// The nearest sample of `lod` 4.
    Canopy canopy_at(Vec2 place) const;

    Warmth warmth_at(Point3 place) const;
    Leaf leaf_at(PlantKind kind, Point3 place, double year, bool southern) const {
        return leaf_of(kind, warmth_at(place), year, southern);
    }

private:
    std::vector<Habitat> habitats(const SampleWindow& window, int lod) const;
    void plant(const Chunk& chunk, const std::vector<Habitat>& knots, bool shrubs,
               std::vector<Plant>& out) const;

    const Footing& footing_;
    const Paths* paths_;
    WarmthAt warmth_;
    Seed seed_;
    /// Above the sea.
    float tree_line_m_;
    Noise woods_, edges_, glades_, groves_, ages_;
};

}  // namespace thalweg::scatter
