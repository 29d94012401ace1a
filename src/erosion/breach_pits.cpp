// The least-cost breaching of Lindsay (2016): flood outward from a pit, lowest cell first, until the water
// finds a way down. Cutting only ever lowers a cell onto a lower one, so it makes no new pit.
#include "erosion/breach_pits.hpp"

#include <queue>
#include <unordered_set>

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "erosion/domain.hpp"

namespace thalweg {
namespace {

using Cells = std::vector<std::uint32_t>;

class Breacher {
public:
    Breacher(const Frame& frame, const Mask& land, const Mask& spared, float lowest_m, Grid<float>& height_m)
        : frame_(frame), land_(&land), spared_(&spared), lowest_m_(lowest_m), height_m_(&height_m) {}

    Cells pits_in(int first, int end) const {
        Cells pits;
        std::vector<std::uint8_t> suspect(frame_.width, 1);
        const int last = frame_.width - 1;
        for (int y = std::max(first, 1); y < std::min(end, frame_.height - 1); ++y) {
            const float* north = height_m_->row(y - 1);
            const float* row = height_m_->row(y);
            const float* south = height_m_->row(y + 1);
            const std::uint8_t* land = land_->row(y);
            std::uint8_t* flags = suspect.data();
            for (int x = 1; x < last; ++x) {
                const float least_m =
                    std::min(std::min(north[x], south[x]), std::min(row[x - 1], row[x + 1]));
                flags[x] = land[x] & static_cast<std::uint8_t>(least_m >= row[x]);
            }
            for (int x = 0; x <= last; ++x) {
                const std::uint32_t cell = y * frame_.width + x;
                if (flags[x] != 0 && is_pit(cell)) pits.push_back(cell);
            }
        }
        return pits;
    }

    void breach(std::uint32_t pit, Breached& breached) {
        if (!is_pit(pit)) return;
        const Cells path = way_out(pit);
        if (path.empty()) ++breached.left;
        float from_m = (*height_m_)[pit];
        for (auto cell = path.rbegin(); cell != path.rend() && (*land_)[*cell] != 0; ++cell) {
            float& height_m = (*height_m_)[*cell];
            from_m = std::min(height_m, below(from_m));
            breached.cut_m += height_m - from_m;
            height_m = from_m;
        }
    }

private:
    struct Step {
        std::uint32_t cell = 0;
        /// The step before.
        std::uint32_t from = 0;
        /// The highest that a channel can be here.
        float bed_m = 0;
    };

    static float below(float height_m) { return height_m - least_rise(height_m); }

    bool is_spared(std::uint32_t cell) const { return !spared_->empty() && (*spared_)[cell] != 0; }
    bool is_outlet(std::uint32_t cell) const {
        const auto i = static_cast<int>(cell);
        return (*land_)[cell] == 0 || frame_.on_edge(i % frame_.width, i / frame_.width);
    }
    /// `cell` must not lie on the frame's edge.
    std::array<std::uint32_t, 8> neighbours(std::uint32_t cell) const {
        const int x = static_cast<int>(cell) % frame_.width;
        const int y = static_cast<int>(cell) / frame_.width;
        std::array<std::uint32_t, 8> cells{};
        for (int k = 0; k < 8; ++k) cells[k] = (y + kStepY[k]) * frame_.width + frame_.column(x + kStepX[k]);
        return cells;
    }
    bool is_pit(std::uint32_t cell) const {
        if (is_outlet(cell) || is_spared(cell)) return false;
        return std::ranges::none_of(
            neighbours(cell), [&](std::uint32_t other) { return (*height_m_)[other] < (*height_m_)[cell]; });
    }

    /// From the channel's end back to the cell beside the pit; empty if there is none.
    Cells way_out(std::uint32_t pit) const {
        // A flat is all ties. Breaking them by a hash gives wandering paths.
        using Entry = std::tuple<float, std::uint64_t, std::uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        std::vector<Step> steps{{pit, 0, (*height_m_)[pit]}};
        std::unordered_set<std::uint32_t> seen{pit};
        for (open.emplace(0.0F, 0, 0); !open.empty();) {
            const std::uint32_t k = std::get<2>(open.top());
            open.pop();
            const Step step = steps[k];
            if (step.bed_m <= lowest_m_ && (*land_)[step.cell] != 0) break;
            if (k > 0 && (is_outlet(step.cell) || (*height_m_)[step.cell] <= step.bed_m)) {
                Cells path;
                for (std::uint32_t i = k; i > 0; i = steps[i].from) path.push_back(steps[i].cell);
                return path;
            }
            for (const std::uint32_t cell : neighbours(step.cell)) {
                if (is_spared(cell) || !seen.insert(cell).second) continue;
                open.emplace((*height_m_)[cell], mix(cell), static_cast<std::uint32_t>(steps.size()));
                steps.push_back({cell, k, below(step.bed_m)});
            }
        }
        return {};
    }

    Frame frame_;
    const Mask* land_;
    const Mask* spared_;
    float lowest_m_;
    Grid<float>* height_m_;
};

}  // namespace

Breached breach_pits(const Context& ctx, const Frame& frame, const Mask& land, const Mask& spared,
                     float lowest_m, Grid<float>& height_m) {
    Breacher breacher(frame, land, spared, lowest_m, height_m);
    Cells pits = parallel_reduce(
        ctx, frame.height, Cells(), [&](int first, int end) { return breacher.pits_in(first, end); },
        [](Cells& all, const Cells& part) { all.insert(all.end(), part.begin(), part.end()); });
    // The lowest first, so that higher ones soon find its channel.
    std::ranges::sort(pits, {}, [&](std::uint32_t cell) { return std::pair(height_m[cell], mix(cell)); });
    Breached breached;
    for (const std::uint32_t pit : pits) breacher.breach(pit, breached);
    return breached;
}

}  // namespace thalweg
