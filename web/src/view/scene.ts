// Has the runtime set up the scene that an address names.
import { type Pose, readPose } from "./pose";
import { getJson, post } from "./server";
import type { FrameState, WorldFacts } from "./state";

/** The names in an address that the runtime reads. The rest change only the drawing. */
const SCENE_NAMES = [
    "preset hour date climate seed soak seconds strike",
    "path path_kind path_width tracks tracks_kind hull drop",
    "dig fill policy beats strength erosion",
].flatMap((names) => names.split(" "));

/** Whether the address asks for one picture, and not for a world that goes on. */
export function namesPicture(address: URLSearchParams): boolean {
    return !address.has("play") && [...SCENE_NAMES, "camera"].some((name) => address.has(name));
}

export async function surfaceAt(x: number, y: number): Promise<number> {
    return (await getJson<{ surface_m: number }>("place", { x, y })).surface_m;
}

export async function findPose(address: URLSearchParams, world: WorldFacts): Promise<Pose> {
    const pose = readPose(address, world.start_m);
    pose.anchor.y += await surfaceAt(pose.anchor.x, pose.anchor.z);
    return pose;
}

export function sceneQuery(address: URLSearchParams, { anchor }: Pose): Record<string, string | number> {
    const named = [...address].filter(([name]) => SCENE_NAMES.includes(name));
    const running = namesPicture(address) ? 0 : 1;
    return { ...Object.fromEntries(named), x: anchor.x, y: anchor.z, z: anchor.y, running };
}

/** With `resume` in the address, the runtime's present scene goes on. */
export async function setScene(address: URLSearchParams, pose: Pose): Promise<FrameState> {
    if (address.has("resume")) return getJson("state");
    return (await (await post("scene", sceneQuery(address, pose))).json()) as FrameState;
}
