#include "climate/transport.hpp"

namespace thalweg {
namespace {

/// Rows near a pole mix as if they were this wide. They are uniform either way, and floats keep their digits.
constexpr float kLeastWidth = 0.2F;
/// Keeps an echo that dies along its row from becoming a denormal, which is slow.
constexpr float kFaintest = 1e-20F;

/// The weight of the cell from which `flux` comes through a face.
template <class V>
V weight(const V& flux, const V& conductance) {
    return larger(larger(flux, conductance + 0.5F * flux), 0.0F);
}

}  // namespace

template <class V>
Transport<V>::Transport(const Cells& cells, const Grid<Flow<V>>& flow, Carried carried, Ruler ruler)
    : ruler_(ruler), widths_(cells.widths), outflow_(cells.frame) {
    const Frame& frame = cells.frame;
    for (int rows = frame.height;; rows = (rows + 1) / 2) {
        levels_.push_back({Grid<Cell>(frame.width, rows), Grid<V>(frame.width, levels_.empty() ? 0 : rows)});
        if (rows == 1 || ruler == Ruler::wind) break;
    }
    Grid<Cell>& fine = levels_[0].cells;
    const auto half_per_m = static_cast<float>(0.5 / frame.cell_m);
    const auto half_per_m2 = static_cast<float>(0.5 / (frame.cell_m * frame.cell_m));
    const auto join = [&](std::size_t from, std::size_t to, const V& flux, const V& conductance, V& forward,
                          V& back) {
        forward = weight<V>(flux, conductance);
        back = weight<V>(-flux, conductance);
        outflow_[from] += carried == Carried::amount ? forward : back;
        outflow_[to] += carried == Carried::amount ? back : forward;
    };
    for (int y = 0; y < frame.height; ++y) {
        const float along = half_per_m2 / std::max(widths_[y], kLeastWidth);
        const float face = 0.5F * (widths_[y] + widths_[frame.row(y - 1)]);
        for (int x = 0; x < frame.width; ++x) {
            const std::size_t i = fine.index(x, y);
            if (frame.wraps || x + 1 < frame.width) {
                const std::size_t j = fine.index(frame.column(x + 1), y);
                join(i, j, (flow[i].east + flow[j].east) * half_per_m,
                     (flow[i].mixing + flow[j].mixing) * along, fine[j].west, fine[i].east);
            }
            if (y > 0) {
                const std::size_t j = fine.index(x, y - 1);
                join(i, j, (flow[i].north + flow[j].north) * (face * half_per_m),
                     (flow[i].mixing + flow[j].mixing) * (face * half_per_m2), fine[j].south, fine[i].north);
            }
        }
    }
}

// The Thomas algorithm on all of a row but its last cell, which closes the ring.
template <class V>
void Transport<V>::factor(Grid<Cell>& cells) {
    const int last = cells.width() - 1;
    for (int y = 0; y < cells.height(); ++y) {
        Cell* row = cells.row(y);
        V passed = 0.0F;
        V echo = 1.0F;
        for (int x = 0; x < last; ++x) {
            Cell& cell = row[x];
            cell.inverse = 1.0F / (cell.centre - cell.west * passed);
            passed = cell.east * cell.inverse;
            cell.echo = echo = cell.west * cell.inverse * echo + kFaintest;
        }
        echo = 1.0F;
        for (int x = last - 1; x >= 0; --x)
            row[x].echo = echo = row[x].echo + row[x].east * row[x].inverse * echo;
        Cell& end = row[last];
        end.inverse = 1.0F / (end.centre - end.west * row[last - 1].echo - end.east * row[0].echo);
    }
}

// Adds pairs of rows. Their centres lie twice as far apart, so the mixing between pairs is halved.
template <class V>
void Transport<V>::merge_rows(const Grid<Cell>& fine, Grid<Cell>& coarse) {
    for (int y = 0; y < coarse.height(); ++y) {
        const bool pair = 2 * y + 1 < fine.height();
        for (int x = 0; x < coarse.width(); ++x) {
            Cell& merged = coarse(x, y);
            merged = fine(x, 2 * y);
            if (pair) {
                const Cell& lower = fine(x, 2 * y + 1);
                merged.west += lower.west;
                merged.east += lower.east;
                merged.centre += lower.centre - lower.north - merged.south;
                merged.south = lower.south;
            }
            if (y == 0) continue;
            Cell& above = coarse(x, y - 1);
            const V excess = -0.5F * smaller(merged.north, above.south);
            merged.north += excess;
            merged.centre += excess;
            above.south += excess;
            above.centre += excess;
        }
    }
}

template <class V>
void Transport<V>::relax_row(const Grid<Cell>& cells, int y, Grid<V>& values) {
    const int last = cells.width() - 1;
    const Cell* row = cells.row(y);
    const V* above = values.row(std::max(y - 1, 0));
    const V* below = values.row(std::min(y + 1, cells.height() - 1));
    V* out = values.row(y);
    const auto given = [&](int x) {
        return row[x].source + row[x].north * above[x] + row[x].south * below[x];
    };
    V value = 0.0F;
    for (int x = 0; x < last; ++x) out[x] = value = (given(x) + row[x].west * value) * row[x].inverse;
    for (int x = last - 2; x >= 0; --x) out[x] = value = out[x] + row[x].east * row[x].inverse * value;
    const V end =
        (given(last) + row[last].west * out[last - 1] + row[last].east * out[0]) * row[last].inverse;
    for (int x = 0; x < last; ++x) out[x] += row[x].echo * end;
    out[last] = end;
}

template <class V>
void Transport<V>::cycle(std::size_t level, Grid<V>& values) {
    const Grid<Cell>& cells = levels_[level].cells;
    const int rows = cells.height();
    const int width = cells.width();
    if (ruler_ == Ruler::wind) {
        // One of the two sweeps runs with the wind, and so carries its news right across the grid.
        for (int y = 0; y < rows; ++y) relax_row(cells, y, values);
        for (int y = rows - 1; y >= 0; --y) relax_row(cells, y, values);
        return;
    }
    // Odd rows, then even ones, which leaves an error in the odd rows' balance alone.
    const auto relax = [&](int first) {
        for (int y = first; y < rows; y += 2) relax_row(cells, y, values);
    };
    relax(1);
    relax(0);
    if (rows == 1) return;

    Level& coarse = levels_[level + 1];
    std::fill(coarse.values.begin(), coarse.values.end(), V(0.0F));
    for (int x = 0; x < width; ++x) coarse.cells(x, coarse.cells.height() - 1).source = 0.0F;
    for (int y = 1; y < rows; y += 2) {
        const V* own = values.row(y);
        const V* above = values.row(y - 1);
        const V* below = values.row(std::min(y + 1, rows - 1));
        for (int x = 0; x < width; ++x) {
            const Cell& cell = cells(x, y);
            coarse.cells(x, y / 2).source = cell.source + cell.west * own[x > 0 ? x - 1 : width - 1] +
                                            cell.east * own[x + 1 < width ? x + 1 : 0] +
                                            cell.north * above[x] + cell.south * below[x] -
                                            cell.centre * own[x];
        }
    }
    cycle(level + 1, coarse.values);
    for (int y = 0; y < rows; y += 2) {
        for (int x = 0; x < width; ++x) values(x, y) += coarse.values(x, y / 2);
    }
    relax(1);
    relax(0);
}

template <class V>
void Transport<V>::solve(const Grid<Exchange<V>>& exchange, int cycles, Grid<V>& values) {
    Grid<Cell>& fine = levels_[0].cells;
    for (int y = 0; y < fine.height(); ++y) {
        for (int x = 0; x < fine.width(); ++x) {
            fine(x, y).centre = outflow_(x, y) + exchange(x, y).decay * widths_[y];
            fine(x, y).source = exchange(x, y).source * widths_[y];
        }
    }
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        if (level > 0) merge_rows(levels_[level - 1].cells, levels_[level].cells);
        factor(levels_[level].cells);
    }
    for (int i = 0; i < cycles; ++i) cycle(0, values);
}

template class Transport<float>;
template class Transport<Months>;

}  // namespace thalweg
