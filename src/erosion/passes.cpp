#include "erosion/passes.hpp"

#include <bit>
#include <numeric>
#include <tuple>

#include "core/hash.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr std::uint32_t kNone = 0xffffffffU;

/// Two neighbouring cells in different hollows.
struct Pass {
    /// The higher cell's height, then the lower's, as an integer that orders the same way.
    std::uint64_t level;
    std::uint32_t from_hollow, to_hollow;
    std::uint32_t cell;
    int direction;

    /// A flat is all ties. Breaking them by a hash gives wandering paths where index order would give a comb.
    bool below(const Pass& other) const {
        if (level != other.level) return level < other.level;
        return mix(cell * 8ULL + direction) < mix(other.cell * 8ULL + other.direction);
    }
};

std::uint64_t ordered_bits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return bits ^ ((bits >> 31) != 0 ? 0xffffffffU : 0x80000000U);
}

/// The lowest pass between each two hollows that touch in rows [first, end), and perhaps some higher ones.
std::vector<Pass> band_passes(const Domain& domain, const Grid<float>& height_m,
                              const Grid<std::uint32_t>& hollow, int first, int end) {
    const Frame& frame = domain.frame();
    std::vector<Pass> passes;
    // Remembers where a pair of hollows last went in `passes`. A collision only leaves a spare pass.
    constexpr int kSlotBits = 12;
    std::vector<std::uint32_t> recent(1U << kSlotBits, kNone);

    const auto consider = [&](std::uint32_t cell, int direction, std::uint32_t other) {
        const std::uint32_t a = hollow[cell];
        const std::uint32_t b = hollow[other];
        const auto [low, high] = std::minmax(height_m[cell], height_m[other]);
        const Pass pass{ordered_bits(high) << 32 | ordered_bits(low), a, b, cell, direction};
        std::uint32_t& slot = recent[((a + b) * 0x9e3779b1U + (a ^ b) * 0x85ebca77U) >> (32 - kSlotBits)];
        if (slot == kNone ||
            std::minmax(a, b) != std::minmax(passes[slot].from_hollow, passes[slot].to_hollow)) {
            slot = static_cast<std::uint32_t>(passes.size());
            passes.push_back(pass);
        } else if (pass.below(passes[slot])) {
            passes[slot] = pass;
        }
    };

    // Looking east and to the three cells south meets each pair once. Outlets are all hollow 0, so the last
    // row has no pass along it, and the ends of a flat row none between them.
    const int width = frame.width;
    for (int y = first; y < std::min(end, frame.height - 1); ++y) {
        const std::uint32_t* here = hollow.row(y);
        const std::uint32_t* south = hollow.row(y + 1);
        const auto row = static_cast<std::uint32_t>(y * width);
        for (int x = 0; x < width; ++x) {
            const int east = x + 1 < width ? x + 1 : 0;
            const int west = x > 0 ? x - 1 : width - 1;
            const std::uint32_t own = here[x];
            if (((own ^ here[east]) | (own ^ south[east]) | (own ^ south[x]) | (own ^ south[west])) == 0)
                continue;
            if (own != here[east]) consider(row + x, 0, row + east);
            if (own != south[east]) consider(row + x, 1, row + width + east);
            if (own != south[x]) consider(row + x, 2, row + width + x);
            if (own != south[west]) consider(row + x, 3, row + width + west);
        }
    }
    return passes;
}

/// Boruvka's minimum spanning tree: every group of hollows takes its lowest pass, until one group is left.
std::vector<Pass> spanning_tree(std::vector<std::vector<Pass>>& bands, std::uint32_t hollows) {
    std::vector<std::uint32_t> parent(hollows);
    std::iota(parent.begin(), parent.end(), 0U);
    const auto group = [&](std::uint32_t hollow) {
        while (parent[hollow] != hollow) hollow = parent[hollow] = parent[parent[hollow]];
        return hollow;
    };

    std::vector<Pass> tree;
    tree.reserve(hollows);
    std::vector<const Pass*> lowest(hollows);
    while (tree.size() + 1 < hollows) {
        std::fill(lowest.begin(), lowest.end(), nullptr);
        for (std::vector<Pass>& passes : bands) {
            std::size_t kept = 0;
            for (const Pass& pass : passes) {
                const std::uint32_t a = parent[pass.from_hollow];
                const std::uint32_t b = parent[pass.to_hollow];
                if (a == b) continue;
                const Pass* moved = &(passes[kept++] = pass);
                if (lowest[a] == nullptr || moved->below(*lowest[a])) lowest[a] = moved;
                if (lowest[b] == nullptr || moved->below(*lowest[b])) lowest[b] = moved;
            }
            passes.resize(kept);
        }
        for (const Pass* pass : lowest) {
            if (pass == nullptr) continue;
            const std::uint32_t a = group(pass->from_hollow);
            const std::uint32_t b = group(pass->to_hollow);
            if (a == b) continue;
            parent[std::max(a, b)] = std::min(a, b);
            tree.push_back(*pass);
        }
        // A parent has the smaller number, so one pass upwards points every hollow at its group.
        for (std::uint32_t& above : parent) above = parent[above];
    }
    return tree;
}

}  // namespace

std::vector<Spill> find_spills(const Context& ctx, const Domain& domain, const Grid<float>& height_m,
                               const Grid<std::uint32_t>& hollow, std::uint32_t hollows) {
    std::vector<std::vector<Pass>> bands(band_count(domain.frame().height));
    parallel_bands(ctx, domain.frame().height, [&](int first, int end) {
        bands[first / kBandRows] = band_passes(domain, height_m, hollow, first, end);
    });
    const std::vector<Pass> tree = spanning_tree(bands, hollows);

    // Peel the tree's leaves. A leaf's one remaining pass, which is the XOR of all that it has left, leads
    // towards hollow 0.
    std::vector<std::uint32_t> degree(hollows);
    std::vector<std::uint32_t> remaining(hollows);
    for (std::uint32_t i = 0; i < tree.size(); ++i) {
        for (const std::uint32_t side : {tree[i].from_hollow, tree[i].to_hollow}) {
            ++degree[side];
            remaining[side] ^= i;
        }
    }
    std::vector<Spill> spills(hollows - 1);
    for (std::uint32_t start = 1; start < hollows; ++start) {
        for (std::uint32_t leaf = start; leaf != 0 && degree[leaf] == 1;) {
            const Pass& pass = tree[remaining[leaf]];
            const bool forwards = pass.from_hollow == leaf;
            const auto x = static_cast<int>(pass.cell % domain.frame().width);
            const std::uint32_t other = pass.cell + domain.steps()[domain.link(x, pass.direction)];
            spills[leaf - 1] =
                forwards ? Spill{pass.cell, pass.direction} : Spill{other, opposite(pass.direction)};
            const std::uint32_t next = forwards ? pass.to_hollow : pass.from_hollow;
            degree[leaf] = 0;
            --degree[next];
            remaining[next] ^= remaining[leaf];
            leaf = next;
        }
    }
    return spills;
}

}  // namespace thalweg
