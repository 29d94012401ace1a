#pragma once

#include "Commandlets/Commandlet.h"
#include "CoreMinimal.h"

#include "ThalwegImportCommandlet.generated.h"

/// -run=ThalwegImport -Import=PATH [-Map=PACKAGE] [-Material=ASSET] -AllowCommandletRendering
/// Opens the level, or makes it, imports and saves.
UCLASS()
class UThalwegImportCommandlet : public UCommandlet {
    GENERATED_BODY()

public:
    int32 Main(const FString& Params) override;
};
