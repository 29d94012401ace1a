// Sea, lakes, rivers and floods, and what floats on them. See docs/viewer-water.md.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { Pass } from "../air/pass";
import { rayChunk, rayUniforms } from "../air/rays";
import { heightsChunk, landChunk } from "../ground/chunks";
import type { Ground } from "../ground/ground";
import { liveMapChunk } from "../live_map";
import { byQuality } from "../quality";
import type { Part, Stage } from "../stage";
import above from "./above.glsl";
import below from "./below.glsl";
import { Bodies } from "./bodies";
import mirror from "./mirror.glsl";
import optics from "./optics.glsl";
import pool from "./pool.glsl";
import rings from "./rings.glsl";
import surface from "./surface.glsl";
import { Swell } from "./swell";
import swell from "./swell.glsl";
import { Wakes } from "./wakes";

/** Every pattern on the water repeats within this. */
const PERIOD_M = 16_384;

const { clamp, euclideanModulo: modulo } = THREE.MathUtils;

export class Water implements Part {
    private readonly swell: Swell;
    private readonly wakes: Wakes;
    private readonly bodies: Bodies;
    private readonly above: THREE.Mesh;
    private readonly below: THREE.Mesh;
    private readonly uniforms = {
        water_sea_level: { value: 0 },
        water_wind: { value: new THREE.Vector4() },
        water_shifts: { value: new THREE.Vector4() },
        water_rain: { value: 0 },
        water_pixel: { value: new THREE.Vector2() },
        water_mirror: { value: new THREE.Vector2() },
        water_overhead: { value: 0 },
        water_zero: { value: 0 },
    };

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        this.swell = new Swell(stage);
        this.wakes = new Wakes(stage);
        const uniforms = {
            ...stage.uniforms,
            ...lightUniforms,
            ...rayUniforms,
            ...ground.uniforms,
            ...stage.map("ground").uniforms,
            ...stage.map("flow").uniforms,
            ...this.uniforms,
            water_swell: { value: this.swell.tiles.texture },
            water_wakes: { value: this.wakes.layers.texture },
            water_wake_windows: { value: this.wakes.windows },
        };
        const waves = [
            heightsChunk,
            landChunk,
            liveMapChunk("ground"),
            liveMapChunk("flow"),
            pool,
            swell,
        ].join("\n");
        const seen = (...chunks: string[]): THREE.Mesh =>
            new Pass([lightChunk, rayChunk, waves, rings, surface, optics, ...chunks], uniforms, {
                name: "water",
                depthTest: true,
                depthWrite: true,
            }).mesh;
        this.above = seen(mirror, above);
        this.below = seen(below);
        stage.water.add(this.above, this.below);
        this.bodies = new Bodies(stage, waves, uniforms);
    }

    update(): void {
        const { stage, uniforms } = this;
        const { camera, look, origin, size, world } = stage;
        const { wind_m_s, wind_drift_m, precipitation_mm_h, snow_fraction } = stage.state.weather;
        const wind = new THREE.Vector2(...wind_m_s);
        const downwind = wind.length() > 1e-3 ? wind.clone().normalize() : new THREE.Vector2(1, 0);
        uniforms.water_sea_level.value = world.sea_level_m;
        uniforms.water_wind.value.set(
            downwind.x,
            downwind.y,
            wind.length(),
            clamp(look.number("swell", 1), 0, 3),
        );
        const shifts = [origin.x, origin.z, wind_drift_m[0] / 2, wind_drift_m[1] / 2];
        uniforms.water_shifts.value.fromArray(shifts.map((shift) => modulo(shift, PERIOD_M)));
        uniforms.water_rain.value = Math.max(precipitation_mm_h * (1 - snow_fraction), 0);
        const pixel = 2 / (camera.projectionMatrix.elements[5] * size.y);
        const parallel = camera instanceof THREE.OrthographicCamera;
        uniforms.water_pixel.value.set(parallel ? 0 : pixel, parallel ? pixel : 0);
        const steps = look.on("mirror") ? byQuality(stage.quality, 16, 28, 48) : 0;
        uniforms.water_mirror.value.set(steps, world.highest_m + 50);

        const { x, y, z } = camera.position;
        const [bed = 0, level = -Infinity] = [0, 1].map((channel) =>
            this.ground.levels.heightAt(x, z, channel),
        );
        const submerged = !parallel && level > bed && y < level;
        uniforms.water_overhead.value = submerged ? level : 0;
        const shown = look.on("water");
        this.above.visible = shown && !submerged;
        this.below.visible = shown && submerged;

        this.bodies.update();
        if (!shown || !stage.water.visible) return;
        this.swell.draw(stage.uniforms.seconds.value, downwind);
        this.wakes.draw();
    }

    ready(): boolean {
        return true;
    }
}
