// A project and the disk: saving, noticing another writer, and keeping unsaved work.
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "core/hash.hpp"
#include "core/keeper.hpp"
#include "core/parallel.hpp"
#include "io/png.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "pipeline/text.hpp"
#include "runtime/save_file.hpp"
#include "store/file_batch.hpp"
#include "studio/project.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;

constexpr SaveLabel kUnsaved{"studio's unsaved work"};
constexpr std::array<const char*, kParts> kKeys{"", "legend", "overlay_legend", "template", "overlay"};
constexpr std::array<const char*, kParts> kUsualStems{"manifest", "legend", "overlay-legend", "map",
                                                      "overlay"};

/// What the recovery file holds.
struct Unsaved {
    /// Of the files that the work is based on.
    std::array<std::uint64_t, kParts> fingerprints{};
    std::array<std::string, kTexts> texts;
    std::int32_t width = 0;
    std::int32_t height = 0;
    /// As runs; empty for none.
    std::string classes, overlay;

    void keep(Keeper& keeper) { keeper(fingerprints, texts, width, height, classes, overlay); }
};

/// With `blank`, byte 0 is transparent.
std::string to_png(const Context& ctx, const Grid<std::uint8_t>& bytes, const std::vector<Colour>& colours,
                   bool blank) {
    const Frame frame{bytes.width(), bytes.height()};
    const auto encode = [&](const auto& pixels, PngFormat format) {
        return encode_png(ctx, {frame.width, frame.height, format},
                          std::as_bytes(std::span(pixels.data(), pixels.size())));
    };
    if (!blank)
        return encode(make_grid(ctx, frame, [&](int x, int y) { return colours[bytes(x, y)]; }),
                      PngFormat::rgb8);
    return encode(
        make_grid(
            ctx, frame,
            [&](int x, int y) {
                return Pixel{colours[bytes(x, y)], static_cast<std::uint8_t>(bytes(x, y) == 0 ? 0 : 255)};
            }),
        PngFormat::rgba8);
}

/// Those of `write_save`, which a living studio has only while it holds the folder's lock.
void remove_dead_drafts(const fs::path& file) {
    std::error_code stuck;
    for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), stuck)) {
        const fs::path& draft = entry.path();
        if (draft.extension() == ".part" && draft.stem().stem() == file.filename())
            detail::with_lock(file.parent_path(), [&] { fs::remove(draft, stuck); });
    }
}

}  // namespace

Conflict::Conflict(std::vector<std::string> changed)
    : InputError(fmt::format("{} {} changed on disk. Overwrite, or revert to what is there.",
                             fmt::join(changed, ", "), changed.size() == 1 ? "has" : "have")),
      files(std::move(changed)) {}

void Project::File::look() {
    struct stat facts {};
    const std::string now = path.empty() || ::stat(path.c_str(), &facts) != 0
                                ? ""
                                : fmt::format("{} {} {}.{}", facts.st_ino, facts.st_size,
                                              facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
    if (now == stamp) return;
    stamp = now;
    const std::optional<std::string> bytes = read_bytes(path);
    found = bytes ? fingerprint(*bytes) : 0;
}

std::vector<std::string> Project::changed_on_disk() {
    std::vector<std::string> names;
    for (File& file : files_) {
        file.look();
        if (file.found != file.expected && !file.path.empty())
            names.push_back(repair_utf8(file.path.filename().string()));
    }
    return names;
}

/// One save, worked out on copies so that a failure changes nothing.
class Project::Saver {
public:
    Saver(const Project& project, FileBatch& batch)
        : project_(project), work_(project.work_), files_(project.files_), batch_(batch) {}

    Saved run(Project& project) {
        if (work_.classes) {
            write_painting();
            write_overlay();
            for (const Part part : {kLegend, kMarks}) {
                if (!work_.texts[part].empty() && (differs(part) || files_[part].path.empty()))
                    write(part, work_.texts[part]);
            }
        }
        // Last, so that it never names a file that is not there yet.
        if (differs(kManifest)) write(kManifest, work_.texts[kManifest]);
        batch_.commit();

        project.files_ = files_;
        project.saved_ = work_;
        project.adopt(work_);
        project.saved_class_colours_ = class_colours(project.manifest_.legend);
        project.saved_mark_colours_ = mark_colours(project.manifest_.marks);
        return result_;
    }

private:
    bool overwritten(Part part) const {
        return !files_[part].path.empty() && files_[part].found != files_[part].expected;
    }
    bool differs(Part part) const {
        return overwritten(part) || work_.texts.at(part) != project_.saved_.texts.at(part);
    }

    /// Whether a file that was painted in the colours `was` would now be read otherwise.
    bool recoloured(Part part, const std::vector<Colour>& was, const std::vector<Colour>& now) const {
        const bool only_added = was.size() <= now.size() && std::equal(was.begin(), was.end(), now.begin());
        return was != now && !(only_added && files_[part].exact);
    }

    void write_painting() {
        const Legend& legend = project_.manifest_.legend;
        const std::vector<Colour> colours = class_colours(legend);
        if (!overwritten(kPainting) && same_pixels(work_.classes, project_.saved_.classes) &&
            !recoloured(kPainting, project_.saved_class_colours_, colours))
            return;
        for (std::size_t i = 0; i < colours.size(); ++i) {
            if (legend.classes[i].colour) continue;
            work_.texts[kLegend] =
                with_value(work_.texts[kLegend], JsonPath{"classes", i, "color"}, colour_text(colours[i]));
        }
        write(kPainting, to_png(project_.ctx_, *work_.classes, colours, false));
    }

    void write_overlay() {
        const std::vector<Colour> colours = mark_colours(project_.manifest_.marks);
        if (files_[kOverlay].path.empty() && !work_.overlay) return;
        if (!files_[kOverlay].path.empty() && !overwritten(kOverlay) &&
            same_pixels(work_.overlay, project_.saved_.overlay) &&
            !recoloured(kOverlay, project_.saved_mark_colours_, colours))
            return;
        const Sheet marks =
            work_.overlay ? work_.overlay : share({work_.classes->width(), work_.classes->height()});
        write(kOverlay, to_png(project_.ctx_, *marks, colours, true));
    }

    fs::path free_place(Part part) const {
        const fs::path& old = files_[part].path;
        const std::string stem = old.empty() ? kUsualStems[part] : repair_utf8(old.stem().string());
        const char* ending = part < kTexts ? "json" : "png";
        fs::path place = project_.folder_ / fmt::format("{}.{}", stem, ending);
        const auto taken = [&] {
            return detail::occupied(place) || std::ranges::count(files_, place, &File::path) > 0;
        };
        for (int number = 2; taken(); ++number)
            place.replace_filename(fmt::format("{}-{}.{}", stem, number, ending));
        return place;
    }

    void write(Part part, const std::string& bytes) {
        File& file = files_[part];
        const fs::path old = file.path;
        const bool outside = !lies_in(project_.folder_, old);
        if (part != kManifest && (old.empty() || outside || (part >= kTexts && !file.exact))) {
            file.path = free_place(part);
            const std::string name = file.path.filename().string();
            if (!old.empty()) {
                result_.notes.push_back(
                    fmt::format("{} {}, so it is left as it is. The manifest now names {}.",
                                repair_utf8(old.filename().string()),
                                outside ? "lies outside the project's folder"
                                        : "holds more than the legend's flat colours",
                                name));
            }
        }
        if (part != kManifest && (file.path != old || overwritten(kManifest))) {
            work_.texts[kManifest] = with_value(work_.texts[kManifest], JsonPath{"planet", kKeys[part]},
                                                file.path.lexically_relative(project_.folder_).string());
        }
        // A link that stays inside is followed. One that leads out is replaced.
        batch_.add(lies_in(project_.folder_, file.path) ? fs::weakly_canonical(file.path) : file.path, bytes);
        result_.files.push_back(repair_utf8(file.path.filename().string()));
        file.expected = fingerprint(bytes);
        file.stamp = "unknown";
        file.exact = true;
    }

    const Project& project_;
    Work work_;
    std::array<File, kParts> files_;
    FileBatch& batch_;
    Saved result_;
};

Project::Saved Project::save(bool overwrite) {
    FileBatch batch(folder_);  // First, so that no other studio saves between the look and the save.
    if (std::vector<std::string> changed = changed_on_disk(); !changed.empty() && !overwrite)
        throw Conflict(std::move(changed));
    Saved saved = Saver(*this, batch).run(*this);
    recovered_ = false;
    forget();
    return saved;
}

fs::path Project::recovery_file() const {
    return folder_ / fmt::format(".{}.unsaved", manifest_file().filename().string());
}

void Project::keep() const {
    if (!unsaved_) {
        forget();
        return;
    }
    Unsaved unsaved{.texts = work_.texts};
    std::ranges::transform(files_, unsaved.fingerprints.begin(), &File::expected);
    if (work_.classes) {
        unsaved.width = work_.classes->width();
        unsaved.height = work_.classes->height();
        unsaved.classes = pack_runs(*work_.classes);
    }
    if (work_.overlay) unsaved.overlay = pack_runs(*work_.overlay);
    Keeper keeper;
    keeper(unsaved);
    const Bytes sealed = seal_save(kUnsaved, keeper.take_bytes());
    detail::with_lock(folder_, [&] { write_save(recovery_file(), sealed); });
}

void Project::forget() const {
    std::error_code absent;
    fs::remove(recovery_file(), absent);
}

void Project::recover() {
    const fs::path path = recovery_file();
    remove_dead_drafts(path);
    if (!detail::occupied(path)) return;
    try {
        const Bytes plain = unseal_save(kUnsaved, read_save(path));
        Keeper keeper(plain);
        Unsaved unsaved;
        keeper(unsaved);
        Work work{unsaved.texts};
        const auto unpack = [&](const std::string& runs, std::size_t limit) -> Sheet {
            if (runs.empty()) return nullptr;
            if (!saved_.classes || unsaved.width != saved_.classes->width() ||
                unsaved.height != saved_.classes->height())
                throw InputError("the painting has another size now.");
            Grid<std::uint8_t> pixels(unsaved.width, unsaved.height);
            unpack_runs(runs, static_cast<int>(limit), pixels);
            return share(std::move(pixels));
        };
        const auto parse = [&](Part part) { return parse_lenient_json(work.texts[part], kUsualStems[part]); };
        if (!unsaved.classes.empty())
            work.classes = unpack(unsaved.classes, read_legend(parse(kLegend), "legend").classes.size());
        if (!unsaved.overlay.empty())
            work.overlay = unpack(unsaved.overlay, read_mark_legend(parse(kMarks), "marks").marks.size() + 1);
        adopt(std::move(work));
        recovered_ = unsaved_;
        // Whatever has been written since is a change on disk.
        for (std::size_t part = 0; part < kParts && recovered_; ++part)
            files_[part].expected = unsaved.fingerprints[part];
    } catch (const InputError& error) {
        const fs::path aside = detail::spare_name(path);
        std::error_code stuck;
        fs::rename(path, aside, stuck);
        notes_.push_back(fmt::format("Unsaved work could not be taken up, and is kept in {}: {}",
                                     (stuck ? path : aside).filename().string(), error.what()));
    }
}

}  // namespace thalweg::studio
