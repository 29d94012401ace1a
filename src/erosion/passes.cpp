#include "erosion/passes.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "core/hash.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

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

/// Keeps the lowest of the passes between each two hollows, and perhaps some higher ones.
class LowPasses {
public:
    void add(const Pass& pass) {
        const std::uint64_t pair = std::uint64_t{std::min(pass.from_hollow, pass.to_hollow)} << 32 |
                                   std::max(pass.from_hollow, pass.to_hollow);
        Recent& recent = recent_[pair * 0x9e3779b97f4a7c15U >> (64 - kSlotBits)];
        if (recent.pair != pair) {
            recent = {pair, passes_.size()};
            passes_.push_back(pass);
        } else if (pass.below(passes_[recent.index])) {
            passes_[recent.index] = pass;
        }
    }

    std::vector<Pass> take() { return std::move(passes_); }

private:
    /// Where a pair of hollows last went in `passes_`. A collision only leaves a spare pass.
    struct Recent {
        std::uint64_t pair = 0;
        std::size_t index = 0;
    };
    static constexpr int kSlotBits = 12;

    std::vector<Recent> recent_{std::size_t{1} << kSlotBits};
    std::vector<Pass> passes_;
};

/// For each of `columns`, a bit for each of the first four directions that leads into another hollow. Looking
/// east and to the three cells south meets each pair of cells once.
void mark_divides(const Grid<std::uint32_t>& hollow, int y, Domain::Span columns, std::uint8_t* marks) {
    const std::uint32_t* here = hollow.row(y);
    const std::uint32_t* south = hollow.row(y + 1);
    const auto mark = [=](int x, int west, int east) {
        const auto bit = [own = here[x]](std::uint32_t other, int value) { return own != other ? value : 0; };
        marks[x] = static_cast<std::uint8_t>(bit(here[east], 1) | bit(south[east], 2) | bit(south[x], 4) |
                                             bit(south[west], 8));
    };
    const int last = hollow.width() - 1;
    for (int x = std::max(columns.first, 1), end = std::min(columns.end, last); x < end; ++x)
        mark(x, x - 1, x + 1);
    mark(0, last, std::min(1, last));
    mark(last, std::max(last - 1, 0), 0);
}

/// Holds each cell of row `y` that is inside, or has a neighbour inside in this row or the next.
Domain::Span near_domain(const Domain& domain, int y) {
    const int width = domain.frame().width;
    Domain::Span near{width, 0};
    for (const Domain::Span span : {domain.span(y), domain.span(y + 1)}) {
        if (span.first == span.end) continue;
        if (span.first == 0 || span.end == width) return {0, width};
        near = {std::min(near.first, span.first - 1), std::max(near.end, span.end + 1)};
    }
    return near;
}

/// Outlets are all hollow 0, so the last row has no pass along it, and the ends of a flat row none between
/// them.
std::vector<Pass> band_passes(const Domain& domain, const Grid<float>& height_m,
                              const Grid<std::uint32_t>& hollow, int first, int end) {
    const Frame& frame = domain.frame();
    LowPasses passes;
    std::vector<std::uint8_t> marks(frame.width + 16);
    for (int y = first; y < std::min(end, frame.height - 1); ++y) {
        const Domain::Span columns = near_domain(domain, y);
        std::ranges::fill(marks, 0);
        mark_divides(hollow, y, columns, marks.data());
        for (int x = columns.first; x < columns.end; x += 16) {
            // Four bits for each of sixteen cells.
            std::array<std::uint64_t, 2> words{};
            std::memcpy(words.data(), &marks[x], sizeof words);
            for (std::uint64_t bits = words[0] | words[1] << 4; bits != 0; bits &= bits - 1) {
                const int bit = std::countr_zero(bits);
                const int column = x + bit / 8 + (bit & 4) * 2;
                const int direction = bit & 3;
                const auto cell = static_cast<std::uint32_t>(hollow.index(column, y));
                const std::uint32_t other = cell + domain.steps()[domain.link(column, direction)];
                const std::uint64_t level = ordered_bits(std::max(height_m[other], height_m[cell])) << 32 |
                                            ordered_bits(std::min(height_m[cell], height_m[other]));
                passes.add({level, hollow[cell], hollow[other], cell, direction});
            }
        }
    }
    return passes.take();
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
