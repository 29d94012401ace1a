#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"

#include "ThalwegLibrary.generated.h"

class ALandscape;
class UMaterialInterface;

USTRUCT(BlueprintType)
struct THALWEGEDITOR_API FThalwegImportResult {
    GENERATED_BODY()

    /// None if the import was refused.
    UPROPERTY(BlueprintReadOnly, Category = "Thalweg")
    TObjectPtr<ALandscape> Landscape = nullptr;

    /// What was done, or why nothing was.
    UPROPERTY(BlueprintReadOnly, Category = "Thalweg")
    FString Message;
};

UCLASS()
class THALWEGEDITOR_API UThalwegLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    /// Imports into the open level, and saves nothing.
    /// @param ImportJson The path of an export's import.json.
    /// @param Landscape One to write into. Without it, the one that an earlier import wrote, or else a new
    /// one.
    /// @param Material For a new landscape.
    UFUNCTION(BlueprintCallable, Category = "Thalweg")
    static FThalwegImportResult ImportWorld(const FString& ImportJson, ALandscape* Landscape = nullptr,
                                            UMaterialInterface* Material = nullptr);
};
