#pragma once

namespace thalweg {

/// Lato Regular by Łukasz Dziedzic, under the SIL Open Font License 1.1. The build supplies the bytes.
extern const unsigned char kFontFile[];

}  // namespace thalweg
