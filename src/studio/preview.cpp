#include "studio/preview.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "core/distance.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "paint/legend_keys.hpp"
#include "pipeline/binding.hpp"
#include "studio/stoppable.hpp"

namespace thalweg::studio {
namespace {

constexpr auto kLongestHold = std::chrono::seconds(3);
constexpr auto kLongestDrawing = std::chrono::milliseconds(300);
/// Along the longer side of the grid on which edits are noted.
constexpr int kNoteCells = 256;
/// Ground this near an edit is drawn from the new solve, however coarse. Old ground fades in beyond.
constexpr double kEditReachM = 350;

/// All of a class that shapes the ground.
std::string shape_of(const LegendClass& kind) {
    ClassKeys keys{.entry = kind,
                   .massif = kind.massif.value_or(Massif()),
                   .faults = kind.faults.value_or(ClassFaults()),
                   .crater = kind.crater.value_or(Crater())};
    keys.entry.name.clear();
    keys.entry.snow = false;
    keys.entry.detail = {};
    if (kind.pictured)
        std::tie(keys.peak_m, keys.slope_deg) = std::pair(kind.pictured->peak_m, kind.pictured->slope_deg);
    return to_line(Json::array({values_of(declare(keys)), kind.massif.has_value(), kind.faults.has_value(),
                                kind.crater.has_value()}));
}

/// Without what only later stages read, and the names of the files, which saving may change.
std::string shape_of(Manifest manifest) {
    for (const PlanetFile& file : planet_files(manifest.planet)) file.path.clear();
    manifest.layers.clear();
    manifest.level.clear();
    manifest.elevation_m.reset();
    return to_line(resolved_settings(std::move(manifest)));
}

/// By byte, a number that is the same wherever the meaning is.
using Meanings = std::array<std::uint64_t, 256>;

Meanings class_meanings(const Legend& legend) {
    Meanings meanings{};
    // A class's faults and its fit go by its index.
    for (std::size_t i = 0; i < legend.classes.size(); ++i)
        meanings[i] = fingerprint(shape_of(legend.classes[i])) + i;
    return meanings;
}

Meanings mark_meanings(const MarkLegend& legend) {
    Meanings meanings{};
    for (std::size_t i = 0; i < legend.marks.size(); ++i) {
        const double jitter = legend.marks[i].coast_jitter.value_or(1);
        meanings[i + 1] = jitter == 1 ? 0 : mix(std::bit_cast<std::uint64_t>(jitter));
    }
    return meanings;
}

/// Sets `notes` wherever a pixel has changed its meaning. A null sheet is all 0.
void note_changes(const Sheet& was, const Meanings& meant, const Sheet& now, const Meanings& means,
                  Mask& notes) {
    const bool same_meanings = meant == means;
    if ((!was && !now) || (was == now && same_meanings)) return;
    const int width = (now ? now : was)->width();
    const int height = (now ? now : was)->height();
    const std::vector<std::uint8_t> blank(width);
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* before = was ? was->row(y) : blank.data();
        const std::uint8_t* after = now ? now->row(y) : blank.data();
        if (same_meanings && std::memcmp(before, after, width) == 0) continue;
        std::uint8_t* row = notes.row(y * notes.height() / height);
        for (int x = 0; x < width; ++x) {
            if (meant[before[x]] != means[after[x]]) row[x * notes.width() / width] = 1;
        }
    }
}

Placed<std::uint8_t> changes_between(const Subject* was, const Subject& now) {
    const Frame frame =
        now.frame.with_cell(std::max(now.frame.extent_x_m(), now.frame.extent_y_m()) / kNoteCells);
    if (!was || was->frame != now.frame || shape_of(was->manifest) != shape_of(now.manifest))
        return {frame, Mask(frame, 1)};
    Mask notes(frame);
    note_changes(was->classes, class_meanings(was->manifest.legend), now.classes,
                 class_meanings(now.manifest.legend), notes);
    note_changes(was->overlay, mark_meanings(was->manifest.marks), now.overlay,
                 mark_meanings(now.manifest.marks), notes);
    return {frame, std::move(notes)};
}

void add_changes(const Placed<std::uint8_t>& changes, Placed<std::uint8_t>& all) {
    if (all.frame != changes.frame) all = {changes.frame, Mask(changes.frame)};
    std::ranges::transform(all.values, changes.values, all.values.begin(), std::bit_or<std::uint8_t>());
}

/// Marks every patch as out of date round the changes. Far from them it goes on showing until a solve as fine
/// replaces it, so that a stroke does not blur the whole world.
void fade_round(const Placed<std::uint8_t>& changes, std::vector<Shown>& patches) {
    if (std::ranges::all_of(changes.values, std::identity())) patches.clear();
    if (patches.empty()) return;
    const Frame& frame = changes.frame;
    const auto near_m = static_cast<float>(std::max(kEditReachM, 1.5 * frame.cell_m));
    Grid<float> kept = distance_transform({}, frame, changes.values).distance_m;
    for (float& value : kept) value = math::smoothstep(near_m, 3 * near_m, std::min(value, 3 * near_m));

    std::map<Shared<Placed<float>>, Shared<Placed<float>>> faded;
    for (Shown& shown : patches) {
        Shared<Placed<float>>& next = faded[shown.kept];
        if (!next) {
            Grid<float> least = kept.clone();
            for (std::size_t i = 0; shown.kept && i < least.size(); ++i)
                least[i] = std::min(least[i], shown.kept->values[i]);
            next = std::make_shared<Placed<float>>(Placed<float>{frame, std::move(least)});
        }
        shown.kept = next;
    }
}

}  // namespace

Preview::Preview(Context context, std::function<void()> changed)
    : ctx_(std::move(context)), changed_(std::move(changed)), thread_([this] { work(); }) {}

Preview::~Preview() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        ++generation_;
    }
    wake_.notify_all();
    thread_.join();
}

void Preview::show(Subject subject, int revision, bool afresh) {
    {
        const std::lock_guard lock(mutex_);
        const Placed<std::uint8_t> changes = changes_between(afresh ? nullptr : subject_.get(), subject);
        subject_ = std::make_shared<Subject>(std::move(subject));
        revision_ = revision;
        held_ = false;
        if (afresh) snapshot_ = {.serial = snapshot_.serial};
        if (std::ranges::any_of(changes.values, std::identity())) {
            add_changes(changes, unseen_);
            add_changes(changes, unrefined_);
            ++generation_;
            snapshot_.progress.state = Progress::State::solving;
            snapshot_.progress.error.clear();
        } else if (snapshot_.scene && shown_generation_ == generation_) {
            const auto scene = std::make_shared<Scene>(*snapshot_.scene);
            scene->legend = subject_->manifest.legend;
            snapshot_ = {scene, snapshot_.progress, snapshot_.serial + 1, revision};
        }
    }
    wake_.notify_all();
    changed_();
}

void Preview::hold() {
    const std::lock_guard lock(mutex_);
    held_until_ = std::chrono::steady_clock::now() + kLongestHold;
    held_ = true;
}

Preview::Snapshot Preview::snapshot() const {
    const std::lock_guard lock(mutex_);
    return snapshot_;
}

void Preview::look(const std::function<void(const Snapshot&)>& draw) {
    std::unique_lock lock(mutex_);
    const Snapshot now = snapshot_;
    const bool first = std::exchange(drawn_generation_, shown_generation_) != shown_generation_;
    if (first) drawing_ = shown_generation_;
    lock.unlock();
    const auto resume = [&] {
        if (!first) return;
        lock.lock();
        drawing_ = 0;
        wake_.notify_all();
    };
    try {
        draw(now);
    } catch (...) {
        resume();
        throw;
    }
    resume();
}

void Preview::check(int generation) {
    if (drawing_ == generation) {
        // Not for ever: the drawing may be waiting for this very thread.
        std::unique_lock lock(mutex_);
        if (!wake_.wait_for(lock, kLongestDrawing,
                            [&] { return drawing_ != generation || generation != generation_; }))
            drawing_ = 0;
    }
    if (held_) {
        std::unique_lock lock(mutex_);
        const auto may_go_on = [&] {
            return !held_ || generation != generation_ ||
                   snapshot_.progress.state == Progress::State::solving;
        };
        const auto until = held_until_;
        if (!wake_.wait_until(lock, until, may_go_on)) held_ = false;
    }
    if (generation != generation_) throw Stopped();
}

void Preview::publish(int generation, const std::function<void(Scene&, Progress&)>& change) {
    {
        const std::lock_guard lock(mutex_);
        if (generation != generation_) throw Stopped();
        const auto scene =
            snapshot_.scene ? std::make_shared<Scene>(*snapshot_.scene) : std::make_shared<Scene>();
        if (std::exchange(shown_generation_, generation) != generation)
            fade_round(std::exchange(unseen_, {}), scene->patches);
        change(*scene, snapshot_.progress);
        scene->legend = subject_->manifest.legend;
        snapshot_ = {scene, snapshot_.progress, snapshot_.serial + 1, revision_};
    }
    changed_();
}

void Preview::solve(const Subject& subject, const Placed<std::uint8_t>& touched, int generation) {
    const auto while_current = [&](const auto& act) {
        const std::lock_guard lock(mutex_);
        if (generation == generation_) act();
    };
    const auto fail = [&](const char* why) {
        while_current([&] {
            snapshot_.progress.state = Progress::State::failed;
            snapshot_.progress.error = why;
        });
        changed_();
    };
    try {
        const Context ctx = stoppable(ctx_, [this, generation] { check(generation); });
        const Publish own = [&](const auto& change) { publish(generation, change); };
        if (subject.classes) {
            solve_painted(ctx, subject, touched, laying_, own,
                          [&] { while_current([&] { unrefined_ = {}; }); });
        } else {
            solve_unpainted(ctx, subject, own);
        }
    } catch (const Stopped&) {
        return;
    } catch (const std::bad_alloc&) {
        fail("out of memory. Close other programs, or choose larger cells.");
    } catch (const std::exception& error) {
        fail(error.what());
    }
}

void Preview::work() {
    for (int solved = 0;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return generation_ != solved; });
        if (closing_) return;
        solved = generation_;
        const Shared<Subject> subject = subject_;
        const Placed<std::uint8_t> touched{unrefined_.frame, unrefined_.values.clone()};
        lock.unlock();
        solve(*subject, touched, solved);
    }
}

}  // namespace thalweg::studio
