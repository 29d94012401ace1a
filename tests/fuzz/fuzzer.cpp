// libFuzzer's way in. THALWEG_FUZZ_TARGET names the target. With THALWEG_FUZZ_PREPARE set to a folder, the
// program only writes that target's seeds and dictionary there.
#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/targets.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::fuzz {
namespace {

const Target& chosen() {
    static const Target* const target = [] {
        const char* name = std::getenv("THALWEG_FUZZ_TARGET");
        if (const Target* found = target_called(name != nullptr ? name : "")) return found;
        fmt::print(stderr, "THALWEG_FUZZ_TARGET names no target. Run scripts/fuzz.\n");
        std::exit(2);
    }();
    return *target;
}

void prepare(const std::filesystem::path& folder) {
    int count = 0;
    for (const std::string& seed : chosen().seeds())
        test::write_bytes(folder / "corpus" / fmt::format("seed-{}", ++count), seed);
    std::string dictionary;
    for (const std::string& word : chosen().words()) {
        dictionary += '"';
        for (const unsigned char byte : word) dictionary += fmt::format("\\x{:02x}", byte);
        dictionary += "\"\n";
    }
    test::write_bytes(folder / "dictionary", dictionary);
}

}  // namespace
}  // namespace thalweg::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    if (const char* folder = std::getenv("THALWEG_FUZZ_PREPARE")) {
        thalweg::fuzz::prepare(folder);
        std::exit(0);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    thalweg::fuzz::chosen().accepts({reinterpret_cast<const char*>(data), size});
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
    static const thalweg::fuzz::Texts words = thalweg::fuzz::chosen().words();
    char* letters = reinterpret_cast<char*>(data);
    return thalweg::fuzz::mutate({letters, size}, words, seed).copy(letters, room);
}
}
// NOLINTEND(readability-identifier-naming)
