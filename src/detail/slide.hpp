#pragma once

#include <array>

#include "detail/sheet.hpp"

namespace thalweg {

/// One pass of talus, a row at a time. It looks only at the runs near one that the last pass moved.
class Slide {
public:
    /// A sample's gain depends on its neighbours' slopes.
    static constexpr int kReach = 2;
    /// How many rows a pass may take before the next has its turn.
    static constexpr int kMostRows = 16;

    /// What a row sheds, as in `Shed`. It is 0 outside the runs that are `shedding`.
    struct Row {
        Buffer<float> x, y;
        Runs shedding;
    };

    /// Leaves `ground`, which is whole runs, exact but for `margin` samples at its rim. `spare_a` is the drop
    /// over one cell at which each sample stands.
    Slide(const SampleWindow& ground, int margin, Sheet& sheet);

    /// Weighs row `y` of the ground, and then moves the row above, whose heights it had to read. The `last`
    /// pass, if there is one, must be at least `kReach` rows ahead.
    void step(int y, const Slide* last);

private:
    static constexpr int kRows = 3;
    static constexpr int kFlagRows = kMostRows + 2 * kReach;

    void choose(int y, const Slide* last);
    void weigh(int y);
    void move(int y);

    SampleWindow ground_;
    int margin_;
    Sheet* sheet_;
    Runs within_, chosen_;
    /// Of the last few rows.
    std::array<Row, kRows> rows_;
    /// The runs within `kReach` columns of a sample that sheds.
    std::array<Runs, kFlagRows> stirred_;
};

}  // namespace thalweg
