// Moves the camera over the ground, and keeps the stage's origin and focus with it.
import * as THREE from "three";
import { circles, EYE_HEIGHT_M, forward, type Mode, type Pose } from "./pose";
import type { Stage } from "./stage";

const { clamp, degToRad } = THREE.MathUtils;

const ORIGIN_STEP_M = 1024;
const CLEARANCE_M = 0.5;
const WALK_M_S = 2.2;

export class Rig {
    private readonly perspective = new THREE.PerspectiveCamera();
    private readonly orthographic = new THREE.OrthographicCamera();

    constructor(
        private readonly stage: Stage,
        public pose: Pose,
    ) {}

    /** The drawn ground or the sea, under a place in the world. */
    surfaceUnder(place: THREE.Vector3): number | undefined {
        const { origin, world } = this.stage;
        const ground = this.stage.heightAt(place.x - origin.x, place.z - origin.z);
        return ground === undefined ? undefined : Math.max(ground, world.sea_level_m);
    }

    /** The first drawn ground along the ray through a point of the picture, from -1 to 1, in the world. */
    pick(x: number, y: number): THREE.Vector3 | undefined {
        const { camera, origin } = this.stage;
        const start = camera.position.clone().add(origin);
        const [right, up, back] = [0, 1, 2].map((axis) =>
            new THREE.Vector3().setFromMatrixColumn(camera.matrixWorld, axis),
        );
        const { elements } = camera.projectionMatrix;
        const aside = right.multiplyScalar(x / elements[0]).addScaledVector(up, y / elements[5]);
        const along = back.negate();
        (camera instanceof THREE.OrthographicCamera ? start : along).add(aside);
        const ray = new THREE.Ray(start, along.normalize());

        const place = new THREE.Vector3();
        const clearance = (distance: number): number =>
            ray.at(distance, place).y - (this.surfaceUnder(place) ?? this.stage.world.sea_level_m);
        for (
            let near = 0, far = 0.5;
            far < camera.far;
            near = far, far += Math.max(0.5, clearance(far) / 4)
        ) {
            if (clearance(far) > 0) continue;
            for (let halving = 0; halving < 16; halving++) {
                const middle = (near + far) / 2;
                if (clearance(middle) > 0) near = middle;
                else far = middle;
            }
            return ray.at(far, place);
        }
        return undefined;
    }

    /** Goes on showing the same place. */
    setMode(mode: Mode): void {
        const { pose } = this;
        const eye = this.stage.camera.position.clone().add(this.stage.origin);
        if (circles(mode) && !circles(pose.mode)) {
            const seen = this.pick(0, 0);
            pose.distance_m = Math.max(seen?.distanceTo(eye) ?? 200, 10);
            pose.anchor = seen ?? eye.addScaledVector(forward(pose), pose.distance_m);
        } else if (mode === "fly" && pose.mode === "orbit") {
            pose.anchor = eye;
        } else if (mode === "fly" && pose.mode === "ortho") {
            pose.anchor.addScaledVector(forward(pose), -pose.distance_m);
        }
        if (mode === "ortho") pose.pitch_deg = Math.min(pose.pitch_deg, -30);
        if (mode === "walk") pose.pitch_deg = 0;
        pose.mode = mode;
    }

    turn(right_deg: number, up_deg: number): void {
        const { pose } = this;
        pose.heading_deg += right_deg;
        const highest = { orbit: 20, ortho: -10, fly: 90, walk: 90 }[pose.mode];
        pose.pitch_deg = clamp(pose.pitch_deg + up_deg, -90, highest);
    }

    /** By a share of the way to the ground, or to what the camera circles. */
    approach(share: number): void {
        const { pose, stage } = this;
        if (circles(pose.mode)) {
            pose.distance_m = clamp(pose.distance_m * Math.exp(-share), 2, 2 * stage.world.width_m);
        } else {
            this.travel(new THREE.Vector3(0, 0, 1), share);
        }
    }

    /** Drags the ground by shares of the picture's height. */
    slide(right: number, ahead: number): void {
        this.travel(new THREE.Vector3(right, 0, ahead).divideScalar(this.pose.mode === "walk" ? 0.3 : 1), 1);
    }

    /** `way` is right, up and ahead. The speed grows with the distance from the ground. */
    travel(way: THREE.Vector3, seconds: number): void {
        const { pose } = this;
        const above = pose.anchor.y - (this.surfaceUnder(pose.anchor) ?? pose.anchor.y);
        const speed = {
            walk: WALK_M_S,
            fly: Math.max(above, 12),
            orbit: pose.distance_m,
            ortho: pose.distance_m,
        };
        const step = speed[pose.mode] * seconds;
        const flying = pose.mode === "fly";
        pose.anchor
            .addScaledVector(forward({ ...pose, pitch_deg: flying ? pose.pitch_deg : 0 }), way.z * step)
            .addScaledVector(forward({ heading_deg: pose.heading_deg + 90, pitch_deg: 0 }), way.x * step);
        if (flying) pose.anchor.y = Math.min(pose.anchor.y + way.y * step, 2 * this.stage.world.width_m);
    }

    /** Keeps the pose in the world and on or above the ground. It says whether the pose is still settling. */
    follow(seconds: number): boolean {
        const { anchor, mode } = this.pose;
        const { world } = this.stage;
        if (!world.wraps) anchor.x = clamp(anchor.x, 0, world.width_m);
        anchor.z = clamp(anchor.z, 0, world.height_m);
        const surface = this.surfaceUnder(anchor);
        if (surface === undefined) return false;
        const before = anchor.y;
        if (mode !== "fly") {
            const wanted = surface + (mode === "walk" ? EYE_HEIGHT_M : 0);
            anchor.y += (wanted - anchor.y) * (1 - Math.exp(-10 * seconds));
        }
        if (!circles(mode)) anchor.y = Math.max(anchor.y, surface + CLEARANCE_M);
        return Math.abs(anchor.y - before) > 0.002;
    }

    /** Puts the pose on the stage. */
    place(): void {
        const { pose, stage } = this;
        const snap = (at: number): number => Math.round(at / ORIGIN_STEP_M) * ORIGIN_STEP_M;
        stage.origin.set(snap(pose.anchor.x), 0, snap(pose.anchor.z));
        stage.focus.copy(pose.anchor).sub(stage.origin);

        const camera = pose.mode === "ortho" ? this.placeOrthographic() : this.placePerspective();
        camera.rotation.set(degToRad(pose.pitch_deg), -degToRad(pose.heading_deg), 0, "YXZ");
        camera.updateProjectionMatrix();
        camera.updateMatrixWorld();
        stage.camera = camera;
        stage.lodCentre.copy(pose.mode === "ortho" ? stage.focus : camera.position);
        for (const [, map] of stage.eachMap()) map.place(stage.origin);
    }

    private placePerspective(): THREE.PerspectiveCamera {
        const { pose, stage, perspective: camera } = this;
        const eye = pose.anchor.clone();
        if (pose.mode === "orbit") eye.addScaledVector(forward(pose), -pose.distance_m);
        const surface = this.surfaceUnder(eye) ?? stage.world.sea_level_m;
        if (pose.mode === "orbit") eye.y = Math.max(eye.y, surface + EYE_HEIGHT_M);
        camera.position.copy(eye).sub(stage.origin);
        camera.fov = pose.fov_deg;
        camera.aspect = stage.size.x / stage.size.y;
        // The depth buffer's precision goes with the near plane, so that stays as far off as the ground allows.
        camera.near = clamp((eye.y - surface) / 20, 0.2, 500);
        camera.far = 200_000 + 4 * Math.max(eye.y, 0);
        return camera;
    }

    private placeOrthographic(): THREE.OrthographicCamera {
        const { pose, stage, orthographic: camera } = this;
        // Far enough back that the foot of the picture starts above any hill.
        const rise = Math.max(Math.sin(degToRad(-pose.pitch_deg)), 0.1);
        const back = Math.max(1500, (stage.world.highest_m - pose.anchor.y + pose.distance_m) / rise);
        camera.position.copy(stage.focus).addScaledVector(forward(pose), -back);
        camera.top = pose.distance_m / 2;
        camera.bottom = -camera.top;
        camera.right = (camera.top * stage.size.x) / stage.size.y;
        camera.left = -camera.right;
        camera.near = 1;
        camera.far = back + (pose.anchor.y - stage.world.lowest_m + pose.distance_m) / rise;
        return camera;
    }
}
