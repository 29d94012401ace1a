// A globe's pictures and heights, as textures.
import * as THREE from "three";
import { keptAsHalves } from "../air/pass";
import { getBytes, request } from "../server";
import { type GlobeFacts, PLANET } from "./facts";

export interface Layer {
    texture: THREE.Texture;
    /** What is printed under the map. */
    key?: ImageBitmap;
}

export async function fetchLayer(globe: GlobeFacts, name: string, widest: number): Promise<Layer> {
    const sheet = await createImageBitmap(await (await request("globe/layer", { name })).blob());
    const width = name === PLANET ? sheet.width : globe.map_width;
    const height = Math.ceil(width / 2);
    const resizeWidth = Math.min(width, widest);
    const map = await createImageBitmap(sheet, Math.floor((sheet.width - width) / 2), 0, width, height, {
        resizeWidth,
        resizeHeight: Math.ceil(resizeWidth / 2),
        resizeQuality: "high",
    });
    const texture = new THREE.Texture(map);
    Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, wrapS: THREE.RepeatWrapping, anisotropy: 8 });
    texture.flipY = false;
    texture.needsUpdate = true;
    const below = sheet.height - height;
    const key = below > 0 ? await createImageBitmap(sheet, 0, height, sheet.width, below) : undefined;
    sheet.close();
    return { texture, key };
}

export class Heights {
    readonly texture: THREE.DataTexture;
    private readonly rows: number;

    constructor(
        private readonly metres: Float32Array,
        private readonly columns: number,
    ) {
        this.rows = metres.length / columns;
        this.texture = keptAsHalves(new THREE.DataTexture(metres, columns, this.rows), "RG16F");
        Object.assign(this.texture, {
            format: THREE.RedFormat,
            internalFormat: "R16F",
            wrapS: THREE.RepeatWrapping,
        });
    }

    static async fetch(globe: GlobeFacts): Promise<Heights> {
        return new Heights(new Float32Array(await getBytes("globe/heights")), globe.heights_width);
    }

    at(latitude_deg: number, longitude_deg: number): number {
        const column = Math.floor((longitude_deg / 360 + 0.5) * this.columns) % this.columns;
        const row = Math.min(Math.floor((0.5 - latitude_deg / 180) * this.rows), this.rows - 1);
        return this.metres[row * this.columns + column];
    }
}
