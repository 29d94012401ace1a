#include "ThalwegFiles.h"

#include "Dom/JsonObject.h"
#include "Dom/JsonValue.h"
#include "IImageWrapper.h"
#include "IImageWrapperModule.h"
#include "Misc/FileHelper.h"
#include "Modules/ModuleManager.h"
#include "Serialization/JsonReader.h"
#include "Serialization/JsonSerializer.h"

DEFINE_LOG_CATEGORY(LogThalweg);

namespace thalweg::unreal {
namespace {

Node ToNode(const FJsonValue& Value) {
    Node Result;
    if (Value.Type == EJson::Number) {
        Result.kind = Node::Kind::number;
        Result.number = Value.AsNumber();
    } else if (Value.Type == EJson::String) {
        Result.kind = Node::Kind::text;
        Result.text = ToUtf8(Value.AsString());
    } else if (Value.Type == EJson::Array) {
        Result.kind = Node::Kind::array;
        for (const TSharedPtr<FJsonValue>& Item : Value.AsArray()) Result.items.push_back(ToNode(*Item));
    } else if (Value.Type == EJson::Object) {
        Result.kind = Node::Kind::object;
        for (const auto& Member : Value.AsObject()->Values) {
            Result.items.push_back(ToNode(*Member.Value));
            Result.items.back().key = ToUtf8(*Member.Key);
        }
    }
    return Result;
}

template <class Sample>
std::optional<Picture<Sample>> LoadGrey(const FString& Path) {
    constexpr int32 Bits = 8 * sizeof(Sample);
    const TSharedPtr<IImageWrapper> Png =
        FModuleManager::LoadModuleChecked<IImageWrapperModule>("ImageWrapper")
            .CreateImageWrapper(EImageFormat::PNG);
    TArray64<uint8> Bytes;
    TArray64<uint8> Raw;
    if (!FFileHelper::LoadFileToArray(Bytes, *Path) || !Png->SetCompressed(Bytes.GetData(), Bytes.Num()) ||
        Png->GetFormat() != ERGBFormat::Gray || Png->GetBitDepth() != Bits ||
        !Png->GetRaw(ERGBFormat::Gray, Bits, Raw)) {
        return std::nullopt;
    }
    const Sample* First = reinterpret_cast<const Sample*>(Raw.GetData());
    return Picture<Sample>{static_cast<int>(Png->GetWidth()), static_cast<int>(Png->GetHeight()),
                           std::vector<Sample>(First, First + Raw.Num() / sizeof(Sample))};
}

}  // namespace

std::optional<ImportFile> LoadImportFile(const FString& Path, FString& OutError) {
    FString Text;
    if (!FFileHelper::LoadFileToString(Text, *Path)) {
        OutError =
            FString::Printf(TEXT("Cannot read %s. Choose the import.json of a Thalweg export."), *Path);
        return std::nullopt;
    }
    const TSharedRef<TJsonReader<>> Reader = TJsonReaderFactory<>::Create(Text);
    TSharedPtr<FJsonValue> Root;
    if (!FJsonSerializer::Deserialize(Reader, Root) || !Root.IsValid()) {
        OutError =
            FString::Printf(TEXT("%s: %s Run `thalweg export` again."), *Path, *Reader->GetErrorMessage());
        return std::nullopt;
    }
    std::string Error;
    std::optional<ImportFile> File = read_import_file(ToNode(*Root), Error);
    OutError = ToText(Error);
    return File;
}

std::optional<Picture<std::uint16_t>> LoadHeightmap(const FString& Path) {
    return LoadGrey<std::uint16_t>(Path);
}

std::optional<Picture<std::uint8_t>> LoadWeightmap(const FString& Path) {
    return LoadGrey<std::uint8_t>(Path);
}

}  // namespace thalweg::unreal
