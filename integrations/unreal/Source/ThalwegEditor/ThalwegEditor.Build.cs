using System.IO;
using UnrealBuildTool;

public class ThalwegEditor : ModuleRules
{
    public ThalwegEditor(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        CppStandard = CppStandardVersion.Cpp20;
        // The files in Logic each keep names of their own in unnamed namespaces.
        bUseUnity = false;
        PrivateIncludePaths.Add(Path.Combine(ModuleDirectory, "Private"));

        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine" });
        PrivateDependencyModuleNames.AddRange(new[]
        {
            "AssetRegistry", "BSPUtils", "DesktopPlatform", "Foliage", "ImageWrapper", "Json", "Landscape",
            "RenderCore", "RHI", "Slate", "SlateCore", "ToolMenus", "UnrealEd",
        });
    }
}
