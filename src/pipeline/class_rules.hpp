// From a legend and the layers' rules to what detail and the layers need to know of painted classes.
#pragma once

#include "pipeline/manifest.hpp"
#include "surface/surface.hpp"

namespace thalweg {

struct DetailRules {
    /// The manifest's, but that droplets run if any class has some.
    DetailParams params;
    ClassRules classes;
    LayerGroups layer_groups;
};

/// Throws InputError if a layer names a class that is not one of the legend's land.
DetailRules detail_rules(const Manifest& manifest);

}  // namespace thalweg
