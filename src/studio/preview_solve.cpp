// The preview takes the bake's own steps, in an order that suits an eye that is waiting. It has no solver of
// its own, which is why its valleys are the bake's.
#include <algorithm>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "paint/craters.hpp"
#include "paint/land.hpp"
#include "paint/relay_painting.hpp"
#include "pipeline/climate_stage.hpp"
#include "pipeline/coast_stage.hpp"
#include "pipeline/load_palette.hpp"
#include "pipeline/make_geology.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/solved_landmass.hpp"
#include "render/view.hpp"
#include "studio/preview.hpp"
#include "water/lakes.hpp"
#include "water/network.hpp"

namespace thalweg::studio {
namespace {

/// Beyond this the painting is laid on coarser cells than the bake's.
constexpr double kMostLaidCells = 128e6;
/// Refining stops before the land has more cells than this.
constexpr double kMostLandCells = 8e6;
/// A world of up to so many cells goes on through the coast stage.
constexpr std::size_t kMostFinishedCells = 8'000'000;
/// Smaller landmasses are solved side by side, and shown together.
constexpr std::size_t kLargeFrameCells = 1 << 17;
constexpr double kSketchCells = 40e3;
constexpr int kCoarsestSketchRung = 7;
constexpr int kFloorCells = 256;

using State = Progress::State;

/// Lays `patch` over all that is coarser, and drops what it hides.
void add_patch(Shared<Patch> patch, Scene& scene) {
    const int rung = rung_of(patch->frame.cell_m);
    std::erase_if(scene.patches, [&](const Shown& shown) {
        const Patch& old = *shown.patch;
        if (rung_of(old.frame.cell_m) < rung) return false;
        if (patch->whole() || old.whole()) return patch->whole();
        return old.anchor_m == patch->anchor_m ||
               (shown.kept && value_at(scene.world, patch->frame, patch->height_m, old.anchor_m) > 0.0F);
    });
    const auto finer = std::ranges::find_if(
        scene.patches, [&](const Shown& shown) { return rung_of(shown.patch->frame.cell_m) < rung; });
    scene.patches.insert(finer, {std::move(patch)});
}

/// Brings `laying` up to date.
void lay(const Context& ctx, const PlanetSettings& settings, const Subject& subject, Laying& laying) {
    const Frame& frame = settings.frame;
    Json key = Json::array({frame.width, frame.height, frame.cell_m, frame.wraps, subject.classes->width(),
                            subject.classes->height(), subject.manifest.seed, settings.params.coast_jitter_px,
                            fingerprint(land_table(settings.legend))});
    for (const Mark& mark : settings.marks.marks) key.items.emplace_back(mark.coast_jitter.value_or(1));
    Laying next{to_line(key), subject.classes, marks_move_shores(settings.marks) ? subject.overlay : nullptr};
    const Grid<std::uint8_t> none;
    const Grid<std::uint8_t>& marks = next.marks ? *next.marks : none;
    const bool goes_on = next.settings == laying.settings && same_pixels(next.marks, laying.marks);
    next.classes = std::make_shared<Placed<std::uint8_t>>(Placed<std::uint8_t>{
        frame,
        goes_on ? relay_painting(ctx, settings, *next.painted, marks, *laying.painted, laying.classes->values)
                : lay_painting(ctx, settings, *next.painted, marks)});
    laying = std::move(next);
}

class PaintedSolve {
public:
    PaintedSolve(const Context& ctx, const Subject& subject, Laying& laying, const Publish& publish)
        : ctx_(ctx),
          manifest_(subject.manifest),
          publish_(publish),
          settings_{subject.frame,       manifest_.legend,  manifest_.marks,
                    manifest_.planet,    manifest_.fluvial, manifest_.tectonics.lithology,
                    Seed(manifest_.seed)},
          palette_(palette_of(manifest_)) {
        if (manifest_.has_climate) settings_.climate = manifest_.climate;
        Frame& frame = settings_.frame;
        if (const double excess = static_cast<double>(frame.size()) / kMostLaidCells; excess > 1)
            frame = frame.with_cell(frame.cell_m * std::sqrt(excess));
        lay(ctx, settings_, subject, laying);
        classes_ = laying.classes;
        depth_m_ = sketch_floor();
    }

    void run(const Placed<std::uint8_t>& touched, const std::function<void()>& on_touched_done) {
        sketch();
        survey();
        const std::vector<Landmass>& landmasses = *landmasses_;
        std::vector<int> first;
        std::vector<int> others;
        for (int number = 0; number < std::ssize(landmasses); ++number)
            (meets(touched, landmasses[number]) ? first : others).push_back(number);

        grounds_.resize(landmasses.size());
        if (finishes_) solved_.resize(landmasses.size());
        const int top = rung_of(survey_.frame.cell_m) - 1;
        for (int rung = top; rung >= finest_rung_; --rung) refine(first, rung, rung);
        on_touched_done();
        // The classes are fitted over the whole planet, so the others have changed a little too.
        if (top >= finest_rung_) refine(others, top, finest_rung_);

        if (finishes_) {
            finish();
            return;
        }
        publish_([](Scene& scene, Progress& progress) {
            std::erase_if(scene.patches, [](const Shown& shown) { return shown.kept != nullptr; });
            progress.state = State::done;
            progress.cell_m = progress.finest_cell_m;
        });
    }

private:
    /// The painted depths, shelving towards the land. The coast stage has the last word.
    Shared<Placed<float>> sketch_floor() const {
        const Frame& world = settings_.frame;
        const Frame frame = world.with_cell(std::max(world.extent_x_m(), world.extent_y_m()) /
                                            (world.wraps ? 4 * kFloorCells : kFloorCells));
        const Grid<std::uint8_t> ids = nearest_samples(ctx_, world, classes_->values, frame);
        const Grid<float> painted_m = make_grid(ctx_, frame, [&](int x, int y) {
            const LegendClass& kind = settings_.legend.classes[ids(x, y)];
            return kind.sea ? static_cast<float>(kind.depth_m) : 0.0F;
        });
        constexpr double kShelvingM = 350;
        Grid<float> depth_m = gaussian_blur(ctx_, frame, painted_m, kShelvingM);
        const Grid<float> sea = gaussian_blur(
            ctx_, frame,
            make_grid(ctx_, frame, [&](int x, int y) { return painted_m(x, y) > 0 ? 1.0F : 0.0F; }),
            kShelvingM);
        for (std::size_t i = 0; i < sea.size(); ++i) depth_m[i] *= math::smoothstep(0.35F, 1.0F, sea[i]);
        return std::make_shared<Placed<float>>(Placed<float>{frame, std::move(depth_m)});
    }

    /// Solved ground, with its craters and rivers.
    std::shared_ptr<Patch> make_patch(const Context& ctx, const Frame& frame, Grid<float> height_m) const {
        const auto patch = std::make_shared<Patch>();
        Mask land = make_mask(ctx, frame, [&](std::size_t i) { return height_m[i] > 0; });
        WaterParams water = manifest_.water;
        water.least_river_km2 =
            std::max(water.least_river_km2.value_or(0.15), 12e-6 * math::square(frame.cell_m));
        const auto land_cells = static_cast<double>(std::ranges::count(land, 1));
        std::vector<Lake> lakes =
            land_cells > 0 ? add_craters(ctx, frame, land, height_m) : std::vector<Lake>();
        if (1e-6 * land_cells * math::square(frame.cell_m) > *water.least_river_km2)
            patch->waters = trace_rivers(ctx, frame, water, 0, land, height_m, std::move(lakes));
        parallel_cells(ctx, frame, [&](std::size_t i) { height_m[i] = std::max(height_m[i], 0.0F); });
        patch->frame = frame;
        patch->extremes_m = {0, largest(ctx, height_m)};
        patch->height_m = std::move(height_m);
        return patch;
    }

    std::vector<Lake> add_craters(const Context& ctx, const Frame& frame, Mask& land,
                                  Grid<float>& height_m) const {
        const std::vector<LegendClass>& kinds = settings_.legend.classes;
        const auto is_crater = [](const LegendClass& kind) { return kind.crater.has_value(); };
        if (std::ranges::none_of(kinds, is_crater)) return {};
        // Another landmass in this frame has its own turn.
        Grid<std::uint8_t> ids = nearest_samples(ctx, classes_->frame, classes_->values, frame);
        if (const auto plain = std::ranges::find_if_not(kinds, is_crater); plain != kinds.end()) {
            for (std::size_t i = 0; i < ids.size(); ++i)
                ids[i] = land[i] != 0 || !is_crater(kinds[ids[i]]) ? ids[i] : plain - kinds.begin();
        }
        std::vector<Lake> lakes;
        for (const CraterBasin& basin :
             stamp_craters(ctx, frame, settings_.legend, ids, land, 0, settings_.seed["craters"], height_m)) {
            lakes.push_back(make_closed_lake(frame, 0, basin.runs, height_m));
            lakes.back().id = static_cast<int>(lakes.size()) - 1;
        }
        return lakes;
    }

    void show_survey(const Survey& survey) {
        const Frame& frame = survey.frame;
        const std::shared_ptr<Patch> patch = make_patch(ctx_, frame, survey.height_m.clone());
        patch->depth_m = depth_m_;
        const auto rates = std::make_shared<Rates>(Rates{
            survey.frame, survey.land.clone(), survey.uplift_mm_yr.clone(), survey.erodibility.clone()});
        for (float& k : rates->erodibility) k *= static_cast<float>(manifest_.fluvial.k);
        publish_([&](Scene& scene, Progress& progress) {
            scene.world = settings_.frame;
            scene.sea_level_m = manifest_.sea_level_m;
            scene.palette = palette_;
            scene.classes = classes_;
            scene.landmasses = nullptr;
            scene.rates = rates;
            add_patch(patch, scene);
            progress.cell_m = frame.cell_m;
            if (progress.finest_cell_m == 0) progress.finest_cell_m = settings_.frame.cell_m;
        });
    }

    /// Most of a survey's time goes on fitting the classes over all its cells, before any valley shows. So
    /// the first picture of a small world is a whole survey on fewer cells. On a planet those would show no
    /// valleys.
    void sketch() {
        const Frame& frame = settings_.frame;
        const int rung = rung_of(std::sqrt(frame.extent_x_m() * frame.extent_y_m() / kSketchCells));
        if (rung <= rung_of(frame.cell_m) + 1 || rung > kCoarsestSketchRung) return;
        PlanetSettings coarse = settings_;
        coarse.frame = frame.with_cell(std::ldexp(1.0, rung - 1));
        show_survey(
            survey_planet(ctx_, coarse, nearest_samples(ctx_, frame, classes_->values, coarse.frame)));
    }

    void survey() {
        survey_ = survey_planet(ctx_, settings_, classes_->values);
        show_survey(survey_);
        const Frame& frame = settings_.frame;
        landmasses_ =
            std::make_shared<std::vector<Landmass>>(find_landmasses(ctx_, settings_, classes_->values));
        double cells = 0;
        for (const Landmass& landmass : *landmasses_) cells += static_cast<double>(landmass.cells);
        const int own = rung_of(frame.cell_m);
        for (finest_rung_ = own; cells > kMostLandCells; cells /= 4) ++finest_rung_;
        finishes_ = frame.size() <= kMostFinishedCells;
        const std::vector<double> shares =
            class_shares(ctx_, classes_->values, settings_.legend.classes.size());
        publish_([&](Scene& scene, Progress& progress) {
            scene.landmasses = landmasses_;
            progress = {State::refining, progress.cell_m, std::ldexp(frame.cell_m, finest_rung_ - own), {},
                        shares,          survey_.reach};
        });
    }

    bool meets(const Placed<std::uint8_t>& touched, const Landmass& landmass) const {
        const Frame& frame = touched.frame;
        const double scale = settings_.frame.cell_m / frame.cell_m;
        return std::ranges::any_of(landmass.runs, [&](const Regions::Run& run) {
            const auto y = static_cast<int>(run.y * scale);
            for (int x = static_cast<int>(run.first * scale) - 1; x <= static_cast<int>(run.end * scale) + 1;
                 ++x) {
                for (const int row : {y - 1, y, y + 1}) {
                    if (touched.values(frame.column(x), frame.row(row)) != 0) return true;
                }
            }
            return false;
        });
    }

    /// Solves one landmass on the rungs from `top` down to `bottom`.
    Shared<Patch> refine_one(const Context& ctx, int number, int top, int bottom) {
        const Landmass& landmass = (*landmasses_)[number];
        std::vector<Level> levels = landmass_levels(survey_, landmass);
        std::erase_if(levels, [&](const Level& level) { return level.rung > top || level.rung < bottom; });
        const Frame frame = levels.back().frame;
        Landscape landscape =
            solve_levels(ctx, settings_, survey_, landmass, std::move(levels), std::move(grounds_[number]));
        if (bottom > finest_rung_) {
            grounds_[number] = {frame, landscape.height_m.clone()};
        } else {
            add_alluvium(ctx, manifest_, frame, landscape);
            if (finishes_)
                solved_[number] =
                    pack_landmass(ctx, settings_.frame, landmass, landscape, manifest_.fluvial.k);
        }
        const std::shared_ptr<Patch> patch = make_patch(ctx, frame, std::move(landscape.height_m));
        const Regions::Run& run = *std::ranges::max_element(
            landmass.runs, {}, [](const Regions::Run& each) { return each.end - each.first; });
        patch->anchor_m = {settings_.frame.x_m(0.5 * (run.first + run.end - 1)), settings_.frame.y_m(run.y)};
        return patch;
    }

    void refine(const std::vector<int>& numbers, int top, int bottom) {
        const double cell_m = std::ldexp(settings_.frame.cell_m, bottom - rung_of(settings_.frame.cell_m));
        const auto show = [&](const std::vector<Shared<Patch>>& patches) {
            publish_([&](Scene& scene, Progress& progress) {
                for (const Shared<Patch>& patch : patches) add_patch(patch, scene);
                progress.cell_m = cell_m;
            });
        };
        std::vector<int> small;
        for (const int number : numbers) {
            const double cells = static_cast<double>((*landmasses_)[number].frame.size()) *
                                 math::square(settings_.frame.cell_m / cell_m);
            if (cells > kLargeFrameCells) {
                show({refine_one(ctx_, number, top, bottom)});
            } else {
                small.push_back(number);
            }
        }
        if (small.empty()) return;
        const Context serial{nullptr, ctx_.simd, ctx_.on_progress};
        std::vector<Shared<Patch>> patches(small.size());
        parallel_for(ctx_, static_cast<int>(small.size()),
                     [&](int i) { patches[i] = refine_one(serial, small[i], top, bottom); });
        show(patches);
    }

    /// Beaches, lakes, ice and the sea floor: now it is the bake, to the bit.
    void finish() {
        const Frame& frame = settings_.frame;
        World world{.manifest = manifest_,
                    .geology = empty_sea(ctx_, frame, manifest_.sea_level_m),
                    .palette = palette_};
        for (std::size_t number = 0; number < solved_.size(); ++number)
            place_landmass(ctx_, frame, (*landmasses_)[number], std::exchange(solved_[number], {}), 0, 0,
                           world.geology);
        world.geology.classes = classes_->values.clone();
        if (manifest_.has_climate) add_climate_fields(ctx_, manifest_, world.geology);
        RunLog log;
        run_coast_stage(ctx_, world, log);
        Scene finished = scene_of(ctx_, std::move(world));
        finished.landmasses = landmasses_;
        publish_([&](Scene& scene, Progress& progress) {
            scene = std::move(finished);
            progress.state = State::done;
            progress.cell_m = frame.cell_m;
        });
    }

    const Context& ctx_;
    const Manifest& manifest_;
    const Publish& publish_;
    PlanetSettings settings_;
    Palette palette_;
    Shared<Placed<std::uint8_t>> classes_;
    Shared<Placed<float>> depth_m_;
    Survey survey_;
    Shared<std::vector<Landmass>> landmasses_;
    int finest_rung_ = 0;
    bool finishes_ = false;
    /// By landmass: its last level, and its end.
    std::vector<SolvedGround> grounds_;
    std::vector<SolvedLandmass> solved_;
};

}  // namespace

void solve_painted(const Context& ctx, const Subject& subject, const Placed<std::uint8_t>& touched,
                   Laying& laying, const Publish& publish, const std::function<void()>& on_touched_done) {
    PaintedSolve(ctx, subject, laying, publish).run(touched, on_touched_done);
}

void solve_unpainted(const Context& ctx, const Subject& subject, const Publish& publish) {
    const Frame& frame = subject.frame;
    const int own = std::max(frame.width, frame.height);
    const double excess = static_cast<double>(frame.size()) / kMostFinishedCells;
    const int last = excess > 1 ? static_cast<int>(own / std::sqrt(excess)) : own;
    constexpr int kFirstSide = 448;
    for (const int side : {std::min(kFirstSide, last), last}) {
        Manifest manifest = subject.manifest;
        if (side != own) manifest.size = side;
        RunLog log;
        Scene made = scene_of(ctx, make_world(ctx, manifest, log));
        publish([&](Scene& scene, Progress& progress) {
            progress = {side == last ? State::done : State::refining, made.world.cell_m,
                        frame.cell_m * (own - 1) / (last - 1)};
            scene = std::move(made);
        });
        if (side == last) return;
    }
}

}  // namespace thalweg::studio
