// Ground that arrives a band at a time, put on another grid.
#pragma once

#include <memory>

#include "export/source.hpp"

namespace thalweg {

/// Heights go through a Catmull-Rom kernel and layers through a tent, each widened onto a coarser grid so
/// that it averages. Corners and planes come through as they are. The result does not depend on how the rows
/// are banded.
class GroundResampler {
public:
    /// No height leaves `elevation_m` unless those that it is made from do.
    GroundResampler(const Frame& from, const ExportGrid& to, int layers, const Range<double>& elevation_m,
                    ExportSource::TakeBand take);
    GroundResampler(const GroundResampler&) = delete;
    GroundResampler& operator=(const GroundResampler&) = delete;
    ~GroundResampler();

    /// Takes the next rows of `from`, and hands on those of `to` that they complete.
    void add(const Context& ctx, const GroundBand& band);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg
