// Tells from their names which map each file of a set is.

/** In the order that the server takes them. */
export const MAPS = ["colour", "normal", "roughness", "occlusion", "height"] as const;
export type MapName = (typeof MAPS)[number];

const WORDS: [RegExp, MapName[]][] = [
    [/^(colou?r|col|albedo|diff(use)?|base(colou?r)?)$/, ["colour"]],
    [/^(nor|nrm|normals?)(gl|dx)?$/, ["normal"]],
    [/^rough(ness)?$/, ["roughness"]],
    [/^(ao|(ambient)?occlusion)$/, ["occlusion"]],
    [/^(arm|orm)$/, ["occlusion", "roughness"]],
    [/^(height|disp(lacement)?|bump)$/, ["height"]],
];

function wordsOf(name: string): string[] {
    return name.toLowerCase().split(/[^a-z]+/);
}

/** Whether a normal map's name says that its green points down. */
export function namedFlipped(name: string): boolean {
    return wordsOf(name).some((word) => /^((nor|nrm|normal)?dx|directx)$/.test(word));
}

/** One file alone is the colour, whatever its name. Among several, the last word that names a map counts. */
export function sortFiles<Named extends { name: string }>(files: Named[]): Partial<Record<MapName, Named>> {
    const sorted: Partial<Record<MapName, Named>> = {};
    for (const file of files) {
        const named = wordsOf(file.name).flatMap((word) => WORDS.filter(([words]) => words.test(word)));
        for (const map of (files.length > 1 && named.at(-1)?.[1]) || (["colour"] as const)) {
            const other = sorted[map];
            if (other) {
                throw new Error(
                    `${other.name} and ${file.name} both seem to be the ${map} map. Choose one file for each ` +
                        `map, with one of these in its name: ${MAPS.join(", ")}.`,
                );
            }
            sorted[map] = file;
        }
    }
    return sorted;
}
