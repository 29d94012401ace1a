#include "runtime/world_error.hpp"

namespace thalweg {
namespace {

std::string describe(WorldFault fault, const std::filesystem::path& file) {
    const std::u8string utf8 = file.u8string();
    const std::string name(utf8.begin(), utf8.end());
    switch (fault) {
        case WorldFault::missing:
            return "cannot open " + name +
                   ". Name the folder of a whole world that thalweg bake or generate took to the coast "
                   "stage.";
        case WorldFault::newer:
            return name + " is from a newer version of Thalweg. Update to read it.";
        case WorldFault::damaged:
            break;
    }
    return name + " is damaged, or belongs to another world. Restore it, or make the world again.";
}

}  // namespace

WorldError::WorldError(WorldFault fault, const std::filesystem::path& file)
    : InputError(describe(fault, file)), fault_(fault) {}

}  // namespace thalweg
