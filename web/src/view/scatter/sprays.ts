// Paints the leafy sprays and the barks that plants are dressed in. Red is brightness, of which 128 is the
// usual; green is 255 on wood; and blue tilts each leaf its own way. A spray grows from the middle of row 0.
import { MathUtils } from "three";
import type { Cutout } from "./cutouts";
import { Dice } from "./dice";

const { lerp } = MathUtils;

export const SPRAY_SIDE = 256;

/** Lengths are shares of the picture's side, and angles are in radians. */
interface Spray {
    /** The side shoots on each shoot, by its order. */
    shoots: number[];
    fork: number;
    /** Of a side shoot against its parent. */
    ratio: number;
    stem: number;
    /** Whether shoots are straight and paired, as a conifer's. */
    even?: boolean;
    leaf?: { length: number; width: number; gap: number; angle: number; lobes?: number };
}

const SPRAYS = {
    twigs: { shoots: [10, 5, 3], fork: 0.65, ratio: 0.65, stem: 0.008 },
    oak: {
        shoots: [12, 5],
        fork: 0.9,
        ratio: 0.6,
        stem: 0.006,
        leaf: { length: 0.062, width: 0.6, gap: 0.021, angle: 0.9, lobes: 3 },
    },
    birch: {
        shoots: [12, 5],
        fork: 0.65,
        ratio: 0.66,
        stem: 0.004,
        leaf: { length: 0.04, width: 0.75, gap: 0.02, angle: 1.1 },
    },
    willow: {
        shoots: [12, 4],
        fork: 0.55,
        ratio: 0.7,
        stem: 0.004,
        leaf: { length: 0.08, width: 0.2, gap: 0.014, angle: 0.55 },
    },
    laurel: {
        shoots: [11, 4],
        fork: 0.95,
        ratio: 0.58,
        stem: 0.005,
        leaf: { length: 0.075, width: 0.42, gap: 0.019, angle: 0.9 },
    },
    fine: {
        shoots: [13, 6, 2],
        fork: 0.85,
        ratio: 0.58,
        stem: 0.005,
        leaf: { length: 0.028, width: 0.45, gap: 0.014, angle: 1.1 },
    },
    bough: {
        shoots: [30, 12],
        fork: 0.95,
        ratio: 0.58,
        stem: 0.006,
        even: true,
        leaf: { length: 0.018, width: 0.5, gap: 0.006, angle: 0.8 },
    },
    needles: {
        shoots: [18, 6],
        fork: 0.75,
        ratio: 0.6,
        stem: 0.006,
        even: true,
        leaf: { length: 0.028, width: 0.26, gap: 0.005, angle: 0.85 },
    },
    tufts: {
        shoots: [10, 4],
        fork: 0.8,
        ratio: 0.56,
        stem: 0.008,
        leaf: { length: 0.062, width: 0.1, gap: 0.004, angle: 0.7 },
    },
} satisfies Record<string, Spray>;

const BARKS = ["furrows", "paper", "rings", "ribs"] as const;
export const DRESSES = [...(Object.keys(SPRAYS) as (keyof typeof SPRAYS)[]), "frond", ...BARKS] as const;
export type Dress = (typeof DRESSES)[number];

class Painter {
    readonly rgba = new Uint8Array(4 * SPRAY_SIDE ** 2);

    constructor(readonly dice: Dice) {
        for (let at = 0; at < this.rgba.length; at += 4) this.rgba[at] = this.rgba[at + 2] = 128;
    }

    /** `half(t)` is the half width along it, and `paint(t, side)` the colour. It is left out if it would be cut. */
    private blade(
        x: number,
        y: number,
        angle: number,
        length: number,
        most: number,
        half: (t: number) => number,
        paint: (t: number, side: number) => number,
        wood: number,
    ): void {
        const [dx, dy] = [Math.sin(angle), Math.cos(angle)];
        const [x1, y1] = [x + length * dx, y + length * dy];
        if (Math.max(Math.abs(x1 - 0.5), Math.abs(y1 - 0.5)) > 0.495 - most && y1 > 0.1) return;
        const first = (a: number, b: number) =>
            Math.max(Math.floor((Math.min(a, b) - most) * SPRAY_SIDE - 1), 0);
        const last = (a: number, b: number) =>
            Math.min((Math.max(a, b) + most) * SPRAY_SIDE + 1, SPRAY_SIDE - 1);
        const tilt = wood ? 128 : this.dice.between(0, 255);
        const { rgba } = this;
        const [left, right, top] = [first(x, x1), last(x, x1), last(y, y1)];
        for (let j = first(y, y1); j <= top; j++) {
            for (let i = left; i <= right; i++) {
                const u = (i + 0.5) / SPRAY_SIDE - x;
                const v = (j + 0.5) / SPRAY_SIDE - y;
                const t = (u * dx + v * dy) / length;
                const side = u * dy - v * dx;
                if (t < 0 || t > 1 || Math.abs(side) > 1.1 * most + 0.5 / SPRAY_SIDE) continue;
                const cover = Math.min((half(t) - Math.abs(side)) * SPRAY_SIDE + 0.5, 1);
                if (cover <= 0) continue;
                const at = 4 * (j * SPRAY_SIDE + i);
                if (cover > 0.5 || 255 * cover > rgba[at + 3]) {
                    rgba[at] = Math.min(128 * paint(t, side), 255);
                    rgba[at + 1] = wood;
                    rgba[at + 2] = tilt;
                }
                rgba[at + 3] += (255 - rgba[at + 3]) * cover;
            }
        }
    }

    stem(x: number, y: number, angle: number, length: number, radius: number): void {
        this.blade(
            x,
            y,
            angle,
            1.05 * length,
            radius,
            () => radius,
            () => 0.8,
            255,
        );
    }

    leaf(x: number, y: number, angle: number, length: number, width: number, shade: number, lobes = 0): void {
        const most = 0.5 * width * length;
        const half = (t: number) =>
            most *
            Math.sqrt(4 * t * (1 - t)) *
            (1.1 - 0.4 * t) *
            (1 - 0.3 * Math.sin(lobes * Math.PI * t) ** 2);
        this.blade(
            x,
            y,
            angle,
            length,
            most,
            half,
            (t, side) => shade * (0.85 + 0.2 * t + (side > 0 ? 0.1 : 0)),
            0,
        );
    }

    shoot(spray: Spray, x: number, y: number, angle: number, length: number, order: number): void {
        const { dice } = this;
        const { leaf, even } = spray;
        const shoots = spray.shoots[order] ?? 0;
        const steps = Math.max(shoots, 2);
        const step = length / steps;
        const shade = dice.between(0.8, 1.15);
        const bend = dice.about(order === 0 ? 0.15 : 0.5) / steps;
        let side = dice.unit() < 0.5 ? -1 : 1;
        for (let k = 0; k < steps; k++) {
            const t = (k + 1) / steps;
            this.stem(x, y, angle, step, Math.max(spray.stem * (1.15 - t) * 0.55 ** order, 0.0018));
            for (let along = 0; leaf && along < step && (order > 0 || t > 0.5); along += leaf.gap) {
                const [u, v] = [x + along * Math.sin(angle), y + along * Math.cos(angle)];
                const turn = (k === steps - 1 ? 0.6 : 1) * leaf.angle * dice.between(0.5, 1.3);
                // The youngest growth, at the tips, is the palest.
                const young = 0.7 + 0.75 * Math.hypot(u - 0.5, 0.7 * (v - 0.3)) + 0.12 * t;
                side = -side;
                this.leaf(
                    u,
                    v,
                    angle + side * turn,
                    leaf.length * dice.between(0.7, 1.15),
                    leaf.width,
                    shade * young * dice.between(0.8, 1.2),
                    leaf.lobes,
                );
            }
            x += step * Math.sin(angle);
            y += step * Math.cos(angle);
            if (shoots > 0 && k < steps - 1) {
                const outline = Math.min(0.55 + 2.2 * t, 1.4 - 1.15 * t);
                const reach = length * spray.ratio * outline * dice.between(0.65, 1.1);
                this.shoot(
                    spray,
                    x,
                    y,
                    angle + (k % 2 ? 1 : -1) * spray.fork * dice.between(0.8, 1.2),
                    reach,
                    order + 1,
                );
            }
            angle += bend + dice.about(even ? 0.02 : 0.16) - (order === 0 ? 0.4 * angle : 0);
        }
    }

    /** A palm's. It is drawn four times as long as it is wide. */
    frond(): void {
        for (let t = 0.1; t < 0.97; t += 0.021) {
            for (const side of [-1, 1]) {
                const length =
                    0.5 * Math.min(0.45 + 2.5 * t, 1, 3.2 * (1.05 - t)) * this.dice.between(0.85, 1);
                const angle = side * (1.42 - 0.3 * t + this.dice.about(0.03));
                this.leaf(0.5, t, angle, length, 0.015 / length, this.dice.between(0.8, 1.2));
            }
        }
        this.leaf(0.5, 0, 0, 0.96, 0.035, 1.5);
    }

    /** It repeats both ways. */
    bark(kind: (typeof BARKS)[number]): void {
        const lattice = Float32Array.from({ length: 64 * 64 }, () => this.dice.about(1));
        const noise = (u: number, v: number, across: number, along: number): number => {
            const x = (u + 1) * across;
            const y = (v + 1) * along;
            const row = ((y | 0) % along) * 64;
            const next = (((y | 0) + 1) % along) * 64;
            const left = (x | 0) % across;
            const right = (left + 1) % across;
            return lerp(
                lerp(lattice[row + left], lattice[row + right], x % 1),
                lerp(lattice[next + left], lattice[next + right], x % 1),
                y % 1,
            );
        };
        const shade = {
            furrows: (u: number, v: number) =>
                0.35 +
                1.5 * Math.min(Math.abs(noise(u + 0.012 * noise(u, v, 16, 32), v, 28, 7)), 0.6) +
                0.2 * noise(u, v, 4, 5),
            paper: (u: number, v: number) =>
                1.15 -
                Math.min(Math.max(3 * (noise(u, v, 7, 56) * 0.6 + noise(u, v, 4, 7) * 0.6 - 0.3), 0), 1.02),
            rings: (u: number, v: number) => 0.7 + 0.6 * ((12 * v + 1 + 0.2 * noise(u, v, 5, 12)) % 1),
            ribs: (u: number) => 0.5 + 0.8 * Math.abs(Math.sin(14 * Math.PI * u)),
        }[kind];
        for (let at = 0; at < SPRAY_SIDE ** 2; at++) {
            const u = (at % SPRAY_SIDE) / SPRAY_SIDE;
            const v = Math.floor(at / SPRAY_SIDE) / SPRAY_SIDE;
            this.rgba[4 * at] = 128 * shade(u, v) * (1 + 0.2 * noise(u, v, 64, 64));
            this.rgba[4 * at + 1] = this.rgba[4 * at + 3] = 255;
        }
    }
}

export function paint(dress: Dress): Cutout {
    const painter = new Painter(new Dice(DRESSES.indexOf(dress)));
    const bark = BARKS.find((each) => each === dress);
    if (bark) painter.bark(bark);
    else if (dress === "frond") painter.frond();
    else painter.shoot(SPRAYS[dress as keyof typeof SPRAYS], 0.5, 0.01, 0, 0.9, 0);
    return { width: SPRAY_SIDE, height: SPRAY_SIDE, rgba: painter.rgba };
}
