#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace thalweg::test {

/// A folder that lasts for one test.
class Scratch {
public:
    Scratch() {
        std::string pattern = std::filesystem::temp_directory_path() / "thalweg-XXXXXX";
        if (!mkdtemp(pattern.data())) throw std::runtime_error("no temporary folder");
        path_ = pattern;
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

    void write(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << bytes;
    }

    std::string read(const std::filesystem::path& name) const {
        std::ostringstream bytes;
        bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
        return bytes.str();
    }

    /// Everything under `folder`, hidden or not, with a hash of each file's bytes.
    std::map<std::string, std::size_t> contents(const std::string& folder = ".") const {
        std::map<std::string, std::size_t> found;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path_ / folder)) {
            found[entry.path().lexically_relative(path_ / folder)] =
                entry.is_regular_file() ? std::hash<std::string>()(read(entry.path())) : 0;
        }
        return found;
    }

private:
    std::filesystem::path path_;
};

}  // namespace thalweg::test
