#pragma once

#include "CoreMinimal.h"

#include "Logic/editor.hpp"

class ALandscape;
class UMaterialInterface;
class UWorld;

namespace thalweg::unreal {

/// Does in an open level what the importer asks, and decides nothing itself.
class FLevelEditor final : public Editor {
public:
    /// `InFolder` holds import.json. `InMaterial`, which may be null, is for a new landscape.
    FLevelEditor(UWorld& InWorld, FString InFolder, UMaterialInterface* InMaterial);

    const TArray<ALandscape*>& GetLandscapes() const { return Landscapes; }

    std::optional<Picture<std::uint16_t>> read_heightmap(const std::string& File) override;
    std::optional<Picture<std::uint8_t>> read_weightmap(const std::string& File) override;
    std::vector<std::uint8_t> read_bytes(const std::string& File) override;
    int landscape_count() override { return Landscapes.Num(); }
    LandscapeState landscape(int Index) override;
    void load_whole(int Index) override;
    std::vector<std::uint16_t> layer_heights(int Index, const EditLayer& Layer) override;
    bool create_landscape(const ImportFile& File, const std::string& Label, const std::string& LayerName,
                          Ground Samples) override;
    bool add_edit_layer(int Index, const std::string& Name) override;
    void rewrite_layer(int Index, const EditLayer& Layer, const ImportFile& File,
                       const Ground& Samples) override;
    void set_tags(int Index, const std::vector<std::string>& Tags) override;
    void split_for_streaming(int Index, int Components) override;
    void remove_actors(const std::string& Tag) override;
    void add_actor(int Index, const Marker& Wanted) override;

private:
    UWorld& World;
    FString Folder;
    UMaterialInterface* Material;
    TArray<ALandscape*> Landscapes;
};

}  // namespace thalweg::unreal
