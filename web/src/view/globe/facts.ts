// What src/view/globe_routes.cpp says of a globe.

export interface Place {
    name: string;
    latitude_deg: number;
    longitude_deg: number;
    extent_km: number;
}

export interface GlobeFacts {
    kind: "globe";
    name: string;
    radius_km: number;
    places: Place[];
    /** "preview" is the planet itself. Each of the others is a map above its key. */
    layers: string[];
    /** Of those maps. */
    map_width: number;
    heights_width: number;
}

export const PLANET = "preview";
