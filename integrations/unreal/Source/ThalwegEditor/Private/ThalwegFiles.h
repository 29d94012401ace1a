// Between Unreal's text and files and the plain ones of Logic.
#pragma once

#include "CoreMinimal.h"

#include "Logic/editor.hpp"

DECLARE_LOG_CATEGORY_EXTERN(LogThalweg, Log, All);

namespace thalweg::unreal {

inline FString ToText(const std::string& Utf8) {
    return FString(UTF8_TO_TCHAR(Utf8.c_str()));
}
inline FName ToName(const std::string& Utf8) {
    return FName(*ToText(Utf8));
}
inline std::string ToUtf8(const FString& Text) {
    return std::string(TCHAR_TO_UTF8(*Text));
}

std::optional<ImportFile> LoadImportFile(const FString& Path, FString& OutError);
std::optional<Picture<std::uint16_t>> LoadHeightmap(const FString& Path);
std::optional<Picture<std::uint8_t>> LoadWeightmap(const FString& Path);

}  // namespace thalweg::unreal
