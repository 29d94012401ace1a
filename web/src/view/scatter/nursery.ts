// Grows each kind's shapes and pictures when they are first wanted.
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { type Cutout, Cutouts } from "./cutouts";
import { drawImpostor, VIEWS } from "./impostors";
import { growShape, SPECIES, VARIANTS } from "./species";
import { DRESSES, paint, SPRAY_SIDE } from "./sprays";
import { FIELDS, type Shape, STRIDE } from "./timber";

export const SHAPES = SPECIES.length * VARIANTS;
const SHEDDING = SPECIES.filter(({ autumn }) => autumn);

/** The first layer of a kind's bare impostors, or of its leafy ones if it is never bare. */
export function bareLayer(kind: number): number {
    const place = SHEDDING.indexOf(SPECIES[kind]);
    return place < 0 ? kind * VARIANTS : SHAPES + place * VARIANTS;
}

export class Nursery {
    /** By kind and then by variant, as the leafy layers of `impostors` are. */
    readonly shapes: (Shape | undefined)[] = [];
    readonly sprays: Cutouts;
    readonly impostors: Cutouts;
    private readonly cell: [number, number];
    private readonly painted: Cutout[][] = [];
    private readonly drawn = new Set<number>();

    constructor({ renderer, quality }: Stage) {
        const [width, height] = (this.cell = byQuality<[number, number]>(
            quality,
            [64, 96],
            [128, 192],
            [192, 288],
        ));
        this.sprays = new Cutouts(renderer, [SPRAY_SIDE, SPRAY_SIDE, DRESSES.length], 6);
        this.impostors = new Cutouts(
            renderer,
            [VIEWS * width, height, SHAPES + SHEDDING.length * VARIANTS],
            byQuality(quality, 5, 6, 6),
        );
    }

    /** Works until the time `until_ms`, and says whether the kind is then complete. */
    raise(kind: number, bare: boolean, until_ms: number): boolean {
        for (let variant = 0; variant < VARIANTS; variant++) {
            const layer = (bare ? bareLayer(kind) : kind * VARIANTS) + variant;
            if (this.drawn.has(layer)) continue;
            if (performance.now() > until_ms) return false;
            const shape = (this.shapes[kind * VARIANTS + variant] ??= growShape(kind, variant));
            for (let at = FIELDS.dress + 2; at < shape.vertices.length; at += STRIDE)
                this.spray(shape.vertices[at]);
            const picture = drawImpostor(
                shape,
                bare,
                ...this.cell,
                (dress) => this.spray(dress)[bare ? 1 : 2],
            );
            this.impostors.put(layer, picture, bare ? 1 : 0.4);
            this.drawn.add(layer);
        }
        return true;
    }

    private spray(dress: number): Cutout[] {
        return (this.painted[dress] ??= this.sprays.put(
            dress,
            paint(DRESSES[dress]),
            DRESSES[dress] === "twigs" ? 1 : 0.5,
        ));
    }
}
