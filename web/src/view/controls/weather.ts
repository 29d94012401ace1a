import { el, icon, setChildren, setText } from "../../common/dom";
import { capitalised } from "../../common/text";
import { getJson } from "../server";
import type { FrameState } from "../state";
import type { Remote } from "./remote";
import { clockText } from "./time";
import { field, menu, reflect, section } from "./widgets";

const CLOUD = "M7 15a4 4 0 0 1 .5-8 5.5 5.5 0 0 1 10.3 1.5A3.3 3.3 0 0 1 17 15z";
const PRESETS: Record<string, [label: string, outline: string]> = {
    Clear: [
        "Clear",
        "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 3v2M12 19v2M3 12h2M19 12h2M6 6l1 1M17 17l1 1M6 18l1-1M17 7l1-1",
    ],
    PartlyCloudy: [
        "Partly cloudy",
        "M5 12a4.5 4.5 0 1 1 8-4M9 19a3.5 3.5 0 0 1 .5-7 5 5 0 0 1 9 1 3 3 0 0 1-.5 6z",
    ],
    Overcast: ["Overcast", CLOUD],
    Fog: ["Fog", "M4 8h16M6 12h14M4 16h13"],
    Drizzle: ["Drizzle", `${CLOUD}M10 18v1M14 18v1`],
    Rain: ["Rain", `${CLOUD}M9 18l-1 3M13 18l-1 3M17 18l-1 3`],
    Thunderstorm: ["Thunderstorm", `${CLOUD}M13 15l-2 4h3l-2 4`],
    Snow: ["Snow", "M12 4v16M5 8l14 8M5 16l14-8"],
    Blizzard: ["Blizzard", "M16 5v14M10 8.5l12 7M10 15.5l12-7M2 9h4M2 12h7M2 15h4"],
    DustStorm: ["Dust storm", "M3 9h12a2.5 2.5 0 1 0-2.5-2.5M3 13h16a2.5 2.5 0 1 1-2.5 2.5M3 17h8"],
};
const CLIMATES = ["temperate", "desert", "tundra", "tropical", "alpine"];
/** The forecast shows one hour in this many. */
const FORECAST_STEP = 4;

interface Outlook {
    hour: number;
    preset: string;
    precipitation_mm_h: number;
    temperature_c: number;
}

function degrees(temperature_c: number): string {
    return `${Math.round(temperature_c)}°`.replace("-", "−");
}

function outlook({ hour, preset, temperature_c }: Outlook): HTMLElement {
    const [label, outline] = PRESETS[preset];
    const told = `${clockText(hour)}: ${label}, ${degrees(temperature_c)}C`;
    const when = el("span", { class: "muted" }, clockText(hour).slice(0, 2));
    return el("li", { title: told, "aria-label": told }, when, icon(outline), degrees(temperature_c));
}

export class WeatherControls {
    readonly element: HTMLElement;
    private readonly climate: HTMLSelectElement;
    private readonly preset: HTMLSelectElement;
    private readonly now = el("p", { class: "muted" });
    private readonly forecast = el("ol", { class: "forecast", "aria-label": "Forecast" });
    private forecastOf = "";
    private asking = false;

    constructor(remote: Remote) {
        const climates = CLIMATES.map((name): [string, string] => [name, capitalised(name)]);
        const presets = Object.entries(PRESETS).map(([name, [label]]): [string, string] => [name, label]);
        this.climate = menu([["own", "The world's own"], ...climates], (climate) => remote.set({ climate }));
        this.preset = menu([["auto", "As forecast"], ...presets], (preset) => remote.set({ preset }));
        this.element = section(
            "Weather",
            field("Climate", this.climate),
            field("Sky", this.preset),
            this.now,
            this.forecast,
        );
    }

    show({ weather, climate, date, hour, scene }: FrameState): void {
        reflect(this.climate, climate);
        reflect(this.preset, weather.forced ? weather.preset : "auto");
        const falling =
            weather.precipitation_mm_h >= 0.05 ? `, ${weather.precipitation_mm_h.toFixed(1)} mm/h` : "";
        const wind = Math.hypot(...weather.wind_m_s).toFixed(0);
        setText(
            this.now,
            `${PRESETS[weather.preset][0]}, ${degrees(weather.temperature_c)}C, wind ${wind} m/s${falling}`,
        );

        const key = [scene, climate, date, Math.floor(hour)].join();
        if (this.asking || key === this.forecastOf) return;
        this.asking = true;
        getJson<Outlook[]>("forecast")
            .then((hours) => {
                this.forecastOf = key;
                setChildren(
                    this.forecast,
                    ...hours.filter((_, each) => each % FORECAST_STEP === 0).map(outlook),
                );
            })
            .catch(() => undefined) // The next frame asks again.
            .finally(() => (this.asking = false));
    }
}
