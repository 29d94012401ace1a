// What each of the runtime's kinds of plant looks like, in the order of `scatter::PlantKind`.
import type { Triple } from "../state";
import { type Crown, growCrown } from "./crowns";
import { Dice } from "./dice";
import { growCactus, growPalm, growSpruce } from "./spires";
import { type Shape, Timber } from "./timber";

export interface Species {
    name: string;
    /** Its shapes are built at this height and width, and stretched to each plant's own. */
    size_m: [number, number];
    grow: (timber: Timber, open: boolean) => void;
    /** Albedos, on the ground's scale. */
    leaf: Triple;
    bark: Triple;
    /** The colours that its leaves turn, if it sheds them. Each plant lies somewhere between the two. */
    autumn?: [Triple, Triple];
}

/** Of each kind. The last grew in the open, and is leafy nearly to the ground. */
export const VARIANTS = 3;

const OAK: Crown = {
    ...{ spray: "oak", bark: "furrows", base: [0.38, 0.17], leader: 0.6, widest: 0.42, dome: 2.2 },
    ...{ stems: 1, radius_m: 0.42, climb: 0.55, crooked: 0.3 },
    ...{ clumps: 56, clump_m: 1.7, squat: 0.7, cards: 11, card_m: 1.9, droop: 0 },
};
const BUSH: Crown = {
    ...OAK,
    ...{ base: [0.2, 0.15], leader: 0.4, widest: 0.3, stems: 3, radius_m: 0.05 },
    ...{ clumps: 15, clump_m: 0.4, squat: 0.9, cards: 9, card_m: 0.8, droop: -0.3 },
};

const crown = (like: Crown, own: Partial<Crown>) => (timber: Timber, open: boolean) =>
    growCrown(timber, { ...like, ...own }, open);

export const SPECIES: Species[] = [
    {
        name: "spruce",
        size_m: [24, 7.4],
        grow: growSpruce,
        leaf: [0.02, 0.033, 0.015],
        bark: [0.05, 0.038, 0.03],
    },
    {
        name: "pine",
        size_m: [21, 8.4],
        grow: crown(OAK, {
            ...{ spray: "tufts", base: [0.55, 0.3], leader: 0.92, widest: 0.35, dome: 1.6, radius_m: 0.27 },
            ...{
                climb: 0.15,
                crooked: 0.16,
                clumps: 38,
                clump_m: 1.25,
                squat: 0.45,
                card_m: 1.35,
                droop: -0.25,
            },
        }),
        leaf: [0.028, 0.042, 0.02],
        bark: [0.075, 0.05, 0.036],
    },
    {
        name: "oak",
        size_m: [21, 13.5],
        grow: crown(OAK, {}),
        leaf: [0.036, 0.062, 0.014],
        bark: [0.055, 0.046, 0.036],
        autumn: [
            [0.125, 0.078, 0.016],
            [0.105, 0.036, 0.012],
        ],
    },
    {
        name: "birch",
        size_m: [16, 7.2],
        grow: crown(OAK, {
            ...{ spray: "birch", bark: "paper", base: [0.38, 0.2], leader: 0.88, widest: 0.35, dome: 1.5 },
            ...{
                radius_m: 0.17,
                climb: 1,
                crooked: 0.12,
                clumps: 44,
                clump_m: 0.9,
                squat: 1.25,
                card_m: 1.35,
                droop: 0.8,
            },
        }),
        leaf: [0.05, 0.08, 0.019],
        bark: [0.36, 0.35, 0.32],
        autumn: [
            [0.21, 0.16, 0.022],
            [0.18, 0.105, 0.016],
        ],
    },
    {
        name: "willow",
        size_m: [12, 9.5],
        grow: crown(OAK, {
            ...{ spray: "willow", base: [0.25, 0.16], leader: 0.45, stems: 2, radius_m: 0.36, climb: 0.9 },
            ...{ crooked: 0.2, clumps: 46, clump_m: 1.2, squat: 1.1, card_m: 1.6, droop: 0.9 },
        }),
        leaf: [0.054, 0.078, 0.032],
        bark: [0.065, 0.056, 0.04],
        autumn: [
            [0.14, 0.125, 0.03],
            [0.11, 0.095, 0.03],
        ],
    },
    {
        name: "rainforest",
        size_m: [30, 15],
        grow: crown(OAK, {
            ...{ spray: "laurel", base: [0.6, 0.3], leader: 0.7, widest: 0.5, dome: 2.8, radius_m: 0.5 },
            ...{ climb: 0.8, crooked: 0.16, clumps: 50, clump_m: 2, squat: 0.55, card_m: 2.2 },
        }),
        leaf: [0.028, 0.068, 0.013],
        bark: [0.11, 0.1, 0.075],
    },
    { name: "palm", size_m: [14, 7], grow: growPalm, leaf: [0.048, 0.068, 0.02], bark: [0.13, 0.11, 0.08] },
    {
        name: "acacia",
        size_m: [7, 9.5],
        grow: crown(OAK, {
            ...{ spray: "fine", base: [0.72, 0.68], leader: 0.25, widest: 0.55, dome: 3, radius_m: 0.2 },
            ...{ climb: 0.8, crooked: 0.2, clumps: 40, clump_m: 1, squat: 0.25, cards: 11, card_m: 1.2 },
        }),
        leaf: [0.058, 0.072, 0.026],
        bark: [0.06, 0.046, 0.034],
        autumn: [
            [0.12, 0.11, 0.035],
            [0.12, 0.09, 0.035],
        ],
    },
    {
        name: "cactus",
        size_m: [6, 1.8],
        grow: growCactus,
        leaf: [0.06, 0.09, 0.045],
        bark: [0.06, 0.09, 0.045],
    },
    {
        name: "shrub",
        size_m: [2.2, 2.8],
        grow: crown(BUSH, {}),
        leaf: [0.034, 0.056, 0.015],
        bark: [0.055, 0.042, 0.03],
        autumn: [
            [0.12, 0.08, 0.018],
            [0.1, 0.028, 0.012],
        ],
    },
    {
        name: "scrub",
        size_m: [1.2, 1.8],
        grow: crown(BUSH, {
            spray: "fine",
            radius_m: 0.035,
            clumps: 11,
            clump_m: 0.26,
            card_m: 0.55,
            droop: -0.6,
        }),
        leaf: [0.085, 0.082, 0.048],
        bark: [0.09, 0.075, 0.055],
    },
    {
        name: "krummholz",
        size_m: [1.9, 3.6],
        grow: crown(BUSH, {
            spray: "tufts",
            cards: 14,
            radius_m: 0.08,
            climb: 0.2,
            dome: 1.4,
            clumps: 26,
            card_m: 0.85,
            droop: -0.6,
        }),
        leaf: [0.024, 0.046, 0.018],
        bark: [0.05, 0.04, 0.032],
    },
];

export function growShape(kind: number, variant: number): Shape {
    const { size_m, grow } = SPECIES[kind];
    const timber = new Timber(...size_m, new Dice(kind * VARIANTS + variant));
    grow(timber, variant === VARIANTS - 1);
    return timber.finish();
}
