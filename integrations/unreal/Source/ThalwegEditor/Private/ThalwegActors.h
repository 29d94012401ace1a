#pragma once

#include "CoreMinimal.h"

#include "Logic/editor.hpp"

class AActor;
class UWorld;

namespace thalweg::unreal {

/// Of the engine's own classes alone, so that the level opens and ships without this plug-in. Null on
/// failure.
AActor* SpawnMarker(UWorld& World, const Marker& Wanted, const FTransform& ToWorld);

}  // namespace thalweg::unreal
