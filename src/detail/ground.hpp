#pragma once

#include "detail/sheet.hpp"
#include "detail/upsample.hpp"

namespace thalweg {

/// Sets `base_m`, `height_m` and `dry` over `part`. With `through_samples` the heights pass through the
/// geology's own; without, they are smoother, which hides its grid.
void lay_base(const Patch& patch, bool through_samples, const SampleWindow& part, Sheet& sheet);

/// Sets `base_slope`, `channel_m`, `hillside`, `hardness` and `bare` over `part`, after `lay_base`.
void describe_ground(const Patch& patch, const DetailSource& source, const SampleWindow& part, Sheet& sheet);

}  // namespace thalweg
