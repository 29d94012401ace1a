// Every call that differs between Unreal 5.3 and 5.7. If the plug-in does not compile, look here first.
#pragma once

#include "CoreMinimal.h"
#include "Landscape.h"
#include "LandscapeEdit.h"
#include "LandscapeInfo.h"
#include "LandscapeLayerInfoObject.h"
#include "Runtime/Launch/Resources/Version.h"

#define THALWEG_SINCE(Minor) (ENGINE_MAJOR_VERSION > 5 || ENGINE_MINOR_VERSION >= (Minor))

#if THALWEG_SINCE(6)
#include "LandscapeEditLayer.h"
#endif

#include "ThalwegFiles.h"

namespace thalweg::unreal {

inline void EnableEditLayers(ALandscape& Landscape) {
#if !THALWEG_SINCE(7)
    Landscape.bCanHaveLayersContent = true;
#endif
}

/// Bottom first.
inline std::vector<EditLayer> EditLayersOf(ALandscape& Landscape) {
    std::vector<EditLayer> Layers;
    for (int32 Index = 0;; ++Index) {
#if THALWEG_SINCE(6)
        const ULandscapeEditLayerBase* Layer = Landscape.GetEditLayerConst(Index);
        if (!Layer) return Layers;
        const float Alpha = Layer->GetAlphaForTargetType(ELandscapeToolTargetType::Heightmap);
        Layers.push_back({ToUtf8(Layer->GetGuid().ToString()), ToUtf8(Layer->GetName().ToString()),
                          Layer->IsLocked(), Layer->IsVisible() ? Alpha : 0.0});
#else
#if THALWEG_SINCE(5)
        const FLandscapeLayer* Layer = Landscape.GetLayerConst(Index);
#else
        const FLandscapeLayer* Layer = Landscape.GetLayer(Index);
#endif
        if (!Layer) return Layers;
        Layers.push_back({ToUtf8(Layer->Guid.ToString()), ToUtf8(Layer->Name.ToString()), Layer->bLocked,
                          Layer->bVisible ? Layer->HeightmapAlpha : 0.0});
#endif
    }
}

inline void RenameEditLayer(ALandscape& Landscape, int32 Index, FName Name) {
#if THALWEG_SINCE(6)
    Landscape.GetEditLayer(Index)->SetName(Name, true);
#else
    Landscape.SetLayerName(Index, Name);
#endif
}

inline void ClearPaint(ALandscape& Landscape, const FGuid& Layer) {
#if THALWEG_SINCE(7)
    Landscape.ClearEditLayer(Layer, nullptr, ELandscapeToolTargetTypeFlags::Weightmap);
#else
    Landscape.ClearLayer(Layer, nullptr, ELandscapeClearMode::Clear_Weightmap);
#endif
}

/// The weights sum to 255 already, so the engine must not adjust one layer's for another's.
inline void WritePaint(ULandscapeInfo& Info, const FGuid& Layer, ULandscapeLayerInfoObject* Paint,
                       const FIntRect& Area, const uint8* Weights) {
    FLandscapeEditDataInterface Edit(&Info);
    Edit.SetEditLayer(Layer);
#if THALWEG_SINCE(7)
    Edit.SetAlphaData(Paint, Area.Min.X, Area.Min.Y, Area.Max.X, Area.Max.Y, Weights, 0,
                      ELandscapeLayerPaintingRestriction::None);
#else
    Edit.SetAlphaData(Paint, Area.Min.X, Area.Min.Y, Area.Max.X, Area.Max.Y, Weights, 0,
                      ELandscapeLayerPaintingRestriction::None, false, false);
#endif
}

/// Names it, and makes it weight-blended, which was the default until 5.7.
inline void SetUpLayerInfo(ULandscapeLayerInfoObject& Paint, FName Name) {
#if THALWEG_SINCE(7)
    Paint.SetLayerName(Name, true);
    Paint.SetBlendMethod(ELandscapeTargetLayerBlendMethod::FinalWeightBlending, true);
#else
    Paint.LayerName = Name;
#endif
}

inline FName NameOfLayerInfo(const ULandscapeLayerInfoObject& Paint) {
#if THALWEG_SINCE(7)
    return Paint.GetLayerName();
#else
    return Paint.LayerName;
#endif
}

inline void RegisterPaintLayer(ALandscape& Landscape, FName Name, ULandscapeLayerInfoObject* Paint) {
#if THALWEG_SINCE(5)
    if (Landscape.HasTargetLayer(Name)) {
        Landscape.UpdateTargetLayer(Name, FLandscapeTargetLayerSettings(Paint));
    } else {
        Landscape.AddTargetLayer(Name, FLandscapeTargetLayerSettings(Paint));
    }
#else
    Landscape.EditorLayerSettings.AddUnique(FLandscapeEditorLayerSettings(Paint));
#endif
    ULandscapeInfo* Info = Landscape.GetLandscapeInfo();
    Info->UpdateLayerInfoMap(&Landscape);
    const int32 Index = Info->GetLayerInfoIndex(Name);
    if (Index != INDEX_NONE) Info->Layers[Index].LayerInfoObj = Paint;
}

/// Both maps hold their one entry under the default GUID, not under the landscape's.
inline void ImportGround(ALandscape& Landscape, const Layout& Shape,
                         const TMap<FGuid, TArray<uint16>>& Heights,
                         const TMap<FGuid, TArray<FLandscapeImportLayerInfo>>& Paints) {
#if THALWEG_SINCE(5)
    const TArrayView<const FLandscapeLayer> NoEditLayers;
#else
    const TArray<FLandscapeLayer>* NoEditLayers = nullptr;
#endif
    Landscape.Import(FGuid::NewGuid(), 0, 0, Shape.width() - 1, Shape.height() - 1,
                     Shape.sections_per_component, Shape.quads_per_section, Heights, TEXT(""), Paints,
                     ELandscapeImportAlphamapType::Additive, NoEditLayers);
}

}  // namespace thalweg::unreal
