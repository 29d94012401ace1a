#include "ThalwegImportCommandlet.h"

#include "Editor.h"
#include "FileHelpers.h"
#include "Materials/MaterialInterface.h"
#include "Misc/PackageName.h"
#include "Misc/Parse.h"

#include "ThalwegFiles.h"
#include "ThalwegLibrary.h"

namespace {

int32 Failure(const FString& Message) {
    UE_LOG(LogThalweg, Error, TEXT("%s"), *Message);
    return 1;
}

}  // namespace

int32 UThalwegImportCommandlet::Main(const FString& Params) {
    namespace Logic = thalweg::unreal;

    FString ImportJson;
    if (!FParse::Value(*Params, TEXT("-Import="), ImportJson))
        return Failure(TEXT("Give -Import= the path of an export's import.json."));
    FString Error;
    const std::optional<Logic::ImportFile> File = Logic::LoadImportFile(ImportJson, Error);
    if (!File) return Failure(Error);

    UMaterialInterface* Material = nullptr;
    if (FString Path; FParse::Value(*Params, TEXT("-Material="), Path)) {
        Material = LoadObject<UMaterialInterface>(nullptr, *Path);
        if (!Material) return Failure(TEXT("There is no material ") + Path);
    }

    FString Map = Logic::ToText(Logic::map_package(File->level));
    FParse::Value(*Params, TEXT("-Map="), Map);
    if (!FPackageName::IsValidLongPackageName(Map))
        return Failure(TEXT("Write -Map= as in /Game/Maps/World."));
    if (FPackageName::DoesPackageExist(Map)) {
        if (!UEditorLoadingAndSavingUtils::LoadMap(Map)) return Failure(TEXT("Cannot open ") + Map);
    } else {
        constexpr bool bWorldPartition = true;
        if (!UEditorLoadingAndSavingUtils::SaveMap(GEditor->NewMap(bWorldPartition), Map))
            return Failure(TEXT("Cannot make ") + Map);
    }

    if (!UThalwegLibrary::ImportWorld(ImportJson, nullptr, Material).Landscape) return 1;
    if (!UEditorLoadingAndSavingUtils::SaveDirtyPackages(true, true))
        return Failure(TEXT("Cannot save ") + Map);
    return 0;
}
