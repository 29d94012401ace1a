// What the runtime tells the page. Places are the runtime's own: x east, y south and z up, in metres from the
// world's north-west sample. `Stage.local` and `direction` turn them into the scene's.

export type Triple = [number, number, number];

/** It never changes. */
export interface WorldFacts {
    kind: "world";
    name: string;
    seed: string;
    width_m: number;
    height_m: number;
    /** Whether it repeats to the east. */
    wraps: boolean;
    cell_m: number;
    geology_cell_m: number;
    lowest_m: number;
    highest_m: number;
    sea_level_m: number;
    snow_line_m: number;
    /** A good place to start. */
    start_m: [number, number];
}

export interface Light {
    /** Towards it, of length 1. */
    direction: Triple;
    altitude_deg: number;
    /** On level ground, under a clear sky. */
    lux: number;
    /** Of the beam alone, on a surface that faces it. */
    direct_lux: number;
}

export interface Flash {
    /** Tells one bolt's shape from another's. */
    id: number;
    ground_m: Triple;
    /** 1 at a stroke, and falling. */
    brightness: number;
}

/** An ellipsoid that floats. */
export interface Body {
    id: number;
    position_m: Triple;
    velocity_m_s: Triple;
    /** Forward, to the right and up. */
    radii_m: Triple;
    /** Radians clockwise from east. */
    heading: number;
    /** Rise over run, towards the bow and towards the right. */
    tilt: [number, number];
}

export interface Weather {
    preset: string;
    forced: boolean;
    temperature_c: number;
    humidity: number;
    cloud_cover: number;
    /** Per metre: the weather's own share, without that of clear air. */
    extinction: number;
    visibility_m: number;
    /** Liquid equivalent, at the focus. */
    precipitation_mm_h: number;
    snow_fraction: number;
    /** 0 to 1. */
    dust: number;
    /** The mean at 10 m, east and south. */
    wind_m_s: [number, number];
    /** Its integral over real time, which carries gusts and particles. */
    wind_drift_m: [number, number];
}

/** What the sky is drawn from. src/view/air_routes.cpp writes it. */
export interface AirState {
    /** With every other member of `sky::CloudShape`, which only the shaders read. */
    clouds: {
        base_m: number;
        /** No cloud is higher. */
        top_m: number;
        extinction: number;
        drift_m: [number, number];
        boil_m: number;
        /** The mean share of diffuse light that gets through. */
        diffuse: number;
    };
    /** As `sky::Fog`. */
    fog: { haze_per_m: number; ground_per_m: number; floor_m: number };
    /** The right ascension that is due south. */
    sidereal_deg: number;
}

/** Digs, fills and erosion. src/view/live_scene.cpp writes it. */
export interface LiveState {
    /** It grows whenever the ground changes, from 0. */
    revision: number;
    beats: number;
    edits: number;
    /** West, north, east and south of their centres. */
    edited_m: [number, number, number, number] | null;
    erosion: "off" | "weather" | "downpour";
    strength: number;
    brush_m: number;
    policy: string;
}

/** One moment. src/view/frame_state.cpp writes it; a part that needs more adds it there and here. */
export interface FrameState {
    /** Counts the scenes that the server has set up. */
    scene: number;
    /** Counts those, and all else that users have done. */
    changes: number;
    /** Of real time since the scene began. All motion on the page follows this, never the page's own clock. */
    seconds: number;
    running: boolean;
    /** As 2026-06-21. */
    date: string;
    hour: number;
    time_scale: number;
    climate: string;
    latitude_deg: number;
    sun: Light;
    moon: Light & { lit_fraction: number };
    /** Times a luminance in cd/m², this gives the tone mapper's input. */
    exposure: number;
    /** The mean of the cloud shadow map. */
    transmittance: number;
    weather: Weather;
    air: AirState;
    live: LiveState;
    flashes: Flash[];
    /** For ground outside the map `ground`. */
    pack: { snow_m: number; wetness: number };
    /** The same as pairs of snow and wetness, at 32 even steps from the world's lowest height to its highest. */
    packs: number[];
    bodies: Body[];
    /** With `scene`, it changes whenever the paths do. */
    paths_revision: number;
}
