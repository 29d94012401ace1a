#pragma once

#include <optional>

#include "detail/classes.hpp"
#include "detail/sheet.hpp"
#include "detail/upsample.hpp"

namespace thalweg {

/// Lays the geology on a sheet, a strip at a time.
class BaseGround {
public:
    /// With `through_samples` the heights pass through the geology's own; without, they are smoother, which
    /// hides its grid.
    BaseGround(const Patch& patch, const SampleWindow& area, bool through_samples);

    /// Sets `base_m`, `height_m` and `dry`.
    void lay(const SampleWindow& part, Sheet& sheet);

private:
    /// Each is absent where it is not needed.
    std::optional<Upsampler<Spline>> smooth_m_;
    std::optional<Upsampler<Monotone>> exact_m_, sunken_;
};

/// What the passes need to know of the land.
class GroundTraits {
public:
    GroundTraits(const Patch& patch, const SampleWindow& area, const DetailSource& source,
                 const ClassRules& rules, ClassPatch& classes);

    /// Empties the planes of `sheet` to which the classes add nothing, and sets `most_more_droplets`.
    void announce(Sheet& sheet) const;
    /// Sets `base_slope`, `channel_m`, `hillside`, `hardness`, `bare` and what the classes add, once the base
    /// is laid.
    void lay(const SampleWindow& part, Sheet& sheet);

private:
    using Member = Sheet::Plane Sheet::*;

    std::vector<std::pair<Member, Upsampler<Spline>>> fields_;
    std::vector<Member> idle_;
    float most_more_droplets_ = 0.0F;
};

}  // namespace thalweg
