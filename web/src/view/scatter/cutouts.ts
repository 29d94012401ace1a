// Pictures that are cut out where their alpha is under a half, as the layers of one texture.
import * as THREE from "three";
import { Dice } from "./dice";

export interface Cutout {
    width: number;
    height: number;
    rgba: Uint8Array;
}

/** Halves a picture. Its colours are weighted by their alpha. */
function halved({ width, height, rgba }: Cutout): Cutout {
    const half = { width: width / 2, height: height / 2, rgba: new Uint8Array(width * height) };
    for (let y = 0, to = 0; y < height; y += 2) {
        for (let x = 0; x < width; x += 2, to += 4) {
            const a = 4 * (y * width + x);
            const b = a + 4 * width;
            const sum = rgba[a + 3] + rgba[a + 7] + rgba[b + 3] + rgba[b + 7];
            for (let k = 0; k < 3; k++) {
                const upper = rgba[a + k] * rgba[a + 3] + rgba[a + 4 + k] * rgba[a + 7];
                const lower = rgba[b + k] * rgba[b + 3] + rgba[b + 4 + k] * rgba[b + 7];
                half.rgba[to + k] = sum > 0 ? 0.5 + (upper + lower) / sum : rgba[a + k];
            }
            half.rgba[to + 3] = 0.5 + sum / 4;
        }
    }
    return half;
}

/**
 * Scales alpha so that the cut leaves as much as the picture truly covers (Castaño 2010). `grain` roughens it
 * first, so that a haze of twigs stays a haze and does not gather into a blot.
 */
function keepingCover({ width, height, rgba }: Cutout, grain: number): Cutout {
    const dice = new Dice(width);
    const kept = rgba.slice();
    const counts = new Uint32Array(256);
    let cover = 0;
    for (let at = 3; at < kept.length; at += 4) {
        if (rgba[at] === 0) continue;
        const share = rgba[at] / 255;
        cover += share;
        kept[at] = Math.min(rgba[at] * (1 + dice.about(grain) * (1 - share)), 255);
        counts[kept[at]]++;
    }
    let cut = 255;
    for (let passed = counts[cut]; cut > 1 && passed < 1.08 * cover;) passed += counts[--cut];
    for (let at = 3; at < kept.length; at += 4) kept[at] = Math.min((kept[at] * 136) / cut, 255);
    return { width, height, rgba: kept };
}

export class Cutouts {
    readonly texture: THREE.DataArrayTexture;

    constructor(
        private readonly renderer: THREE.WebGLRenderer,
        [width, height, layers]: [number, number, number],
        private readonly levels: number,
    ) {
        const texture = (this.texture = new THREE.DataArrayTexture(null, width, height, layers));
        texture.magFilter = THREE.LinearFilter;
        texture.minFilter = THREE.LinearMipmapLinearFilter;
        texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
        // Only their number counts: it has three.js make room for them.
        texture.mipmaps = Array.from({ length: levels }, () => ({ data: new Uint8Array(), width, height }));
        texture.source.dataReady = false;
        texture.needsUpdate = true;
        renderer.initTexture(texture);
    }

    /** Gives its levels, finest first. */
    put(layer: number, picture: Cutout, grain: number): Cutout[] {
        const levels = [picture];
        for (let level = picture; levels.length < this.levels;) {
            level = halved(level);
            levels.push(keepingCover(level, grain));
        }
        levels.forEach(({ width, height, rgba }, level) => {
            const source = new THREE.Data3DTexture(rgba, width, height, 1);
            this.renderer.copyTextureToTexture(
                source,
                this.texture,
                null,
                new THREE.Vector3(0, 0, layer),
                0,
                level,
            );
        });
        return levels;
    }
}
