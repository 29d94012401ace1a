// The frame's list of plants and rocks, as a texture, and the pass that stands them on the drawn ground. Every
// draw is a run of this list, so no draw has a buffer of instances, and the ground is sought once for each thing.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { Pass, type Uniforms } from "../air/pass";
import { heightsChunk, landChunk, rockChunk, weatherChunk } from "../ground/chunks";
import type { Ground } from "../ground/ground";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { topChunk, topUniforms } from "../voxels/top";
import { FIRST_SHRUB, type Ranges, SHRUB_RANGE } from "./ranges";
import { LEVEL_M, type Season } from "./season";
import seatsShader from "./seats.glsl";
import thingsChunk from "./things.glsl";
import type { Tile } from "./tiles";

/** As in things.glsl. */
const ROW = 1024;

function listTexture(words: Uint32Array | null, rows: number): THREE.DataTexture {
    return new THREE.DataTexture(words, ROW, rows, THREE.RGBAIntegerFormat, THREE.UnsignedIntType);
}

export class Seats {
    /** For things.glsl. */
    readonly uniforms;
    readonly target: THREE.WebGLRenderTarget;
    readonly words: Uint32Array;
    count = 0;
    private readonly list: THREE.DataTexture;
    private readonly pass: Pass;
    private readonly own = {
        seats_centre: { value: new THREE.Vector2() },
        seats_anchor: { value: new THREE.Vector2() },
        seats_rocks: { value: 0 },
        wind_mean: { value: new THREE.Vector2() },
    };

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
        ranges: Ranges,
        season: Season,
    ) {
        const rows = byQuality(stage.quality, 64, 160, 384);
        this.words = new Uint32Array(4 * ROW * rows);
        this.list = listTexture(null, rows);
        this.list.source.dataReady = false;
        this.list.needsUpdate = true;
        const filters = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
        this.target = new THREE.WebGLRenderTarget(ROW, rows, {
            count: 3,
            type: THREE.FloatType,
            depthBuffer: false,
            ...filters,
        });
        const [places, weather, states] = this.target.textures;
        weather.type = states.type = THREE.HalfFloatType;
        this.uniforms = {
            things: { value: this.list },
            things_places: { value: places },
            things_weather: { value: weather },
            things_states: { value: states },
            things_span: { value: new THREE.Vector2() },
        };
        this.pass = new Pass(
            [
                lightChunk,
                heightsChunk,
                landChunk,
                rockChunk,
                weatherChunk,
                thingsChunk,
                topChunk,
                seatsShader,
            ],
            {
                ...stage.uniforms,
                ...lightUniforms,
                ...ground.uniforms,
                ...topUniforms,
                ...ranges.uniforms,
                ...stage.map("wind").uniforms,
                ...this.own,
                things: this.uniforms.things,
                season: { value: season.texture },
                season_sea: { value: stage.world.sea_level_m },
            },
            {
                glslVersion: THREE.GLSL3,
                defines: { FIRST_SHRUB, SHRUB_RANGE, SEASON_LEVEL_M: LEVEL_M.toFixed(1) },
            },
        );
    }

    /** Appends some of a tile's things, or as many as there is room for. */
    add(tile: Tile, first: number, count: number): void {
        const taken = Math.min(count, this.words.length / 4 - this.count);
        this.words.set(tile.words.subarray(4 * first, 4 * (first + taken)), 4 * this.count);
        this.count += taken;
    }

    /** The first `rocks` things of the list are rocks. */
    draw(rocks: number): void {
        if (this.count === 0) return;
        const { renderer, state } = this.stage;
        const { centre, shift } = this.ground.levels;
        const rows = Math.ceil(this.count / ROW);
        renderer.copyTextureToTexture(listTexture(this.words, rows), this.list);
        const whole = centre.clone().round();
        this.own.seats_centre.value.copy(whole).sub(shift);
        this.own.seats_anchor.value.set((whole.x & 0x3fff) << 10, (whole.y & 0x3fff) << 10);
        this.own.seats_rocks.value = rocks;
        this.own.wind_mean.value.fromArray(state.weather.wind_m_s);
        this.target.viewport.set(0, 0, ROW, rows);
        this.pass.draw(renderer, this.target);
    }
}

/** Draws a run of the list. Runs may share their geometry and their material. */
export class Run extends THREE.Mesh<THREE.InstancedBufferGeometry, THREE.ShaderMaterial> {
    first = 0;
    end = 0;
    /** Sets whatever else differs between runs, and gives how many of the things this camera needs. */
    before: (uniforms: Uniforms, camera: THREE.Camera) => number = () => this.end - this.first;

    /** One instance of the geometry draws `each` things. A caster is drawn only into shadow maps. */
    constructor(
        geometry: THREE.InstancedBufferGeometry,
        material: THREE.ShaderMaterial,
        private readonly indices = Infinity,
        private readonly each = 1,
    ) {
        super(geometry, material);
        this.frustumCulled = this.visible = false;
    }

    /** Has it drawn into the shadow maps, and nowhere else. */
    casting(): this {
        this.customDepthMaterial = this.material;
        this.castShadow = true;
        this.layers.set(1);
        return this;
    }

    span(first: number, end: number): void {
        [this.first, this.end, this.visible] = [first, end, end > first];
    }

    override onBeforeRender(_renderer: THREE.WebGLRenderer, _scene: THREE.Scene, camera: THREE.Camera): void {
        const { geometry, material } = this;
        const count = this.before(material.uniforms, camera);
        (material.uniforms.things_span.value as THREE.Vector2).set(this.first, this.first + count);
        material.uniformsNeedUpdate = true;
        geometry.setDrawRange(0, this.indices);
        geometry.instanceCount = Math.ceil(count / this.each);
    }
}
