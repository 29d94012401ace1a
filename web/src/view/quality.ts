export const QUALITIES = ["low", "medium", "high"] as const;

/** `low` is for integrated GPUs and `medium` the default. It holds for the life of the page. */
export type Quality = (typeof QUALITIES)[number];

export function byQuality<T>(quality: Quality, low: T, medium: T, high: T): T {
    return { low, medium, high }[quality];
}
