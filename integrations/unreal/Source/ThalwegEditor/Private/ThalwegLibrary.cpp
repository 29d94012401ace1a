#include "ThalwegLibrary.h"

#include "Editor.h"
#include "Landscape.h"
#include "Misc/App.h"
#include "Misc/Paths.h"
#include "Misc/ScopedSlowTask.h"
#include "ScopedTransaction.h"

#include "Logic/importer.hpp"
#include "ThalwegFiles.h"
#include "ThalwegLevelEditor.h"

namespace {

FThalwegImportResult Refusal(const FString& Message) {
    UE_LOG(LogThalweg, Error, TEXT("%s"), *Message);
    FThalwegImportResult Result;
    Result.Message = Message;
    return Result;
}

}  // namespace

FThalwegImportResult UThalwegLibrary::ImportWorld(const FString& ImportJson, ALandscape* Landscape,
                                                  UMaterialInterface* Material) {
    namespace Logic = thalweg::unreal;

    UWorld* World = GEditor && !GEditor->PlayWorld ? GEditor->GetEditorWorldContext().World() : nullptr;
    if (!World) return Refusal(TEXT("Open a level, and stop playing it, first."));
    if (!FApp::CanEverRender())
        return Refusal(
            TEXT("Unreal merges edit layers on the GPU. Add -AllowCommandletRendering, and drop -nullrhi."));
    FString Error;
    const std::optional<Logic::ImportFile> File = Logic::LoadImportFile(ImportJson, Error);
    if (!File) return Refusal(Error);

    Logic::FLevelEditor Level(*World, FPaths::GetPath(ImportJson), Material);
    std::optional<int> Chosen;
    if (Landscape) {
        Chosen = Level.GetLandscapes().Find(Landscape);
        if (*Chosen == INDEX_NONE) return Refusal(TEXT("That landscape is not in the open level."));
    }

    const FText Title = NSLOCTEXT("Thalweg", "Importing", "Import Thalweg World");
    FScopedSlowTask Progress(1, Title);
    Progress.MakeDialog();
    FScopedTransaction Transaction(Title);
    const Logic::Outcome Done = Logic::run_import(*File, Level, Chosen);
    if (Done.kind == Logic::Outcome::Kind::refused) {
        Transaction.Cancel();
        return Refusal(Logic::ToText(Done.message));
    }

    FThalwegImportResult Result;
    Result.Landscape = Level.GetLandscapes()[Done.landscape];
    Result.Message = Logic::ToText(Done.message);
    // A script may save before the editor's next frame would have merged the layers.
    Result.Landscape->ForceUpdateLayersContent();
    UE_LOG(LogThalweg, Display, TEXT("%s"), *Result.Message);
    return Result;
}
