// The water that runs over the ground maps, and its accounts.
#pragma once

#include "environment/drainage.hpp"
#include "environment/ground_kernels.hpp"

namespace thalweg::environment {

class SurfaceWater {
public:
    /// A longer step would hold water back, since none moves more than a cell in each.
    static constexpr double kLongestStepS = 2;

    SurfaceWater(Simd simd, int side) : simd_(simd), wants_(side) {}

    /// Step by step. It takes up to `most_steps` if they are cheap, and otherwise as few as it may.
    void flow(GroundCells& cells, double seconds, int most_steps);
    /// In one pass, after `weather_tile` has written `thirst` for every tile.
    void route(GroundCells& cells, double seconds);
    std::int32_t* thirst(const GroundCells& cells);

    void book(const GroundCells& cells, const TileTotals& totals);
    void book_left_behind(std::int64_t drops) { outflow_ += drops; }
    /// Sets a cell's water, and books the gain as a source.
    void raise(GroundCells& cells, int i, int j, std::int32_t drops);
    WaterLedger ledger() const;

    std::uint32_t add_source(Vec2 place, double m3_s);
    bool remove_source(std::uint32_t id);

    void keep(Keeper& keeper);

private:
    struct Source {
        std::uint32_t id = 0;
        Vec2 place;
        double m3_s = 0;
        /// The part of a drop that is still to come.
        double owed = 0;

        void keep(Keeper& keeper) { keeper(id, place, m3_s, owed); }
    };

    /// Calls `gain(i, j, drops)` for springs and rivers in flood, and `lose` for drains. It books the gains.
    template <class Gain, class Lose>
    void for_sources(const GroundCells& cells, double seconds, const Gain& gain, const Lose& lose);
    void step(GroundCells& cells, double seconds);
    void push_row(GroundCells& cells, int y, double seconds);
    void book_edges(const GroundCells& cells, int x, int y);
    void set(GroundCells& cells, int i, int j, std::int64_t drops);
    std::int64_t drain_pond(GroundCells& cells, int i, int j, std::int64_t wanted);

    Simd simd_;
    std::vector<Source> sources_;
    std::uint32_t last_id_ = 0;
    /// The window's recent runoff, which stands for that of the land upstream.
    double runoff_mm_ = 0;
    TileTotals weather_;
    std::int64_t sourced_ = 0;
    std::int64_t inflow_ = 0;
    std::int64_t sunk_ = 0;
    std::int64_t outflow_ = 0;

    Drainage drainage_;
    std::vector<std::int64_t> routed_;
    std::vector<std::int32_t> thirst_;
    std::vector<std::int32_t> thirst_before_;
    std::vector<std::uint8_t> chosen_;
    Wants wants_;
    /// For each tile of `wants_`, whether any may be other than 0.
    std::vector<std::uint8_t> wanting_;
};

}  // namespace thalweg::environment
