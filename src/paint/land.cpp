#include "paint/land.hpp"

#include <cmath>
#include <cstring>

#include "core/parallel.hpp"

namespace thalweg {

std::array<std::uint8_t, 256> land_table(const Legend& legend) {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t i = 0; i < legend.classes.size(); ++i) table[i] = legend.classes[i].land() ? 1 : 0;
    return table;
}

Mask land_of(const Context& ctx, const Legend& legend, const Grid<std::uint8_t>& classes) {
    const std::array<std::uint8_t, 256> table = land_table(legend);
    const int width = classes.width();
    Mask land(width, classes.height());
    parallel_rows(ctx, classes.height(), [&](int y) {
        constexpr int kStretch = 64;
        for (int first = 0; first < width; first += kStretch) {
            const int count = std::min(kStretch, width - first);
            const std::uint8_t* in = classes.row(y) + first;
            std::uint8_t* out = land.row(y) + first;
            if (std::memcmp(in, in + 1, count - 1) == 0) {
                std::memset(out, table[in[0]], count);
            } else {
                for (int x = 0; x < count; ++x) out[x] = table[in[x]];
            }
        }
    });
    return land;
}

Mask coarsen_land(const Context& ctx, const Frame& fine, const Mask& land, const Frame& coarse) {
    if (fine == coarse) return land.clone();
    const double step = coarse.cell_m / fine.cell_m;
    const auto first_of = [step](int sample) { return static_cast<int>(std::ceil((sample - 0.5) * step)); };
    Mask pooled(coarse);
    const auto pool_rows = [&](int first, int end) {
        const int width = fine.width;
        std::vector<std::uint8_t> dry(width);
        for (int y = first; y < end; ++y) {
            std::fill(dry.begin(), dry.end(), 1);
            const int end_row =
                y == coarse.height - 1 ? std::max(fine.height, first_of(y + 1)) : first_of(y + 1);
            for (int row = first_of(y); row < end_row; ++row) {
                const std::uint8_t* in = land.row(fine.row(row));
                std::uint8_t* all = dry.data();
                for (int x = 0; x < width; ++x) all[x] &= in[x];
            }
            for (int x = 0, column = first_of(0); x < coarse.width; ++x) {
                std::uint8_t all = 1;
                for (const int next = first_of(x + 1); column < next; ++column)
                    all &= dry[fine.column(column)];
                pooled(x, y) = all;
            }
        }
    };
    parallel_bands(ctx, coarse.height, pool_rows);
    return pooled;
}

}  // namespace thalweg
