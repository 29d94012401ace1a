// The steady balance of something that drifts, mixes, decays and is supplied:
//
//     decay q + u . grad q - div(mixing grad q) = source
//
// Heat, moisture, the pressure under a monsoon and the ocean's gyres all take this form.
#pragma once

#include <vector>

#include "climate/months.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// The shape of a grid's cells. Nothing crosses an edge that does not wrap.
struct Cells {
    Frame frame;
    /// For each row, its cells' width as a share of their height, which is `frame.cell_m`.
    std::vector<float> widths;
};

/// `V` is `float`, or `Months` for twelve balances at once.
template <class V>
struct Flow {
    V east;
    V north;
    V mixing;
};

template <class V>
struct Exchange {
    V decay;
    V source;
};

enum class Carried {
    property,  ///< Like temperature, which converging winds do not pile up.
    amount,    ///< Like water, which they do: div(u q) stands for u . grad q.
};

/// Which of the two carries things from row to row.
enum class Ruler { mixing, wind };

/// Finite volumes with Spalding's (1972) hybrid fluxes, solved by multigrid that merges rows and solves each
/// row exactly. So no column is special, and the narrow cells at a pole cost nothing extra.
template <class V>
class Transport {
public:
    Transport(const Cells& cells, const Grid<Flow<V>>& flow, Carried carried, Ruler ruler = Ruler::mixing);

    /// Brings `values` nearer to the balance: the nearer, the more `cycles`.
    void solve(const Grid<Exchange<V>>& exchange, int cycles, Grid<V>& values);

private:
    /// centre q = west q_west + east q_east + north q_north + south q_south + source.
    struct Cell {
        V west, east, north, south, centre, source;
        /// The row's factors: 1 / pivot, and the answer to a unit value in the row's last cell.
        V inverse, echo;
    };
    struct Level {
        Grid<Cell> cells;
        Grid<V> values;
    };

    static void factor(Grid<Cell>& cells);
    static void merge_rows(const Grid<Cell>& fine, Grid<Cell>& coarse);
    static void relax_row(const Grid<Cell>& cells, int y, Grid<V>& values);
    void cycle(std::size_t level, Grid<V>& values);

    Ruler ruler_;
    std::vector<float> widths_;
    /// The finest level's centres, without decay.
    Grid<V> outflow_;
    std::vector<Level> levels_;
};

extern template class Transport<float>;
extern template class Transport<Months>;

}  // namespace thalweg
