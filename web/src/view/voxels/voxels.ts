// The voxel ground, which takes the height field's place round the focus once a scene has been dug or eroded.
// See docs/live.md.
import * as THREE from "three";
import type { Ground } from "../ground/ground";
import type { Part, Stage } from "../stage";
import { Cluster, CLUSTER } from "./cluster";
import { Feed, STEP_M } from "./feed";
import { Materials } from "./materials";
import { BLOCK, type Reply } from "./reply";
import { Top, topUniforms } from "./top";

/** The runtime's layout lags by 8 m, and the rim tucks its last two voxels under the height field. */
const SPARE_M = 8 + 16;
/** The rim glides with the focus, which may be this far ahead of the blocks. */
const GLIDE_M = 2 * STEP_M;
/** From higher up, the voxels would be a speck. */
const MOST_CLEARANCE_M = 6000;
/** An edit further off than this is beyond the rim. */
const MOST_AWAY_M = 800;

export class Voxels implements Part {
    private readonly feed: Feed;
    private readonly clusters = new Map<string, Cluster>();
    private readonly group = new THREE.Group();
    private readonly materials: Materials;
    private readonly top: Top;
    private topIsStale = false;
    /** Of the last reply. */
    private held = { focus: new THREE.Vector2(), reach_m: 0, voxel_m: 1 };
    /** The scene's x and z, and the radius within which the height field gives way. */
    private readonly hole: THREE.Vector3;

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        this.feed = new Feed(stage, (reply) => this.receive(reply));
        this.hole = ground.hole;
        this.top = new Top(stage);
        this.materials = new Materials(ground);
        const heightField = stage.heightAt;
        stage.heightAt = (x, z) => this.heightAt(x, z, heightField(x, z));
    }

    update(): void {
        const { stage, held } = this;
        if (this.wanted()) this.feed.update();
        else if (this.feed.shown ?? this.clusters.size > 0) this.clear();
        if (this.clusters.size === 0) return;

        this.materials.update();
        const centre = this.feed.focus().sub(held.focus).clampLength(0, GLIDE_M).add(held.focus);
        const { origin } = stage;
        this.hole.set(centre.x - origin.x, centre.y - origin.z, held.reach_m - SPARE_M - GLIDE_M);
        for (const { mesh, west_m, north_m } of this.clusters.values()) {
            mesh.position.set(west_m - origin.x, 0, north_m - origin.z);
        }
        topUniforms.voxel_rim.value.setX(this.hole.x).setY(this.hole.y).setZ(this.hole.z);
        topUniforms.voxel_top_centre.value.set(held.focus.x - origin.x, held.focus.y - origin.z);
        // Only when blocks have come, so it need not wait for a frame.
        if (!this.topIsStale) return;
        this.topIsStale = false;
        this.top.draw(this.group);
        stage.opaque.add(this.group);
    }

    ready(): boolean {
        return !this.wanted() || (this.feed.ready() && !this.topIsStale);
    }

    /** Whether the voxels could show anything that the height field does not. */
    private wanted(): boolean {
        const { state, world } = this.stage;
        const { beats, erosion, edited_m } = state.live;
        if (this.ground.levels.clearance > MOST_CLEARANCE_M) return false;
        if (beats > 0 || erosion !== "off") return true;
        if (!edited_m) return false;
        const [west, north, east, south] = edited_m;
        const off = this.feed.focus().sub({ x: (west + east) / 2, y: (north + south) / 2 });
        if (world.wraps) off.x -= world.width_m * Math.round(off.x / world.width_m);
        return (
            Math.max(Math.abs(off.x) - (east - west) / 2, Math.abs(off.y) - (south - north) / 2) < MOST_AWAY_M
        );
    }

    private clear(): void {
        for (const key of this.clusters.keys()) this.drop(key);
        this.group.removeFromParent();
        this.hole.z = topUniforms.voxel_rim.value.z = 0;
        this.top.clear();
        this.feed.shown = undefined;
    }

    private drop(key: string): void {
        this.clusters.get(key)?.mesh.removeFromParent().geometry.dispose();
        this.clusters.delete(key);
    }

    private receive({ afresh, blocks, reach_m, voxel_m }: Reply): void {
        if (afresh) for (const key of this.clusters.keys()) this.drop(key);
        this.held = { focus: this.feed.shown?.focus ?? this.held.focus, reach_m, voxel_m };
        const changed = new Set<string>();
        for (const block of blocks) {
            const [x, y] = [block.x, block.y].map((at) => Math.floor(at / CLUSTER));
            const key = [block.level, x, y].join();
            const cluster = this.clusters.get(key) ?? this.makeCluster(block.level, x, y);
            this.clusters.set(key, cluster);
            const name = [block.x, block.y, block.z].join();
            if (block.indices.length > 0) cluster.blocks.set(name, block);
            else cluster.blocks.delete(name);
            changed.add(key);
        }
        for (const key of changed) {
            const cluster = this.clusters.get(key);
            if (cluster?.blocks.size) cluster.rebuild();
            else this.drop(key);
        }
        this.topIsStale = true;
    }

    private makeCluster(level: number, x: number, y: number): Cluster {
        const voxel_m = this.held.voxel_m * 2 ** level;
        const side_m = CLUSTER * BLOCK * voxel_m;
        const cluster = new Cluster(level, x * side_m, y * side_m, voxel_m);
        const { seen, shadow } = this.materials;
        const { mesh } = cluster;
        mesh.material = seen;
        mesh.customDepthMaterial = shadow;
        this.group.add(mesh);
        return cluster;
    }

    /** As voxels.vert.glsl draws it. */
    private heightAt(x: number, z: number, heightField: number | undefined): number | undefined {
        const { hole, held } = this;
        if (hole.z === 0) return heightField;
        const fade = THREE.MathUtils.smoothstep(
            Math.hypot(x - hole.x, z - hole.y) / hole.z,
            topUniforms.voxel_rim.value.w,
            1,
        );
        const [east, south] = [x + this.stage.origin.x, z + this.stage.origin.z];
        for (let level = 0; fade < 1 && held.voxel_m * BLOCK * 2 ** level < held.reach_m; level++) {
            const side_m = CLUSTER * BLOCK * held.voxel_m * 2 ** level;
            const key = [level, Math.floor(east / side_m), Math.floor(south / side_m)].join();
            const height = this.clusters.get(key)?.heightAt(east, south);
            if (height !== undefined) return THREE.MathUtils.lerp(height, heightField ?? height, fade);
        }
        return heightField;
    }
}
