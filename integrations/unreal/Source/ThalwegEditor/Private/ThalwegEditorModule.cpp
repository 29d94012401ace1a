// The entry in the Tools menu.
#include "DesktopPlatformModule.h"
#include "Editor.h"
#include "Framework/Application/SlateApplication.h"
#include "IDesktopPlatform.h"
#include "Landscape.h"
#include "Misc/MessageDialog.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "Selection.h"
#include "ToolMenus.h"

#include "ThalwegLibrary.h"

#define LOCTEXT_NAMESPACE "Thalweg"

class FThalwegEditorModule final : public IModuleInterface {
public:
    void StartupModule() override {
        UToolMenus::RegisterStartupCallback(
            FSimpleMulticastDelegate::FDelegate::CreateRaw(this, &FThalwegEditorModule::AddMenuEntry));
    }

    void ShutdownModule() override {
        UToolMenus::UnRegisterStartupCallback(this);
        UToolMenus::UnregisterOwner(this);
    }

private:
    void AddMenuEntry() {
        const FToolMenuOwnerScoped Owner(this);
        UToolMenu* Menu = UToolMenus::Get()->ExtendMenu("LevelEditor.MainMenu.Tools");
        Menu->AddSection("Thalweg", LOCTEXT("Section", "Thalweg"))
            .AddMenuEntry("ThalwegImport", LOCTEXT("Import", "Import Thalweg World..."),
                          LOCTEXT("ImportTip", "Create a landscape, or rewrite its Generated edit layer."),
                          FSlateIcon(),
                          FUIAction(FExecuteAction::CreateRaw(this, &FThalwegEditorModule::Import)));
    }

    void Import() {
        TArray<FString> Files;
        IDesktopPlatform* Desktop = FDesktopPlatformModule::Get();
        const void* Window = FSlateApplication::Get().FindBestParentWindowHandleForDialogs(nullptr);
        if (!Desktop ||
            !Desktop->OpenFileDialog(Window, LOCTEXT("Choose", "Choose an export's import.json").ToString(),
                                     LastFolder, TEXT("import.json"), TEXT("Thalweg export|*.json"),
                                     EFileDialogFlags::None, Files) ||
            Files.IsEmpty()) {
            return;
        }
        LastFolder = FPaths::GetPath(Files[0]);

        // A landscape is easily selected by chance.
        ALandscapeProxy* Selected = GEditor->GetSelectedActors()->GetTop<ALandscapeProxy>();
        ALandscape* Landscape = Selected ? Selected->GetLandscapeActor() : nullptr;
        if (Landscape) {
            const FText Question = FText::Format(LOCTEXT("Into", "Import into the selected landscape, {0}?"),
                                                 FText::FromString(Landscape->GetActorLabel()));
            const EAppReturnType::Type Answer = FMessageDialog::Open(EAppMsgType::YesNoCancel, Question);
            if (Answer == EAppReturnType::Cancel) return;
            if (Answer == EAppReturnType::No) Landscape = nullptr;
        }
        const FThalwegImportResult Result = UThalwegLibrary::ImportWorld(Files[0], Landscape);
        FMessageDialog::Open(EAppMsgType::Ok, FText::FromString(Result.Message));
    }

    FString LastFolder;
};

#undef LOCTEXT_NAMESPACE

IMPLEMENT_MODULE(FThalwegEditorModule, ThalwegEditor)
