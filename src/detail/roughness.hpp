#pragma once

#include <vector>

#include "core/noise.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// Relief finer than the geology holds: crags on bare rock, a faint unevenness on soil, nothing on flats.
class Roughness {
public:
    Roughness(const RoughnessParams& params, const Frame& geology, const Frame& frame, Seed seed);

    /// Changes `height_m`, and breaks `bare` up into outcrops. It reads no neighbour.
    void apply(const SampleWindow& part, Sheet& sheet) const;

private:
    struct Octave {
        Noise noise;
        /// Standard deviations, where the ground is steep enough to take them.
        float soil_m, rock_m;
        /// The same for each metre of amplitude.
        float soil_share, rock_share;
    };

    std::vector<Octave> octaves_;
    Noise outcrops_;
};

}  // namespace thalweg
