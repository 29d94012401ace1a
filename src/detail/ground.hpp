#pragma once

#include "detail/classes.hpp"
#include "detail/sheet.hpp"
#include "detail/upsample.hpp"

namespace thalweg {

/// Lays the geology on a sheet, a strip at a time.
class BaseGround {
public:
    /// With `through_samples` the heights pass through the geology's own; without, they are smoother, which
    /// hides its grid.
    BaseGround(const Patch& patch, bool through_samples);

    /// Sets `base_m`, `height_m` and `dry`.
    void lay(const SampleWindow& part, Sheet& sheet) const;

private:
    const Patch* patch_;
    /// Each is empty where it is not needed.
    Patch::Values sharpened_m_, sunken_;
};

/// What the passes need to know of the land.
class GroundTraits {
public:
    GroundTraits(Simd simd, const Patch& patch, const DetailSource& source, const ClassRules& rules,
                 ClassPatch& classes);

    /// Empties the planes of `sheet` to which the classes add nothing.
    void drop_idle_planes(Sheet& sheet) const;
    /// Sets `base_slope`, `channel_m`, `hillside`, `hardness`, `bare` and what the classes add, once the base
    /// is laid.
    void lay(const SampleWindow& part, Sheet& sheet) const;

private:
    const Patch* patch_;
    std::vector<std::pair<Sheet::Plane Sheet::*, Patch::Values>> fields_;
};

}  // namespace thalweg
