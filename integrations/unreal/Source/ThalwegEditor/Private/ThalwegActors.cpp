#include "ThalwegActors.h"

#include "BSPOps.h"
#include "Components/BrushComponent.h"
#include "Components/HierarchicalInstancedStaticMeshComponent.h"
#include "Components/SplineComponent.h"
#include "Engine/Polys.h"
#include "Engine/StaticMesh.h"
#include "Engine/TriggerVolume.h"
#include "Engine/World.h"
#include "GameFramework/PlayerStart.h"
#include "Model.h"

#include "ThalwegFiles.h"

namespace thalweg::unreal {
namespace {

FVector InWorld(const FTransform& ToWorld, const Vector& Point) {
    return ToWorld.TransformPosition(FVector(Point[0], Point[1], Point[2]));
}

void AddSplines(AActor& Actor, const FVector& Origin, const Marker& Wanted, const FTransform& ToWorld) {
    USceneComponent* Root = NewObject<USceneComponent>(&Actor, TEXT("Root"), RF_Transactional);
    Actor.SetRootComponent(Root);
    Actor.AddInstanceComponent(Root);
    Root->RegisterComponent();
    Actor.SetActorLocation(Origin);

    for (const Spline& Line : Wanted.splines) {
        const FName Name = MakeUniqueObjectName(&Actor, USplineComponent::StaticClass(), ToName(Line.name));
        USplineComponent* Component = NewObject<USplineComponent>(&Actor, Name, RF_Transactional);
        Component->SetupAttachment(Root);
        for (const std::string& Tag : Line.tags) Component->ComponentTags.Add(ToName(Tag));
        TArray<FSplinePoint> Points;
        for (std::size_t Index = 0; Index < Line.points.size(); ++Index) {
            FSplinePoint& Point = Points.Emplace_GetRef(static_cast<float>(Index),
                                                        InWorld(ToWorld, Line.points[Index]) - Origin);
            // A clamped curve never overshoots, so a river never runs uphill between its points.
            Point.Type = Line.closed ? ESplinePointType::Linear : ESplinePointType::CurveClamped;
            if (!Line.widths.empty())
                Point.Scale = FVector(1, Line.widths[Index] / 100, Line.depths[Index] / 100);
        }
        Component->ClearSplinePoints(false);
        Component->AddPoints(Points, false);
        Component->SetClosedLoop(Line.closed, false);
        Component->UpdateSpline();
        Actor.AddInstanceComponent(Component);
        Component->RegisterComponent();
    }
}

void AddInstances(AActor& Actor, const FVector& Origin, const Marker& Wanted, const FTransform& ToWorld) {
    const FString Name = TEXT("SM_") + ToText(Wanted.scattered.name);
    const FString Own = FString::Printf(TEXT("/Game/Thalweg/Scatter/%s.%s"), *Name, *Name);
    UStaticMesh* Mesh = LoadObject<UStaticMesh>(nullptr, *Own, nullptr, LOAD_NoWarn | LOAD_Quiet);
    if (!Mesh) {
        Mesh = LoadObject<UStaticMesh>(nullptr, Wanted.scattered.cone
                                                    ? TEXT("/Engine/BasicShapes/Cone.Cone")
                                                    : TEXT("/Engine/BasicShapes/Sphere.Sphere"));
    }
    if (!Mesh) return;

    auto* Component =
        NewObject<UHierarchicalInstancedStaticMeshComponent>(&Actor, TEXT("Instances"), RF_Transactional);
    Component->SetMobility(EComponentMobility::Static);
    Component->SetStaticMesh(Mesh);
    Component->SetCollisionEnabled(ECollisionEnabled::NoCollision);
    Component->SetCullDistances(0, 100 * Wanted.scattered.seen_m);
    Component->SetRelativeLocation(Origin);
    Actor.SetRootComponent(Component);
    Actor.AddInstanceComponent(Component);

    // A mesh of any size is fitted to each instance, and stands on the bottom of its box.
    const FBox Box = Mesh->GetBoundingBox();
    const FVector Size = Box.GetSize().ComponentMax(FVector::OneVector);
    TArray<FTransform> Transforms;
    Transforms.Reserve(static_cast<int32>(Wanted.instances.size()));
    for (const Placed& Each : Wanted.instances) {
        const FQuat Turn =
            ToWorld.GetRotation() *
            FQuat::FindBetweenNormals(FVector::UpVector, FVector(Each.up[0], Each.up[1], Each.up[2])) *
            FQuat(FVector::UpVector, Each.yaw);
        const FVector Scale = FVector(Each.size[0], Each.size[1], Each.size[2]) / Size;
        Transforms.Emplace(
            Turn, InWorld(ToWorld, Each.foot) - Origin - Turn.GetUpVector() * Box.Min.Z * Scale.Z, Scale);
    }
    Component->SetNumCustomDataFloats(1);
    Component->AddInstances(Transforms, false);
    for (int32 Index = 0; Index < Transforms.Num(); ++Index)
        Component->SetCustomDataValue(Index, 0, Wanted.instances[Index].variation);
    Component->RegisterComponent();
}

void BuildBrush(AVolume& Volume, const FVector& Origin, const Marker& Wanted, const FTransform& ToWorld) {
    Volume.PreEditChange(nullptr);
    UModel* Model = NewObject<UModel>(&Volume, NAME_None, RF_Transactional);
    Model->Initialize(nullptr, true);
    Model->Polys = NewObject<UPolys>(Model, NAME_None, RF_Transactional);
    Volume.Brush = Model;
    Volume.GetBrushComponent()->Brush = Model;
    for (const Face& Corners : Wanted.faces) {
        FPoly Poly;
        Poly.Init();
        for (const Vector& Corner : Corners) Poly.Vertices.Add(FVector3f(InWorld(ToWorld, Corner) - Origin));
        Poly.Base = Poly.Vertices[0];
        Poly.iLink = Model->Polys->Element.Num();
        // It turns down a sliver with no area.
        if (Poly.Finalize(&Volume, 1) == 0) Model->Polys->Element.Add(Poly);
    }
    // Faces alone overlap nothing: this makes the collision.
    FBSPOps::csgPrepMovingBrush(&Volume);
    Volume.PostEditChange();
}

}  // namespace

AActor* SpawnMarker(UWorld& World, const Marker& Wanted, const FTransform& ToWorld) {
    UClass* Class = AActor::StaticClass();
    if (Wanted.kind == Marker::Kind::volume) Class = ATriggerVolume::StaticClass();
    if (Wanted.kind == Marker::Kind::player_start) Class = APlayerStart::StaticClass();
    const FVector Origin = InWorld(ToWorld, Wanted.origin);
    FActorSpawnParameters Parameters;
    Parameters.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
    AActor* Actor = World.SpawnActor<AActor>(Class, Origin, FRotator::ZeroRotator, Parameters);
    if (!Actor) return nullptr;

    if (Wanted.kind == Marker::Kind::splines) AddSplines(*Actor, Origin, Wanted, ToWorld);
    if (Wanted.kind == Marker::Kind::instances) AddInstances(*Actor, Origin, Wanted, ToWorld);
    if (AVolume* Volume = Cast<AVolume>(Actor)) BuildBrush(*Volume, Origin, Wanted, ToWorld);
    Actor->SetActorLabel(ToText(Wanted.label));
    Actor->SetFolderPath(TEXT("Thalweg"));
    for (const std::string& Tag : Wanted.tags) Actor->Tags.Add(ToName(Tag));
    // The next import could not find, and so would double, an actor that streaming had left out.
    if (Actor->CanChangeIsSpatiallyLoadedFlag()) Actor->SetIsSpatiallyLoaded(false);
    return Actor;
}

}  // namespace thalweg::unreal
