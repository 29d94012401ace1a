#include "pipeline/version.hpp"

namespace thalweg {

std::string_view version() {
    return THALWEG_VERSION;
}

}  // namespace thalweg
