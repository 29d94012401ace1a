#include "ThalwegLevelEditor.h"

#include "AssetRegistry/AssetRegistryModule.h"
#include "Engine/World.h"
#include "EngineUtils.h"
#include "LandscapeSubsystem.h"
#include "Misc/FileHelper.h"
#include "Misc/PackageName.h"
#include "UObject/Package.h"
#include "WorldPartition/LoaderAdapter/LoaderAdapterShape.h"
#include "WorldPartition/WorldPartition.h"
#include "WorldPartition/WorldPartitionEditorLoaderAdapter.h"

#include "ThalwegActors.h"
#include "ThalwegFiles.h"
#include "ThalwegVersions.h"

namespace thalweg::unreal {
namespace {

/// In samples, with both ends included.
FIntRect ExtentOf(const ULandscapeInfo& Info) {
    FIntRect Loaded;
    const bool bAnyLoaded = Info.GetLandscapeExtent(Loaded.Min.X, Loaded.Min.Y, Loaded.Max.X, Loaded.Max.Y);
    // This knows only the parts that have been saved.
    FIntRect Saved = Info.GetCompleteLandscapeExtent();
    if (Saved.Max.X <= Saved.Min.X) return bAnyLoaded ? Loaded : FIntRect();
    if (bAnyLoaded) Saved.Union(Loaded);
    return Saved;
}

FGuid GuidOf(const EditLayer& Layer) {
    FGuid Guid;
    FGuid::Parse(ToText(Layer.id), Guid);
    return Guid;
}

/// The asset that an earlier import made for this layer, or a new one.
ULandscapeLayerInfoObject* LayerInfoFor(const ImportFile& File, const PaintLayer& Layer) {
    const FString Wanted = ToText(layer_info_package(File.level, Layer));
    for (int32 Copy = 1;; ++Copy) {
        const FString Path = Copy == 1 ? Wanted : FString::Printf(TEXT("%s_%d"), *Wanted, Copy);
        const FString Name = FPackageName::GetShortName(Path);
        UObject* Asset =
            LoadObject<UObject>(nullptr, *(Path + TEXT(".") + Name), nullptr, LOAD_NoWarn | LOAD_Quiet);
        if (Asset) {
            ULandscapeLayerInfoObject* Earlier = Cast<ULandscapeLayerInfoObject>(Asset);
            if (Earlier && NameOfLayerInfo(*Earlier) == ToName(Layer.name)) return Earlier;
            continue;
        }
        ULandscapeLayerInfoObject* Paint = NewObject<ULandscapeLayerInfoObject>(
            CreatePackage(*Path), FName(*Name), RF_Public | RF_Standalone | RF_Transactional);
        SetUpLayerInfo(*Paint, ToName(Layer.name));
        FAssetRegistryModule::AssetCreated(Paint);
        Paint->MarkPackageDirty();
        return Paint;
    }
}

}  // namespace

FLevelEditor::FLevelEditor(UWorld& InWorld, FString InFolder, UMaterialInterface* InMaterial)
    : World(InWorld), Folder(MoveTemp(InFolder)), Material(InMaterial) {
    for (TActorIterator<ALandscape> It(&World); It; ++It) {
        if (It->GetLandscapeInfo()) Landscapes.Add(*It);
    }
}

std::optional<Picture<std::uint16_t>> FLevelEditor::read_heightmap(const std::string& File) {
    return LoadHeightmap(Folder / ToText(File));
}

std::optional<Picture<std::uint8_t>> FLevelEditor::read_weightmap(const std::string& File) {
    return LoadWeightmap(Folder / ToText(File));
}

std::vector<std::uint8_t> FLevelEditor::read_bytes(const std::string& File) {
    TArray64<uint8> Bytes;
    if (!FFileHelper::LoadFileToArray(Bytes, *(Folder / ToText(File)))) return {};
    return std::vector<std::uint8_t>(Bytes.GetData(), Bytes.GetData() + Bytes.Num());
}

LandscapeState FLevelEditor::landscape(int Index) {
    ALandscape& Landscape = *Landscapes[Index];
    const ULandscapeInfo& Info = *Landscape.GetLandscapeInfo();
    const FIntRect Area = ExtentOf(Info);
    const FVector Scale = Landscape.GetActorScale3D();
    const FVector Location = Landscape.GetActorLocation();

    LandscapeState State;
    State.label = ToUtf8(Landscape.GetActorLabel());
    State.width = Area.Width() + 1;
    State.height = Area.Height() + 1;
    State.placement = {{Scale.X, Scale.Y, Scale.Z}, {Location.X, Location.Y, Location.Z}};
    const int32 Side = Landscape.ComponentSizeQuads;
    State.wholly_loaded =
        Side > 0 && Info.XYtoComponentMap.Num() == (Area.Width() / Side) * (Area.Height() / Side);
    State.edit_layers = EditLayersOf(Landscape);
    for (const FName& Tag : Landscape.Tags) State.tags.push_back(ToUtf8(Tag.ToString()));
    return State;
}

void FLevelEditor::load_whole(int Index) {
    UWorldPartition* Partition = World.GetWorldPartition();
    if (!Partition || landscape(Index).wholly_loaded) return;
    const FBox Bounds = Landscapes[Index]->GetLandscapeInfo()->GetCompleteBounds();
    UWorldPartitionEditorLoaderAdapter* Region =
        Partition->CreateEditorLoaderAdapter<FLoaderAdapterShape>(&World, Bounds, TEXT("Thalweg"));
    Region->GetLoaderAdapter()->SetUserCreated(true);
    Region->GetLoaderAdapter()->Load();
}

std::vector<std::uint16_t> FLevelEditor::layer_heights(int Index, const EditLayer& Layer) {
    ULandscapeInfo* Info = Landscapes[Index]->GetLandscapeInfo();
    const FIntRect Area = ExtentOf(*Info);
    std::vector<std::uint16_t> Heights(static_cast<std::size_t>(Area.Width() + 1) * (Area.Height() + 1));
    FLandscapeEditDataInterface Edit(Info);
    Edit.SetEditLayer(GuidOf(Layer));
    Edit.GetHeightDataFast(Area.Min.X, Area.Min.Y, Area.Max.X, Area.Max.Y, Heights.data(), 0);
    return Heights;
}

bool FLevelEditor::create_landscape(const ImportFile& File, const std::string& Label,
                                    const std::string& LayerName, Ground Samples) {
    const Placement& Place = File.placement;
    ALandscape* Landscape = World.SpawnActor<ALandscape>(
        FVector(Place.location[0], Place.location[1], Place.location[2]), FRotator::ZeroRotator);
    if (!Landscape) return false;
    EnableEditLayers(*Landscape);
    Landscape->LandscapeMaterial = Material;
    Landscape->SetActorRelativeScale3D(FVector(Place.scale[0], Place.scale[1], Place.scale[2]));

    const int32 Count = static_cast<int32>(Samples.heights.size());
    TMap<FGuid, TArray<uint16>> Heights;
    Heights.Add(FGuid()).Append(Samples.heights.data(), Count);
    TMap<FGuid, TArray<FLandscapeImportLayerInfo>> Paints;
    TArray<FLandscapeImportLayerInfo>& PaintList = Paints.Add(FGuid());
    for (std::size_t Layer = 0; Layer < File.layers.size(); ++Layer) {
        FLandscapeImportLayerInfo& Paint = PaintList.Emplace_GetRef(ToName(File.layers[Layer].name));
        Paint.LayerInfo = LayerInfoFor(File, File.layers[Layer]);
        Paint.LayerData.Append(Samples.weights[Layer].data(), Count);
    }
    Samples = Ground();

    // The engine makes the first edit layer, and puts the ground in it.
    ImportGround(*Landscape, File.layout, Heights, Paints);
    RenameEditLayer(*Landscape, 0, ToName(LayerName));
    for (const FLandscapeImportLayerInfo& Paint : PaintList)
        RegisterPaintLayer(*Landscape, Paint.LayerName, Paint.LayerInfo);
    Landscape->RegisterAllComponents();
    Landscape->SetActorLabel(ToText(Label));
    Landscapes.Add(Landscape);
    return true;
}

bool FLevelEditor::add_edit_layer(int Index, const std::string& Name) {
    return Landscapes[Index]->CreateLayer(ToName(Name)) != INDEX_NONE;
}

void FLevelEditor::rewrite_layer(int Index, const EditLayer& Layer, const ImportFile& File,
                                 const Ground& Samples) {
    ALandscape& Landscape = *Landscapes[Index];
    ULandscapeInfo& Info = *Landscape.GetLandscapeInfo();
    const FIntRect Area = ExtentOf(Info);
    const FGuid Guid = GuidOf(Layer);
    Landscape.Modify();
    ClearPaint(Landscape, Guid);

    const FScopedSetLandscapeEditingLayer Editing(&Landscape, Guid, [&Landscape] {
        Landscape.RequestLayersContentUpdateForceAll(ELandscapeLayerUpdateMode::Update_All);
    });
    {
        // It flushes as it goes out of scope.
        FHeightmapAccessor<false> Accessor(&Info);
        Accessor.SetEditLayer(Guid);
        Accessor.SetData(Area.Min.X, Area.Min.Y, Area.Max.X, Area.Max.Y, Samples.heights.data());
    }
    for (std::size_t Each = 0; Each < File.layers.size(); ++Each) {
        const FName Name = ToName(File.layers[Each].name);
        ULandscapeLayerInfoObject* Paint = Info.GetLayerInfoByName(Name);
        if (!Paint) {
            Paint = LayerInfoFor(File, File.layers[Each]);
            RegisterPaintLayer(Landscape, Name, Paint);
        }
        WritePaint(Info, Guid, Paint, Area, Samples.weights[Each].data());
    }
}

void FLevelEditor::set_tags(int Index, const std::vector<std::string>& Tags) {
    ALandscape& Landscape = *Landscapes[Index];
    Landscape.Modify();
    Landscape.Tags.Reset();
    for (const std::string& Tag : Tags) Landscape.Tags.Add(ToName(Tag));
}

void FLevelEditor::split_for_streaming(int Index, int Components) {
    ULandscapeSubsystem* Subsystem = World.GetSubsystem<ULandscapeSubsystem>();
    if (Subsystem && Subsystem->IsGridBased())
        Subsystem->ChangeGridSize(Landscapes[Index]->GetLandscapeInfo(), static_cast<uint32>(Components));
}

void FLevelEditor::remove_actors(const std::string& Tag) {
    const FName Name = ToName(Tag);
    TArray<AActor*> Tagged;
    for (TActorIterator<AActor> It(&World); It; ++It) {
        if (It->ActorHasTag(Name)) Tagged.Add(*It);
    }
    for (AActor* Actor : Tagged) World.EditorDestroyActor(Actor, true);
}

void FLevelEditor::add_actor(int Index, const Marker& Wanted) {
    const ALandscape& Landscape = *Landscapes[Index];
    const FIntPoint Corner = ExtentOf(*Landscape.GetLandscapeInfo()).Min;
    const FTransform ToWorld = FTransform(FVector(Corner.X, Corner.Y, 0)) * Landscape.LandscapeActorToWorld();
    if (!SpawnMarker(World, Wanted, ToWorld)) {
        UE_LOG(LogThalweg, Warning, TEXT("The level would not take %s."), *ToText(Wanted.label));
    }
}

}  // namespace thalweg::unreal
