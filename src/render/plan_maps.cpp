#include "render/plan_maps.hpp"

namespace thalweg {

std::string draw_plan(const Context& /*ctx*/, const PlanSubject& /*subject*/, const std::string& /*title*/,
                      const Palette& /*palette*/, const FileSink& /*sink*/) {
    return {};
}

}  // namespace thalweg
