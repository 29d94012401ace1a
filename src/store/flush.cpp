#include "store/flush.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace thalweg {
namespace {

namespace fs = std::filesystem;

template <class Call>
void call_on(const fs::path& path, const Call& call) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 || call(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0) ::close(descriptor);
    // Some file systems cannot flush a folder, and some folders may be written but not opened.
    if (error == 0 || error == EINVAL || error == ENOTSUP || error == EACCES) return;
    throw fs::filesystem_error("fsync", path, {error, std::generic_category()});
}

}  // namespace

void start_flush([[maybe_unused]] int descriptor) {
#ifdef __linux__
    ::sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void flush(const fs::path& path) {
    call_on(path, ::fsync);
}

void flush_all(const std::vector<fs::path>& paths) {
#ifdef __linux__
    // Each fsync costs a trip to the disk. One syncfs saves those, but waits for other programs' files too.
    constexpr std::size_t kMostOneByOne = 200;
    if (paths.size() > kMostOneByOne) return call_on(paths.front(), ::syncfs);
#endif
    for (const fs::path& path : paths) {
        call_on(path, [](int descriptor) {
            start_flush(descriptor);
            return 0;
        });
    }
    for (const fs::path& path : paths) flush(path);
}

}  // namespace thalweg
