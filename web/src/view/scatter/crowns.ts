// Trees and bushes whose leaves hang in clumps. The clumps are spread through the crown, each is joined to the
// wood that is handiest, and a limb's section is the sum of those it carries (Shinozaki et al. 1964).
import { Vector3 } from "three";
import { type Dice, level } from "./dice";
import type { Dress } from "./sprays";
import type { Timber } from "./timber";

export interface Crown {
    spray: Dress;
    bark: Dress;
    /** Shares of the height: where the crown starts in a wood and in the open, and where the trunk ends. */
    base: [number, number];
    leader: number;
    /** The share of the way up the crown at which it is widest. */
    widest: number;
    /** 1 for a pointed top, 2 for a dome and more for a table. */
    dome: number;
    stems: number;
    radius_m: number;
    /** How steeply limbs climb, and how much they wander. */
    climb: number;
    crooked: number;
    clumps: number;
    clump_m: number;
    /** A clump's height against its width. */
    squat: number;
    cards: number;
    card_m: number;
    /** Negative for sprays that point up. */
    droop: number;
}

interface Joint {
    at: Vector3;
    parent?: Joint;
    /** The clumps that it carries. */
    load: number;
    /** Along the limbs, from the trunk. */
    out_m: number;
}

const UP = new Vector3(0, 1, 0);

/** Each is the loneliest of a few tries (Mitchell 1991), which leaves no bald side but some gaps. */
function spreadClumps({ height_m, width_m, dice }: Timber, crown: Crown, base_m: number): Vector3[] {
    const { widest, dome, clump_m, squat } = crown;
    const top_m = height_m - 0.8 * squat * clump_m - 0.25 * crown.card_m;
    const [lobe, lean] = [dice.about(Math.PI), dice.about(Math.PI)];
    const anywhere = (): Vector3 => {
        const [t, angle] = [dice.unit(), dice.about(Math.PI)];
        const outline =
            t < widest ? 1 - 0.8 * (1 - t / widest) ** 2 : 1 - ((t - widest) / (1 - widest)) ** dome;
        const ragged = 1 + 0.13 * Math.sin(3 * angle + lobe + 5 * t) + 0.1 * Math.sin(angle + lean + 7 * t);
        const radius = (0.5 * width_m - 0.7 * clump_m) * outline ** 0.6 * ragged * dice.unit() ** 0.3;
        return level(angle, radius).setY(base_m + t * (top_m - base_m));
    };
    const clumps = [level(lean, 0.04 * width_m).setY(top_m)];
    const room = (at: Vector3) => Math.min(...clumps.map((other) => other.distanceToSquared(at)));
    while (clumps.length < crown.clumps)
        clumps.push([anywhere(), anywhere(), anywhere()].reduce((a, b) => (room(a) > room(b) ? a : b)));
    return clumps;
}

function growStem({ height_m, width_m, dice }: Timber, crown: Crown, angle: number): Joint[] {
    const lean = level(angle, crown.stems > 1 ? (0.2 * width_m) / (crown.leader * height_m) : 0.02);
    const stem: Joint[] = [
        {
            at: level(angle, crown.stems > 1 ? crown.radius_m : 0).setY(-0.04 * height_m - 0.2),
            load: 0,
            out_m: 0,
        },
    ];
    const wander = new Vector3();
    for (const t of crown.stems > 1 ? [0.3, 0.65, 1] : [0.01, 0.06, 0.2, 0.35, 0.5, 0.65, 0.82, 1]) {
        const parent = stem[stem.length - 1];
        const y = t * crown.leader * height_m;
        wander.add(dice.way(0.35 * crown.crooked * (y - Math.max(parent.at.y, 0))));
        stem.push({
            at: lean.clone().multiplyScalar(y).add(wander).add(stem[0].at).setY(y),
            parent,
            load: 0,
            out_m: 0,
        });
    }
    return stem;
}

function growLimb(dice: Dice, crown: Crown, joints: Joint[], clump: Vector3): Joint[] {
    const cost = ({ at, out_m }: Joint): number => {
        const run = Math.hypot(clump.x - at.x, clump.z - at.z);
        return at.distanceTo(clump) + 0.3 * out_m + 1.2 * Math.max(crown.climb * run - (clump.y - at.y), 0);
    };
    const from = joints.reduce((a, b) => (cost(a) <= cost(b) ? a : b));
    const length = from.at.distanceTo(clump);
    const steps = length > 1.6 * crown.clump_m ? 3 : 2;
    const limb = [from];
    for (let k = 1; k <= steps; k++) {
        const at = from.at.clone().lerp(clump, k / steps);
        if (k < steps)
            at.add(dice.way(0.45 * crown.crooked * length)).addScaledVector(UP, 0.12 * crown.droop * length);
        limb.push({ at, parent: limb[k - 1], load: 0, out_m: from.out_m + (length * k) / steps });
    }
    for (let joint: Joint | undefined = limb[steps]; joint; joint = joint.parent) joint.load++;
    return limb;
}

function hangLeaves(timber: Timber, crown: Crown, clump: Vector3, middle: Vector3): void {
    const { dice, height_m, width_m } = timber;
    const radius = crown.clump_m * dice.between(0.7, 1.2);
    const outward = (at: Vector3) =>
        at
            .clone()
            .sub(middle)
            .divide(new Vector3(width_m / 2, height_m - middle.y, width_m / 2))
            .normalize();
    const soft = (at: Vector3) =>
        at
            .clone()
            .sub(clump)
            .setLength(0.8)
            .addScaledVector(outward(at), 0.8)
            .addScaledVector(UP, 0.3)
            .normalize();
    for (let k = 0; k < crown.cards; k++) {
        const way = dice.way().addScaledVector(outward(clump), 0.4).normalize();
        const at = way.clone().multiplyScalar(0.8 * radius * Math.sqrt(dice.unit()));
        at.setY(at.y * crown.squat).add(clump);
        const hang = Math.max(crown.droop, 0);
        const facing = dice
            .way(0.9)
            .addScaledVector(way, 0.5)
            .addScaledVector(UP, (0.4 - 0.4 * hang) / crown.squat)
            .normalize();
        const along = way
            .addScaledVector(outward(clump), 0.5)
            .addScaledVector(UP, -1.5 * crown.droop)
            .projectOnPlane(facing);
        along.setLength(0.5 * crown.card_m * dice.between(0.8, 1.2));
        timber.card({
            rib: [at.clone().sub(along), at.clone().add(along)],
            side: along.clone().cross(facing),
            dress: crown.spray,
            // Every clump keeps its share at every distance.
            rank: (k + dice.unit()) / crown.cards,
            growth: 0.33,
            soft,
        });
    }
}

export function growCrown(timber: Timber, crown: Crown, open: boolean): void {
    const { dice, height_m } = timber;
    const base_m = height_m * crown.base[open ? 1 : 0];
    const middle = new Vector3(0, base_m + 0.35 * (height_m - base_m), 0);
    const stems = Array.from({ length: crown.stems }, (_, k) =>
        growStem(timber, crown, 2.4 * k + dice.unit()),
    );
    const joints = stems.flatMap((stem) =>
        stem.filter((joint, k) => k === stem.length - 1 || joint.at.y > 0.7 * base_m),
    );
    const clumps = spreadClumps(timber, crown, base_m);
    const fork = new Vector3(0, base_m, 0);
    clumps.sort((a, b) => a.distanceToSquared(fork) - b.distanceToSquared(fork));
    const limbs = clumps.map((clump) => {
        const limb = growLimb(dice, crown, joints, clump);
        joints.push(...limb.slice(1));
        hangLeaves(timber, crown, clump, middle);
        return limb;
    });

    const radius = ({ load }: Joint) => crown.radius_m * (load / crown.clumps) ** 0.55;
    const places = (chain: Joint[]) => chain.map(({ at }) => at);
    for (const stem of stems) {
        const flared = stem.map(
            (joint) => radius(joint) * (1 + 0.5 * Math.exp((-25 * Math.max(joint.at.y, 0)) / height_m)),
        );
        timber.tube(places(stem), flared, height_m > 5 ? 8 : 3, crown.bark, 0);
    }
    for (const limb of limbs) {
        const { load } = limb[1];
        const radii = limb.map((joint, k) => (k === 0 ? 1.2 * radius(limb[1]) : radius(joint)));
        if (limb[limb.length - 1].load === 1) radii[limb.length - 1] *= 0.4;
        timber.tube(
            places(limb),
            radii,
            load > 4 && height_m > 5 ? 5 : 3,
            crown.bark,
            dice.between(0.3, 0.9) / load,
        );
    }
}
