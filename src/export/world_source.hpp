// A window of a stored world, for export. Its ground is made anew, so the world needs no height.png.
#pragma once

#include <optional>

#include "export/source.hpp"
#include "pipeline/stored_world.hpp"

namespace thalweg {

class WorldSource : public ExportSource {
public:
    /// It borrows `world`. Without a `window` it takes all of it: on a cylinder, with the first column again
    /// at the end. Throws InputError for a window that the world does not hold.
    WorldSource(const StoredWorld& world, const std::optional<SampleWindow>& window);

    const ExportFacts& facts() const override { return facts_; }
    void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                const TakeBand& take) const override;
    ExportVectors vectors() const override;
    std::vector<Instance> instances(const Context& ctx) const override;
    /// Until this is called there are no instances.
    void choose_scatter(ScatterLevel level) { scatter_ = level; }

    /// In the samples of the world's final grid.
    const SampleWindow& window() const { return window_; }
    /// The lowest and highest of the window's own samples, once they have been streamed.
    Range<float> heights_m() const { return heights_m_; }

private:
    void stream_own_samples(const Context& ctx, bool with_layers, const TakeBand& take) const;

    const StoredWorld& world_;
    SampleWindow window_;
    ExportFacts facts_;
    ScatterLevel scatter_ = ScatterLevel::none;
    mutable Range<float> heights_m_;
};

}  // namespace thalweg
