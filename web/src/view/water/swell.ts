// The wind's waves, as tiles that repeat (Tessendorf 2001). Each holds two octaves of wavelength, at the same
// slope, and swell.glsl weighs them by wind and fetch. They depend on the time and the wind alone.
import * as THREE from "three";
import { floatTarget, Pass } from "../air/pass";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { layeredTarget } from "./layers";
import sumShader from "./swell_sum.glsl";

/** The widest tile. Each of the others is a quarter of the last. swell.glsl has the same. */
const WIDEST_M = 512;
const BANDS = 5;
/** A tile holds waves that fit into it from a quarter of this many times up to this many. */
const MOST = 24;
const COLUMNS = 2 * MOST + 1;
const ROWS = MOST + 1;
/** For each band: how closely its waves follow the wind, as s in cos^2s of half the angle. */
const SPREADS = [13, 6, 5, 4, 3];

/** Numbers from 0 to 1, always the same ones (Park & Miller 1988). */
function dice(): () => number {
    let state = 20_011;
    return () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
}

interface Wave {
    /** Where it goes in the spectrum's texture, which holds the southern half of the plane. */
    at: number;
    /** -1 if it is folded into that half. */
    fold: number;
    east: number;
    south: number;
    count: number;
    amplitude: number;
    phase: number;
    /** In radians a second. */
    pace: number;
}

function wavesOf(band: number, roll: () => number): Wave[] {
    const waves: Wave[] = [];
    for (let south = -MOST; south <= MOST; south++) {
        for (let east = -MOST; east <= MOST; east++) {
            const count = Math.hypot(east, south);
            if (count < MOST / 4 || count >= MOST) continue;
            const fold = south < 0 ? -1 : 1;
            const k = (2 * Math.PI * count * 4 ** band) / WIDEST_M;
            waves.push({
                at: 2 * ((band * ROWS + fold * south) * COLUMNS + fold * east + MOST),
                fold,
                east,
                south,
                count,
                // Rayleigh's distribution, over a spectrum with as much slope in each octave (Phillips 1958).
                amplitude: Math.sqrt(-Math.log(roll())) / count ** 2,
                phase: 2 * Math.PI * roll(),
                pace: Math.sqrt(9.81 * k + 7.4e-5 * k ** 3),
            });
        }
    }
    return waves;
}

export class Swell {
    /** A layer for each band: slopes to the east and south, height, and the square of the slope. */
    readonly tiles: THREE.WebGLArrayRenderTarget;
    private readonly bands: Wave[][];
    private readonly spectrum = new Float32Array(2 * COLUMNS * ROWS * BANDS);
    private readonly texture: THREE.DataTexture;
    private readonly rows: THREE.WebGLRenderTarget;
    private readonly alongRows: Pass;
    private readonly downColumns: Pass;
    private readonly band = { value: 0 };
    private drawn = "";

    constructor(private readonly stage: Stage) {
        const roll = dice();
        this.bands = SPREADS.map((_, band) => wavesOf(band, roll));
        const side = byQuality(stage.quality, 128, 128, 256);
        this.tiles = layeredTarget(stage, side, BANDS);
        this.rows = floatTarget(side, ROWS * BANDS);
        this.texture = new THREE.DataTexture(
            this.spectrum,
            COLUMNS,
            ROWS * BANDS,
            THREE.RGFormat,
            THREE.FloatType,
        );
        const pass = (source: THREE.Texture, ROWS_FIRST: boolean): Pass =>
            new Pass(
                [sumShader],
                { source: { value: source }, band: this.band },
                { defines: { MOST, ROWS_FIRST } },
            );
        this.alongRows = pass(this.texture, true);
        this.downColumns = pass(this.rows.texture, false);
    }

    /** `downwind` has length 1. */
    draw(seconds: number, downwind: THREE.Vector2): void {
        const moment = [seconds, downwind.x, downwind.y].join();
        if (moment === this.drawn) return;
        this.drawn = moment;

        const { spectrum } = this;
        spectrum.fill(0);
        this.bands.forEach((waves, band) => {
            let squares = 0;
            const amplitudes = waves.map(({ east, south, count, amplitude }) => {
                const along = (east * downwind.x + south * downwind.y) / count;
                const size = amplitude * (0.02 + Math.max(0.5 + 0.5 * along, 0) ** (SPREADS[band] / 2));
                squares += (size * count) ** 2 / 2;
                return size;
            });
            waves.forEach(({ at, fold, phase, pace }, k) => {
                const size = amplitudes[k] / Math.sqrt(squares);
                spectrum[at] += size * Math.cos(phase - pace * seconds);
                spectrum[at + 1] += fold * size * Math.sin(phase - pace * seconds);
            });
        });
        this.texture.needsUpdate = true;

        const { renderer } = this.stage;
        this.alongRows.draw(renderer, this.rows);
        for (let band = 0; band < BANDS; band++) {
            this.band.value = band;
            this.tiles.texture.generateMipmaps = band === BANDS - 1;
            this.downColumns.draw(renderer, this.tiles, band);
        }
    }
}
