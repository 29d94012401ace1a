#include "water/water_index.hpp"

#include <array>

#include "core/rounding.hpp"
#include "water/bed_samples.hpp"
#include "water/outlines.hpp"
#include "water/water_pieces.hpp"

namespace thalweg {
namespace {

/// Work is done on blocks of this side, which stay in the cache.
constexpr int kBlockCells = 128;
/// How far a lake's floor stays under its level, and its rim above: more than a step of a 16-bit map.
constexpr float kFreeboardM = 0.05F;
/// The least slope of the ground to either side of a shore.
constexpr float kShoreSlope = 0.03F;
/// The top of a bank over the bed, in depths of water.
constexpr float kBankDepths = 1.6F;

/// Calls `task(box, x, y)` for each block of `window`. The box is within a cylinder's first turn, and (x, y)
/// is its corner in the window.
template <class Task>
void for_blocks(const Frame& frame, const SampleBox& window, const Task& task) {
    for (int y = 0; y < window.height; y += kBlockCells) {
        for (int x = 0; x < window.width;) {
            SampleBox box{window.x + x, window.y + y, std::min(kBlockCells, window.width - x),
                          std::min(kBlockCells, window.height - y)};
            if (frame.wraps) {
                box.x = frame.column(box.x);
                box.width = std::min(box.width, frame.width - box.x);
            }
            task(box, x, y);
            x += box.width;
        }
    }
}

/// Calls `visit(index, along, away)` for at least the nodes of `box` within `radius` cells of a piece. Nodes
/// are `spacing` cells apart. `along` is 0 at the piece's start and 1 at its end, and `away` is in cells.
template <class Visit>
void around(const WaterPiece& piece, float radius, const SampleBox& box, int spacing, const Visit& visit) {
    const auto range = [&](int whole, float start, float step, int first, int count) {
        const int low = whole + static_cast<int>(std::floor(start + std::min(step, 0.0F) - radius));
        const int high = whole + static_cast<int>(std::ceil(start + std::max(step, 0.0F) + radius));
        return std::pair(std::max(floor_div(low, spacing) + 1, first),
                         std::min(floor_div(high - 1, spacing) + 1, first + count));
    };
    const auto [west, east] = range(piece.x, piece.start_x, piece.step_x, box.x, box.width);
    const auto [north, south] = range(piece.y, piece.start_y, piece.step_y, box.y, box.height);
    const WaterPiece own = piece;  // A copy cannot alias what `visit` writes, so the loop vectorises.
    const float per_length_squared = 1 / std::max(own.step_x * own.step_x + own.step_y * own.step_y, 1e-6F);
    for (int y = north; y < south; ++y) {
        const float py = static_cast<float>(y * spacing - own.y) - own.start_y;
        const int row = (y - box.y) * box.width - box.x;
        for (int x = west; x < east; ++x) {
            const float px = static_cast<float>(x * spacing - own.x) - own.start_x;
            const float along = (px * own.step_x + py * own.step_y) * per_length_squared;
            const float t = std::min(std::max(along, 0.0F), 1.0F);
            visit(row + x, along, math::hypot(px - t * own.step_x, py - t * own.step_y));
        }
    }
}

std::size_t size_of(const SampleBox& box) {
    return static_cast<std::size_t>(box.width) * static_cast<std::size_t>(box.height);
}

/// In cells, from each node of `box` to the nearest water's edge, and at most `cap`.
std::vector<float> edge_distances(const std::vector<WaterPiece>& pieces, const SampleBox& box, int spacing,
                                  float cap) {
    std::vector<float> distances(size_of(box), cap);
    float* out = distances.data();
    for (const WaterPiece& piece : pieces) {
        around(piece, cap + piece.half_width, box, spacing,
               [out, half_width = piece.half_width](int i, float, float away) {
                   out[i] = std::min(out[i], std::max(away - half_width, 0.0F));
               });
    }
    return distances;
}

/// What the rivers near a sample want of it.
struct Section {
    /// Sums, weighted towards the nearest piece so that beds meet without a step.
    float weight = 0, bed_m = 0, depth_m = 0;
    /// From the bed (0) to the top of the bank (1).
    float rise = 1;
    /// How much of the ground's own shape is left.
    float kept = 1;
};

void carve_rivers(const std::vector<WaterPiece>& pieces, const SampleBox& box, int x0, int y0,
                  Grid<float>& height_m) {
    std::vector<Section> sections(size_of(box));
    for (const WaterPiece& piece : pieces) {
        if (piece.is_shore()) continue;
        const float bank_top = std::max(1.4F * piece.half_width, WaterPieces::kLevelCells + 1.5F);
        around(piece, piece.reach, box, 1, [&](int i, float along, float away) {
            if (away >= piece.reach) return;
            Section& section = sections[i];
            const float kept = math::smoothstep(piece.channel, piece.reach, away);
            const float weight = (1 - kept) / math::square(math::square(away * away + 1));
            // The slope carries on past the piece's ends, or each would leave a tread in a steep bed.
            section.bed_m +=
                weight *
                std::min(std::max(piece.height_m - along * piece.fall_m, piece.lowest_m), piece.highest_m);
            section.depth_m += weight * piece.depth_m;
            section.weight += weight;
            section.rise = std::min(section.rise, math::smoothstep(WaterPieces::kLevelCells, bank_top, away));
            section.kept = std::min(section.kept, kept);
        });
    }
    for (int y = 0; y < box.height; ++y) {
        float* row = height_m.row(y0 + y) + x0;
        for (int x = 0; x < box.width; ++x) {
            const Section& section = sections[y * box.width + x];
            if (section.weight == 0) continue;
            const float bed_m = section.bed_m / section.weight;
            const float bank_m = bed_m + kBankDepths * section.rise * section.depth_m / section.weight;
            // Low ground is raised to the bed but no further, so that no levee runs out into a lake or the
            // sea.
            row[x] = math::lerp(std::min(bank_m, std::max(row[x], bed_m)), row[x], section.kept);
        }
    }
}

void shape_lakes(const WaterPatch& patch, double cell_m, const SampleBox& box, int x0, int y0,
                 Grid<float>& height_m) {
    struct Shore {
        /// From the shore (0) to the end of its reach (1).
        float away = 1;
        float level_m = 0;
        float side = 1;
    };
    std::vector<Shore> shores;
    float reach_m = 0;
    for (const WaterPiece& piece : patch.pieces) {
        if (!piece.is_shore()) continue;
        shores.resize(size_of(box));
        reach_m = piece.reach * static_cast<float>(cell_m);
        around(piece, piece.reach, box, 1, [&](int i, float, float away) {
            if (away / piece.reach < shores[i].away)
                shores[i] = {away / piece.reach, piece.height_m, away > 0 ? 1.0F : -1.0F};
        });
    }
    for (const WaterPatch::LakeRun& run : patch.lakes) {
        if (run.y < box.y || run.y >= box.y + box.height) continue;
        shores.resize(size_of(box));
        for (int x = std::max(run.first, box.x); x < std::min(run.end, box.x + box.width); ++x) {
            Shore& shore = shores[(run.y - box.y) * box.width + x - box.x];
            shore = {shore.away, run.level_m, -1};
        }
    }
    for (int i = 0; i < static_cast<int>(shores.size()); ++i) {
        const auto [away, level_m, side] = shores[i];
        if (away == 1 && side > 0) continue;
        float& ground_m = height_m(x0 + i % box.width, y0 + i / box.width);
        // Heights count away from the level: up outside the lake, and down inside it.
        const float own_m = side * (ground_m - level_m);
        const float least_m = kFreeboardM + kShoreSlope * reach_m * away * (1 - away);
        const float shaped_m = std::max(least_m, own_m * math::smoothstep(0.0F, 0.6F, away));
        ground_m =
            level_m +
            side * (side > 0 ? math::lerp(shaped_m, own_m, math::smoothstep(0.6F, 1.0F, away)) : shaped_m);
    }
}

}  // namespace

void carve(const WaterPatch& patch, double cell_m, const SampleBox& box, int x0, int y0,
           Grid<float>& height_m) {
    shape_lakes(patch, cell_m, box, x0, y0, height_m);
    if (!patch.pieces.empty()) carve_rivers(patch.pieces, box, x0, y0, height_m);
    for (const auto& [x, y, bed_m] : patch.beds) {
        if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)
            height_m(x0 + x - box.x, y0 + y - box.y) = bed_m;
    }
}

struct WaterIndex::Data {
    Frame frame;
    WaterPieces pieces;
    BedSamples beds;
    /// North to south. A run's region is its lake.
    std::vector<Regions::Run> lake_runs;
    std::vector<float> levels_m;

    /// Calls `visit(run)` for the parts of `box` that are in a lake.
    template <class Visit>
    void lake_runs_in(const SampleBox& box, const Visit& visit) const {
        auto run = std::partition_point(lake_runs.begin(), lake_runs.end(),
                                        [&](const Regions::Run& each) { return each.y < box.y; });
        for (; run != lake_runs.end() && run->y < box.y + box.height; ++run) {
            const int first = std::max(run->first, box.x);
            const int end = std::min(run->end, box.x + box.width);
            if (first < end) visit(WaterPatch::LakeRun{run->y, first, end, levels_m[run->region]});
        }
    }

    /// Calls `visit(index)` for each sample of `box` in a lake.
    template <class Visit>
    void in_lakes(const SampleBox& box, const Visit& visit) const {
        lake_runs_in(box, [&](const WaterPatch::LakeRun& run) {
            for (int x = run.first; x < run.end; ++x) visit((run.y - box.y) * box.width + x - box.x);
        });
    }
};

WaterIndex::WaterIndex(const Waters& waters, const Frame& frame, Beds beds) {
    const std::vector<Reach> none;
    Data data{frame,
              WaterPieces(waters, frame),
              BedSamples(beds == Beds::settled ? waters.reaches : none, frame),
              {},
              {}};
    for (const Lake& lake : waters.lakes) {
        const std::vector<Regions::Run> runs =
            runs_inside(frame, lake.shore, static_cast<int>(data.levels_m.size()));
        data.lake_runs.insert(data.lake_runs.end(), runs.begin(), runs.end());
        data.levels_m.push_back(static_cast<float>(lake.level_m));
    }
    std::stable_sort(data.lake_runs.begin(), data.lake_runs.end(),
                     [](const Regions::Run& a, const Regions::Run& b) { return a.y < b.y; });
    data_ = std::make_shared<const Data>(std::move(data));
}

void WaterIndex::carve(int first_x, int first_y, Grid<float>& height_m) const {
    const SampleBox window{first_x, first_y, height_m.width(), height_m.height()};
    for_blocks(data_->frame, window, [&](const SampleBox& box, int x0, int y0) {
        thalweg::carve(patch(box), data_->frame.cell_m, box, x0, y0, height_m);
    });
}

WaterPatch WaterIndex::patch(const SampleBox& box) const {
    WaterPatch patch{data_->pieces.near(box, 0)};
    data_->lake_runs_in(box, [&](const WaterPatch::LakeRun& run) { patch.lakes.push_back(run); });
    for (int y = std::max(box.y, 0); y < std::min(box.y + box.height, data_->frame.height); ++y) {
        for (const BedSamples::Sample& sample : data_->beds.row(y, box.x, box.x + box.width))
            patch.beds.push_back({sample.x, y, sample.height_m});
    }
    return patch;
}

Grid<float> WaterIndex::distance_m(int first_x, int first_y, int width, int height, float cap_m) const {
    const auto cell_m = static_cast<float>(data_->frame.cell_m);
    const float cap = cap_m / cell_m;
    // Far from water, distance is smooth enough to be found on a lattice. This spacing makes the
    // work near and far about equal.
    const int spacing = std::max(1, static_cast<int>(std::sqrt(cap / 2)));
    const auto exact_to = static_cast<float>(2 * spacing);
    const float per_spacing = 1 / static_cast<float>(spacing);
    const float lattice_cap = std::max(cap, exact_to) + static_cast<float>(spacing);

    Grid<float> result(width, height, cap_m);
    for_blocks(data_->frame, {first_x, first_y, width, height}, [&](const SampleBox& box, int x0, int y0) {
        const std::vector<WaterPiece> far =
            data_->pieces.near(box, static_cast<int>(lattice_cap) + spacing + 1);
        SampleBox lattice{floor_div(box.x, spacing), floor_div(box.y, spacing), 0, 0};
        lattice.width = floor_div(box.x + box.width - 1, spacing) - lattice.x + 2;
        lattice.height = floor_div(box.y + box.height - 1, spacing) - lattice.y + 2;
        if (!far.empty()) {
            const std::vector<float> nodes = edge_distances(far, lattice, spacing, lattice_cap);
            const std::vector<float> exact = edge_distances(far, box, 1, exact_to);
            std::vector<float> rows(static_cast<std::size_t>(lattice.height) * box.width);
            for (int x = 0; x < box.width; ++x) {
                const int from_node = box.x + x - lattice.x * spacing;
                const float share = static_cast<float>(from_node % spacing) * per_spacing;
                const float* node = &nodes[from_node / spacing];
                for (int y = 0; y < lattice.height; ++y)
                    rows[y * box.width + x] =
                        math::lerp(node[y * lattice.width], node[y * lattice.width + 1], share);
            }
            for (int y = 0; y < box.height; ++y) {
                const int from_node = box.y + y - lattice.y * spacing;
                const float share = static_cast<float>(from_node % spacing) * per_spacing;
                const float* north = &rows[from_node / spacing * box.width];
                const float* close = &exact[y * box.width];
                float* out = result.row(y0 + y) + x0;
                for (int x = 0, count = box.width; x < count; ++x) {
                    const float coarse = std::max(math::lerp(north[x], north[x + count], share), close[x]);
                    const float trust = std::min(std::max(close[x] * per_spacing - 1, 0.0F), 1.0F);
                    out[x] = std::min(math::lerp(close[x], coarse, trust) * cell_m, cap_m);
                }
            }
        }
        data_->in_lakes(box, [&](int i) { result(x0 + i % box.width, y0 + i / box.width) = 0; });
    });
    return result;
}

Mask WaterIndex::mask(int first_x, int first_y, int width, int height) const {
    Mask water(width, height);
    for_blocks(data_->frame, {first_x, first_y, width, height}, [&](const SampleBox& box, int x0, int y0) {
        const auto mark = [&](int i) { water(x0 + i % box.width, y0 + i / box.width) = 1; };
        for (const WaterPiece& piece : data_->pieces.near(box, 0)) {
            around(piece, piece.half_width + 1, box, 1, [&](int i, float, float away) {
                if (away <= piece.half_width) mark(i);
            });
        }
        data_->in_lakes(box, mark);
    });
    return water;
}

}  // namespace thalweg
