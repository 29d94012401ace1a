// A plan, for people and for scripts.
#pragma once

#include <string>

#include "pipeline/plan.hpp"

namespace thalweg {

std::string plan_text(const Manifest& manifest, const Plan& plan, int threads);
Json plan_json(const Manifest& manifest, const Plan& plan, int threads);

}  // namespace thalweg
