// The plants that are built round one straight stem: spruce, palm and cactus.
import { MathUtils, Vector3 } from "three";
import { level } from "./dice";
import type { Timber } from "./timber";

const { lerp } = MathUtils;
const UP = new Vector3(0, 1, 0);

function bough(timber: Timber, from: Vector3, angle: number, length: number, t: number): void {
    const { dice } = timber;
    const [out, across] = [level(angle), level(angle + Math.PI / 2)];
    // Boughs rise at the top, and lower down they sag and turn up at the tip.
    const slope = lerp(-0.55, 0.55, t ** 1.6) + dice.about(0.14);
    const at = (s: number) =>
        from
            .clone()
            .addScaledVector(out, s * length)
            .addScaledVector(UP, length * s * (slope + 0.22 * (s - 1)));
    const soft = (place: Vector3) => {
        const over = place.y - at(Math.hypot(place.x, place.z) / length).y;
        return place
            .clone()
            .setY(0)
            .normalize()
            .setY(0.65 + Math.max(over, -0.7))
            .normalize();
    };
    const half = 0.3 * length + 0.1;
    const side = across.clone().setY(dice.about(0.25)).multiplyScalar(half);
    const rib = length > 1.8 ? [at(0), at(0.55), at(1.05)] : [at(0), at(1.1)];
    timber.card({ rib, side, fold: half, dress: "bough", rank: 0, growth: 0.03, soft });

    for (let k = 0, sprays = Math.round(2.2 * length); k < sprays; k++) {
        const s = dice.between(0.35, 0.92);
        const hangs = k % 2 === 1;
        const way = hangs
            ? dice.way(0.3).addScaledVector(out, 0.35).setY(-1)
            : dice
                  .way(0.2)
                  .addScaledVector(across, dice.about(1.1))
                  .add(out)
                  .setY(slope * 0.6 - 0.1);
        way.setLength(dice.between(0.8, 1.25) * Math.min(0.2 + 0.35 * length, 1));
        const flat = (hangs ? across : UP).clone().add(dice.way(0.8));
        timber.card({
            rib: [at(s), at(s).add(way)],
            side: flat.cross(way).setLength(0.42 * way.length()),
            dress: "needles",
            rank: dice.between(0.15, 1),
            growth: 0.12,
            soft,
        });
    }
}

export function growSpruce(timber: Timber, open: boolean): void {
    const { height_m, width_m, dice } = timber;
    const heights = [-0.04, 0.005, 0.04, 0.3, 0.65, 0.98];
    const radii = [1.5, 1.4, 1, 0.78, 0.42, 0.03].map((share) => 0.012 * height_m * share);
    timber.tube(
        heights.map((y) => new Vector3(0, y * height_m, 0)),
        radii,
        8,
        "furrows",
        0,
    );

    const base_m = height_m * (open ? 0.09 : dice.between(0.2, 0.32));
    const fullness = dice.between(0.8, 1);
    let angle = 0;
    for (let y = base_m; y < height_m - 0.5;) {
        const t = (y - base_m) / (height_m - base_m);
        const outline = (1 - t) ** fullness * Math.min((open ? 0.9 : 0.6) + 3 * t, 1.1);
        const tier = dice.between(0.85, 1.1);
        for (let k = 0; k < 5; k++) {
            angle += 1.257 + dice.about(0.35);
            const length = (0.58 * width_m * outline + 0.15) * tier * dice.between(0.72, 1.1);
            if (dice.unit() > 0.07) bough(timber, new Vector3(0, y + dice.about(0.2), 0), angle, length, t);
        }
        angle += 0.6;
        y += lerp(1.05, 0.42, t) * dice.between(0.8, 1.2);
    }
    for (const turn of [0, 1.05, 2.1]) {
        const rib = [new Vector3(0, height_m - 1.7, 0), new Vector3(0, height_m + 0.2, 0)];
        const soft = (at: Vector3) => at.clone().setY(0.3).normalize();
        timber.card({ rib, side: level(turn, 0.25), dress: "needles", rank: 0, growth: 0, soft });
    }
    // In a wood the lowest boughs have died.
    for (let y = 2; y < base_m; y += dice.between(0.15, 0.5)) {
        const from = new Vector3(0, y, 0);
        const to = level(dice.about(Math.PI), dice.between(0.6, 2)).setY(y - dice.between(0, 0.5));
        timber.tube([from, to], [0.025, 0.006], 3, "furrows", dice.between(0.4, 1));
    }
}

export function growPalm(timber: Timber): void {
    const { height_m, width_m, dice } = timber;
    const lean = level(dice.about(Math.PI), width_m * dice.between(0.06, 0.16));
    const spine = [-0.04, 0.02, 0.12, 0.3, 0.5, 0.75, 1].map((t) =>
        lean
            .clone()
            .multiplyScalar(t * (2 - t))
            .setY(0.84 * height_m * t),
    );
    timber.tube(spine, [0.34, 0.3, 0.21, 0.18, 0.16, 0.15, 0.19], 8, "rings", 0);
    const heart = spine[spine.length - 1];
    const soft = (at: Vector3) => at.clone().sub(heart).normalize().addScaledVector(UP, 0.7).normalize();
    const fronds = 30;
    for (let k = 0; k < fronds; k++) {
        const angle = 2.4 * k + dice.about(0.2);
        const step = 0.135 * width_m * dice.between(0.85, 1.1);
        let pitch = lerp(1.4, -0.5, k / fronds) + dice.about(0.12);
        const rib = [heart];
        for (let joint = 0; joint < 5; joint++) {
            rib.push(
                level(angle, step * Math.cos(pitch))
                    .setY(step * Math.sin(pitch))
                    .add(rib[joint]),
            );
            pitch -= (0.24 + 0.1 * joint) * Math.max(Math.cos(pitch), 0.45);
        }
        const side = level(angle + Math.PI / 2, 0.5).setY(dice.about(0.25));
        timber.card({ rib, side, fold: dice.between(0.25, 0.55), dress: "frond", rank: 0, growth: 0, soft });
    }
}

export function growCactus(timber: Timber): void {
    const { height_m, width_m, dice } = timber;
    const column = (points: Vector3[], radius: number): void => {
        const top = points[points.length - 1];
        const cap = [0.55, 0.9, 1].map((up) => top.clone().addScaledVector(UP, up * radius));
        const radii = [...points.map((_, k) => (k === 0 ? 0.8 : 1)), 0.83, 0.44, 0.02];
        timber.tube(
            [...points, ...cap],
            radii.map((share) => share * radius),
            9,
            "ribs",
            0,
        );
    };
    column(
        [-0.08, 0.3, 0.6, 0.96].map((t) => dice.way(0.04).setY(t * height_m)),
        0.27,
    );
    for (let k = 0, arms = 2 + Math.floor(3 * dice.unit()); k < arms; k++) {
        const [angle, y] = [2.4 * k + dice.about(0.4), height_m * dice.between(0.3, 0.52)];
        const reach = width_m * dice.between(0.4, 0.5);
        const elbow = [
            [0, 0],
            [0.55, 0.03],
            [0.87, 0.3],
            [1, 0.8],
            [1.02, dice.between(1.3, 3.2)],
        ];
        column(
            elbow.map(([out, up]) => level(angle, out * reach).setY(y + up * reach)),
            0.18,
        );
    }
}
