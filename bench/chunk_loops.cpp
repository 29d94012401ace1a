// How near a chunk's hot loops come to the machine's limits, on chunks of the world that it is given.
//
// Each loop runs alone, again and again, so its planes are in the core's own cache. Operations are counted
// for each lane, from the loop's code as it is compiled for AVX-512.
#include <fmt/core.h>

#include <map>

#include "chunk/materials.hpp"
#include "chunk/patterns.hpp"
#include "chunk/river_search.hpp"
#include "limits.hpp"
#include "runtime/api_columns.hpp"
#include "runtime/open_world.hpp"

namespace thalweg {
namespace {

constexpr double kOctaveOps = 104;
/// A cubic down the columns, and one along the rows, which first brings its four values into place.
constexpr double kDownOps = 9;
constexpr double kAcrossOps = 13;

/// What a loop does for one chunk.
struct Work {
    double bytes = 0;
    double operations = 0;
    double divisions = 0;
    double roots = 0;
    double accesses = 0;

    Work operator*(double count) const {
        return {bytes * count, operations * count, divisions * count, roots * count, accesses * count};
    }
    Work operator+(const Work& more) const {
        return {bytes + more.bytes, operations + more.operations, divisions + more.divisions,
                roots + more.roots, accesses + more.accesses};
    }
};

/// Each loop's means over the chunks on which it was timed, for one of a chunk's own columns.
class Tally {
public:
    template <class Loop>
    void time(const std::string& name, const Work& work, const Loop& loop) {
        constexpr int kRepeats = 8;
        Sum& sum = sums_[name];
        sum.seconds += least_seconds(3,
                                     [&] {
                                         for (int k = 0; k < kRepeats; ++k) loop();
                                     }) /
                       kRepeats;
        sum.work = sum.work + work;
        sum.columns += kChunkColumns;
    }

    std::vector<HotLoop> means() const {
        std::vector<HotLoop> loops;
        for (const auto& [name, sum] : sums_) {
            const Work each = sum.work * (1 / sum.columns);
            loops.push_back({.name = name,
                             .ns = 1e9 * sum.seconds / sum.columns,
                             .cache_bytes = each.bytes,
                             .operations = each.operations,
                             .divisions = each.divisions,
                             .roots = each.roots,
                             .accesses = each.accesses});
        }
        return loops;
    }

private:
    struct Sum {
        double seconds = 0;
        double columns = 0;
        Work work;
    };
    std::map<std::string, Sum> sums_;
};

double columns_in(const PlaneRuns& runs) {
    return static_cast<double>(runs.size() * kRunLength);
}

Work work_of(const RiverFinder::Search& search) {
    using namespace river_search;  // NOLINT(google-build-using-namespace)
    const Work shortlist{.operations = 45, .divisions = 1, .roots = 1};
    const Work contend{.operations = 21, .roots = 1};
    const Work rival{.operations = 31, .roots = 1};
    const Work describe{.bytes = 4 * kMembers, .operations = 95, .divisions = 1};
    Work work = shortlist * static_cast<double>(search.count * kBlockSlots) + Work{.bytes = 4} * kPlaneSize;
    for (int block = 0; block < kBlocks; ++block) {
        if (!search.feels(block)) continue;
        const auto listed = [&](const std::int32_t* bits) {
            int count = 0;
            for (Index word = 0; word * 32 < search.count; ++word)
                count += std::popcount(static_cast<std::uint32_t>(bits[word * kBlockSlots + block]));
            return count;
        };
        int described = 0;
        for (int k = 0; k < kBlockSize; ++k) {
            const int i = (block / kBlocksAcross * kBlock + k / kBlock) * kPlaneSide +
                          block % kBlocksAcross * kBlock + k % kBlock;
            const bool stream = search.family[i] == static_cast<int>(Family::mountain_stream);
            described += search.planes[kBank][i] < (stream ? kStreamsEndM : kRiverReachM) ? 1 : 0;
        }
        work = work + (Work{.bytes = 4} + contend * listed(search.contenders)) * kBlockSize +
               (describe + rival * listed(search.rivals)) * described;
    }
    return work;
}

Work work_of(const Workbench& bench, const Blocks& blocks) {
    const Work cell{.operations = 240, .divisions = 2};
    Work work = Work{.bytes = 4} * columns_in(bench.focus());
    SpotLattice(bench, blocks.purpose, blocks.cell_m, blocks.radius_m.hi, blocks.share)
        .for_batches(bench.simd(), [&](const Spots& spots) {
            work = work + cell * Spots::kCount;
            for (int k = 0; k < Spots::kCount; ++k) {
                const float size = Dice{spots.bits[k]}.unit(1);
                const float radius_m = math::lerp(blocks.radius_m.lo, blocks.radius_m.hi, size * size * size);
                const float rows =
                    held(spots.y[k] + radius_m, 0, kPlaneSide) - held(spots.y[k] - radius_m, 0, kPlaneSide);
                work = work +
                       Work{.operations = 17} * (spots.stands[k] * double{rows} * (radius_m < 3.9F ? 8 : 16));
            }
        });
    return work;
}

/// For a chunk that `bench` has begun. `chunk` is the finished one.
void time_loops(Workbench& bench, Chunk& chunk, Tally& tally) {
    const Simd simd = bench.simd();
    const ChunkContext& context = bench.context();
    const double worked = columns_in(kWorkedRows);
    const auto time = [&](const char* name, const Work& work, const auto& loop) {
        tally.time(name, work, [&] {
            bench.clear_spares();
            loop();
        });
    };
    std::vector<thalweg_column> columns(kChunkColumns);
    time("columns for the C API", Work{.bytes = 13 + 20, .operations = 13, .accesses = 4} * kChunkColumns,
         [&] { copy_columns(simd, chunk, columns.data()); });
    time("noise, one octave", Work{.bytes = 4, .operations = kOctaveOps + 1} * worked, [&] {
        bench.noise({"fray", 5}, [](Column, Whereabouts own) { return own; });
    });
    const Work spreading = Work{.operations = kAcrossOps} * Spread::kLinesSize;
    time("knots spread over a plane", spreading + Work{.bytes = 4, .operations = kDownOps} * worked,
         [&] { bench.plane_of([spread = bench.spread(Trait::slope)](Column i) { return spread[i]; }); });

    const std::vector<float> heights(context.samples.size() + 2 * std::size_t{kRunLength}, 1);
    Slab<float> spare;
    time("stored heights, upsampled",
         Work{.operations = kAcrossOps} * (context.base_y.lines * kMostPlaces) +
             Work{.bytes = 4, .operations = kDownOps} * kPlaneSize,
         [&] {
             interpolate_plane(simd, context.base_x, context.base_y, heights.data(), context.base_x.lines,
                               spare, bench.spare_plane());
         });
    for (const Blocks& blocks : {Blocks{"crags", 7.5, 1, {4.5F, 7.5F}}, {"talus", 6, 0.7F, {0.9F, 2.8F}}}) {
        time(fmt::format("blocks of rock: {}", blocks.purpose).c_str(), work_of(bench, blocks),
             [&] { lay_blocks(bench, blocks); });
    }
    if (!context.rivers.empty()) {
        RiverFinder finder;
        finder.find(simd, context.rivers);
        time("nearest rivers", work_of(finder.search()), [&] { finder.find(simd, context.rivers); });
    }

    // Shores, lakes and snow would add loops that are not counted here.
    const bool by_water = bench.least(bench.knots(Trait::sea_m)) < 60 || bench.lake_m() != nullptr;
    if (by_water || !bench.focus()
                         .above(simd, bench.base_m(), static_cast<float>(bench.settings().snow_line_m) - 80)
                         .empty())
        return;
    float* water_m = lay_standing_water(bench, bench.kept_plane());
    Coat* coats = bench.kept_integers();
    std::fill_n(coats, kPlaneSize, coat(kTurf, Material::soil, 1));
    time("turf and materials",
         spreading + Work{.operations = 4 * kOctaveOps + 14} * kKnots +
             Work{.bytes = 24, .operations = 53, .roots = 1} * columns_in(kOwnRows) +
             Work{.bytes = 9, .operations = 10} * kChunkColumns,
         [&] { dress(bench, bench.base_m(), water_m, coats, chunk); });
    if (context.rivers.empty()) return;
    bench.focus_on(kSkirtedRows.with(simd, bench.rivers().family, static_cast<int>(Family::braided_river)));
    if (bench.focus().size() < 100) return;
    time("the shape of a braided river",
         spreading + Work{.bytes = 96, .operations = 709, .divisions = 2} * columns_in(bench.focus()),
         [&] { kBraidedRiver.shape(bench, nullptr); });
}

/// Every land chunk of a coarse lattice, and every chunk of a finer one that has a braided river.
void measure(const OpenWorld& world, Simd simd) {
    ChunkScratch scratch(simd);
    const auto chunk = std::make_unique<Chunk>();
    Tally tally;
    const Frame& base = world.facts().settings.base;
    for (int y = 0; y * kChunkSide < base.extent_y_m(); y += 4) {
        for (int x = 0; x * kChunkSide < base.extent_x_m(); x += 4) {
            if (world.coarse_height_m(x * kChunkSide, y * kChunkSide) <= world.facts().settings.sea_level_m)
                continue;
            world.chunk(x, y, scratch, *chunk);
            if ((x % 12 != 0 || y % 12 != 0) && std::ranges::count(chunk->family, Family::braided_river) == 0)
                continue;
            scratch.bench().begin(world.chunk_world(), world.chunk_source(), x, y);
            time_loops(scratch.bench(), *chunk, tally);
        }
    }
    const Limits limits = measure_limits(simd);
    print_limits(limits);
    fmt::print("For one column of a chunk:\n");
    print_hot_loops(limits, tally.means());
}

}  // namespace
}  // namespace thalweg

int main(int argc, char** argv) try {
    const auto simd = thalweg::parse_simd(argc == 3 ? argv[2] : "best");
    const auto levels = thalweg::supported_simd_levels();
    if (argc < 2 || argc > 3 || std::ranges::count(levels, simd) == 0)
        throw std::runtime_error("usage: thalweg_bench_chunk_loops WORLD [a SIMD level of this machine]");
    thalweg::measure(thalweg::OpenWorld(argv[1]), *simd);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
