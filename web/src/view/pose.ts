// Where the camera is, and how an address says so.
import { MathUtils, Vector3 } from "three";

export const MODES = ["orbit", "fly", "walk", "ortho"] as const;
export type Mode = (typeof MODES)[number];

export const EYE_HEIGHT_M = 1.7;
const USUAL_FOV_DEG = 50;

export interface Pose {
    mode: Mode;
    /** In the world, with Y up: the eye, or what an orbiting or orthographic camera looks at. */
    anchor: Vector3;
    /** Clockwise from north. */
    heading_deg: number;
    /** Negative looks down. */
    pitch_deg: number;
    fov_deg: number;
    /** From the anchor to an orbiting eye, or the height of an orthographic view. */
    distance_m: number;
}

export function circles(mode: Mode): boolean {
    return mode === "orbit" || mode === "ortho";
}

export function forward({ heading_deg, pitch_deg }: Pick<Pose, "heading_deg" | "pitch_deg">): Vector3 {
    const [heading, pitch] = [heading_deg, pitch_deg].map(MathUtils.degToRad);
    const level = Math.cos(pitch);
    return new Vector3(Math.sin(heading) * level, Math.sin(pitch), -Math.cos(heading) * level);
}

/** The anchor's height is counted from the surface there, which the caller must add. */
export function readPose(address: URLSearchParams, start_m: [number, number]): Pose {
    const camera = address.get("camera");
    const named = address.get("mode") ?? (camera === null ? "orbit" : "fly");
    const mode = MODES.find((each) => each === named);
    if (!mode) throw new Error(`The address has mode=${named}. Choose from ${MODES.join(", ")}.`);

    const usual = circles(mode)
        ? [mode === "orbit" ? 3000 : 400, 20, mode === "orbit" ? -14 : -35]
        : [120, 20, -8];
    const given = camera?.split(",").map((part) => (part.trim() === "" ? NaN : Number(part))) ?? start_m;
    if (given.length < 2 || given.length > 6 || !given.every(Number.isFinite)) {
        throw new Error(
            `The address has camera=${camera}. Write it as east,south,up,heading,pitch, in numbers.`,
        );
    }
    const [x, y, up = usual[0], heading_deg = usual[1], pitch_deg = usual[2], fov_deg = USUAL_FOV_DEG] =
        given;
    return {
        mode,
        anchor: new Vector3(x, circles(mode) ? 0 : mode === "walk" ? EYE_HEIGHT_M : up, y),
        heading_deg,
        pitch_deg: MathUtils.clamp(pitch_deg, -90, 90),
        fov_deg: MathUtils.clamp(fov_deg, 1, 140),
        distance_m: circles(mode) ? Math.max(up, 1) : 200,
    };
}

export function writePose(address: URLSearchParams, pose: Pose, surface_m: number): void {
    const up = circles(pose.mode) ? pose.distance_m : pose.anchor.y - surface_m;
    const heading = MathUtils.euclideanModulo(pose.heading_deg, 360);
    const parts = [pose.anchor.x, pose.anchor.z, up, heading, pose.pitch_deg];
    if (pose.fov_deg !== USUAL_FOV_DEG) parts.push(pose.fov_deg);
    address.set("mode", pose.mode);
    address.set("camera", parts.map((part) => Number(part.toFixed(2))).join(","));
}
