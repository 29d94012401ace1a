// The final heights as a pure function of the stored world and a window. See docs/detail.md.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/context.hpp"
#include "core/hash.hpp"
#include "detail/classes.hpp"
#include "detail/detail_params.hpp"
#include "detail/source.hpp"
#include "detail/window.hpp"
#include "water/water_index.hpp"

namespace thalweg {

enum class DetailMode {
    /// Every pass.
    full,
    /// The upsampled geology alone, with no beds and no pad. Wear and deposit are 0.
    upsampled,
    /// For elevation files. The heights pass through the geology's samples, so on its own frame they are the
    /// geology. Droplets and talus run for the sake of the maps.
    untouched,
};

// The values at which 8-bit maps saturate. Curvature runs from minus to plus its full scale.
constexpr float kWearFullM = 4.0F;
constexpr float kDepositFullM = 0.5F;
constexpr float kCurvatureFullPerM = 0.2F;
/// Flow is best shown by its logarithm, between these.
constexpr float kFlowLeastM2 = 100.0F;
constexpr float kFlowFullM2 = 1e6F;
/// Distances to water stop here.
constexpr float kWaterDistanceCapM = 64.0F;

/// Each map has `window.size()` samples, row by row. Reuse one from call to call, to keep its memory.
struct DetailMaps {
    SampleWindow window;
    std::vector<float> height_m;
    /// Rise over run.
    std::vector<float> slope;
    /// Positive on crests, negative in hollows.
    std::vector<float> curvature_per_m;
    /// What running water cut; what it and rockfall laid down. Neither is negative.
    std::vector<float> wear_m;
    std::vector<float> deposit_m;
    /// The area that drains through the sample.
    std::vector<float> flow_m2;
    /// To the nearest river, lake or sea; 0 under water.
    std::vector<float> water_distance_m;
    /// To the sea alone.
    std::vector<float> sea_distance_m;
    /// From 0, soil or sediment, to 1, a bare face of hard rock.
    std::vector<float> bare_rock;
    /// The climate's, from 0 to 1. Empty without one.
    std::vector<float> moisture;
    /// For each of `ClassRules::groups`, from 0 to 1. One that would be all 0 may be empty.
    std::vector<std::vector<float>> class_shares;
};

/// Working memory, one for each window in hand. It grows to fit the widest window, and never changes a
/// result.
class DetailScratch {
public:
    DetailScratch();
    DetailScratch(DetailScratch&&) noexcept;
    DetailScratch& operator=(DetailScratch&&) noexcept;
    ~DetailScratch();

private:
    friend class Detailer;
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

/// The side of a window at which the halo costs little and the scratch stays small.
constexpr int kDetailWindow = 1024;

/// The samples of the `geology` frame that making `window` of `frame` reads. Its rows lie within the world.
/// So do its columns, but on a cylinder, where they may run past the seam and are at most once round.
SampleWindow geology_window(const Frame& geology, const Frame& frame, const DetailParams& params,
                            DetailMode mode, const SampleWindow& window, bool with_classes = false);

/// Immutable and cheap to make. What `source` points to must outlive it.
class Detailer {
public:
    /// Takes the maps of a strip of a window. They also cover the window's next row on either side. Strips
    /// come one at a time, on any of the threads, and it must start no parallel work.
    using TakeStrip = std::function<void(const SampleWindow& strip, const DetailMaps& maps)>;

    /// Gives waters that are already laid on the final grid. It is not called until they are needed.
    using LaidWaters = std::function<const WaterIndex&()>;

    /// `frame` is the whole final grid. `waters`, if given, stands for the source's own.
    Detailer(const DetailSource& source, const Frame& frame, const DetailParams& params, Seed seed,
             DetailMode mode = DetailMode::full, ClassRules classes = {}, LaidWaters waters = {});

    /// Makes `window` from north to south, in memory that does not grow with its height. Any window equals
    /// that part of the whole, and any number may be made at once. It has work for about four threads.
    void stream(const Context& ctx, const SampleWindow& window, DetailScratch& scratch,
                const TakeStrip& take) const;

private:
    struct Plan;
    std::shared_ptr<const Plan> plan_;
};

}  // namespace thalweg
