// A manifest with its legends and paintings, as they are being edited. See docs/studio-server.md.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "core/context.hpp"
#include "core/error.hpp"
#include "pipeline/manifest.hpp"
#include "studio/json_patch.hpp"
#include "studio/sheet.hpp"

namespace thalweg::studio {

/// A project's files. The first three are JSON.
enum Part : std::uint8_t { kManifest, kLegend, kMarks, kPainting, kOverlay };
constexpr std::size_t kTexts = 3;
constexpr std::size_t kParts = 5;

/// All that can be edited. A copy shares the sheets.
struct Work {
    /// The files' own bytes; empty for one that the project lacks.
    std::array<std::string, kTexts> texts;
    /// Null unless the world is painted. The overlay has the size of the classes, and is null while it is
    /// blank.
    Sheet classes;
    Sheet overlay;

    bool operator==(const Work& other) const;
};

struct Change {
    Part part = kManifest;
    JsonPath path;
    /// Without one, the key is removed.
    std::optional<Json> value;
};

/// Saving would overwrite what something else has written.
class Conflict : public InputError {
public:
    explicit Conflict(std::vector<std::string> changed);
    std::vector<std::string> files;
};

/// Whether `path` lies in `folder`, which is canonical, once links are followed.
bool lies_in(const std::filesystem::path& folder, const std::filesystem::path& path);

/// Whether it is a stored world or a globe.
bool is_made(const std::filesystem::path& folder);
/// Whether the project in `folder`, which is canonical or empty, began as a globe, and still has it.
bool has_globe(const std::filesystem::path& folder);

/// By class. A derived class may state none, and then gets one that no other has.
std::vector<Colour> class_colours(const Legend& legend);

/// One thread at a time may use it. A call that throws InputError has changed nothing.
class Project {
public:
    /// Reads the files, and takes up any unsaved work that an earlier run left.
    Project(Context context, const std::filesystem::path& manifest_file);

    const std::filesystem::path& folder() const { return folder_; }
    const std::filesystem::path& manifest_file() const { return files_[kManifest].path; }
    const Work& work() const { return work_; }
    /// What the work means, for a run up to the coast.
    const Manifest& manifest() const { return manifest_; }
    /// The geology grid.
    const Frame& frame() const { return frame_; }
    /// As the file has it now; an empty object for one that the project lacks.
    Json document(Part part) const;
    bool unsaved() const { return unsaved_; }
    bool recovered() const { return recovered_; }
    const std::vector<std::string>& notes() const { return notes_; }

    /// `part` is a sheet. See `unpack_rectangles`.
    void paint(Part part, std::string_view rectangles);
    void edit(const std::vector<Change>& changes);
    /// Removes a class, whose pixels go to `into`, or a mark.
    void remove(Part part, std::size_t index, std::size_t into);

    /// Puts the unsaved work on the disk, for the next run to find. Throws RunError.
    void keep() const;
    /// Removes that.
    void forget() const;
    /// The names of those that no longer hold what was read or saved.
    std::vector<std::string> changed_on_disk();

    struct Saved {
        std::vector<std::string> files;
        std::vector<std::string> notes;
    };
    /// Throws Conflict unless `overwrite` is set, and RunError if the disk fails.
    Saved save(bool overwrite);

    /// The same project as its files have it.
    Project reverted() const;

private:
    struct File {
        /// Empty for one that the project lacks.
        std::filesystem::path path;
        /// Of the bytes that the work is based on.
        std::uint64_t expected = 0;
        /// Of those on the disk, when it had this size, time and inode.
        std::uint64_t found = 0;
        std::string stamp;
        /// Whether it is a PNG that the sheet gives back exactly, so that saving over it loses nothing.
        bool exact = false;

        void look();
    };
    struct FilesAlone {};
    class Saver;

    Project(Context context, const std::filesystem::path& manifest_file, FilesAlone /*tag*/);
    void read_sheets(const Manifest& manifest);
    /// Checks `work`, and makes it the project's.
    void adopt(Work work);
    std::filesystem::path recovery_file() const;
    void recover();

    Context ctx_;
    std::filesystem::path folder_;
    std::array<File, kParts> files_;
    Work saved_;
    /// Those in which the sheets' files are painted.
    std::vector<Colour> saved_class_colours_, saved_mark_colours_;
    Work work_;
    Manifest manifest_;
    Frame frame_;
    bool unsaved_ = false;
    bool recovered_ = false;
    std::vector<std::string> notes_;
};

/// A whole file, or nothing if it cannot be read.
std::optional<std::string> read_bytes(const std::filesystem::path& path);

/// By the byte that stands for each: blank first.
std::vector<Colour> mark_colours(const MarkLegend& legend);

}  // namespace thalweg::studio
