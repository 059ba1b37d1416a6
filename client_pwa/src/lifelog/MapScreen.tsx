import "leaflet/dist/leaflet.css";
import "./lifelog.css";
import L from "leaflet";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, postJson } from "../api/http";
import { log } from "../api/log";
import { useFocusWhileOpen } from "../search/gestures/focus";
import { isRanked } from "../search/state/draft";
import { useStore } from "../search/state/store";
import { IconButton } from "../ui/Icon";
import { clusters, sharedPlace } from "./clusters";
import { loadOutline } from "./outline";
import type { MapPoint } from "./types";

const CLOSEST = 16;
const PIN = 52;

const boundsOf = (points: MapPoint[]) => L.latLngBounds(points.map(({ lat, lon }) => [lat, lon]));
const frame = (map: L.Map, points: MapPoint[], maxZoom = 14) =>
  map.fitBounds(boundsOf(points), { padding: [70, 70], maxZoom, animate: false });

function makeMap(element: HTMLElement, tiles: string, onError: (error: unknown) => void): L.Map {
  const map = L.map(element, { zoomControl: false, minZoom: 1, maxZoom: CLOSEST, worldCopyJump: true }).fitWorld();
  map.attributionControl
    .setPrefix(false)
    .addAttribution(tiles ? `Map: ${new URL(tiles).host}` : "Outline: Natural Earth");
  map.attributionControl.addAttribution("names: GeoNames");
  L.control.scale({ imperial: false }).addTo(map);
  if (tiles) L.tileLayer(tiles, { referrerPolicy: "origin" }).addTo(map);
  else {
    const draw = (land: L.LatLngTuple[][][]) =>
      element.isConnected && L.polygon(land, { className: "land", interactive: false }).addTo(map);
    loadOutline().then(draw, onError);
  }
  return map;
}

/** Built from nodes, since a place's name is the user's text. */
function pin(points: MapPoint[], { thumbnail }: MapPoint): HTMLElement {
  const make = (tag: string, properties: object) => Object.assign(document.createElement(tag), properties);
  const element = make("div", { className: "pin" });
  if (thumbnail) element.append(make("img", { src: thumbnail, alt: "" }));
  element.append(
    make("b", { textContent: points.reduce((sum, { count }) => sum + count, 0).toLocaleString() }),
    make("span", { textContent: sharedPlace(points) }),
  );
  return element;
}

function boxOf(bounds: L.LatLngBounds) {
  const wrapped = (lon: number) => L.Util.wrapNum(lon, [-180, 180], true);
  const whole = bounds.getEast() - bounds.getWest() >= 360;
  return {
    south: Math.max(-90, bounds.getSouth()),
    north: Math.min(90, bounds.getNorth()),
    west: whole ? -180 : wrapped(bounds.getWest()),
    east: whole ? 180 : wrapped(bounds.getEast()),
  };
}

/** Shows where the results are, and makes a filter of what is in view. */
export default function MapScreen() {
  const store = useStore();
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<L.Map>();
  const [points, setPoints] = useState<MapPoint[]>();
  const [error, setError] = useState("");
  const fail = (problem: unknown) => setError(messageOf(problem));
  const list = store.page.list.value;

  useLayoutEffect(() => {
    const made = makeMap(element.current as HTMLElement, store.summary.value.map_tiles, fail);
    setMap(made);
    return () => void made.stop().remove();
  }, []);
  useEffect(() => {
    if (list) postJson<{ points: MapPoint[] }>("/api/map", list.query).then((reply) => setPoints(reply.points), fail);
  }, [list]);
  useEffect(() => {
    if (!map || !points?.length) return;
    const pins = L.layerGroup().addTo(map);
    const draw = () => {
      pins.clearLayers();
      const inView = points.filter(({ lat, lon }) => map.getBounds().pad(0.5).contains([lat, lon]));
      for (const { leader, points } of clusters(inView, ({ lat, lon }) => map.project([lat, lon]))) {
        const icon = L.divIcon({ html: pin(points, leader), className: "", iconSize: [PIN, PIN] });
        L.marker([leader.lat, leader.lon], { icon, title: sharedPlace(points) || "Several places" })
          .on("click", () => {
            log("map_pin", { place: sharedPlace(points) });
            frame(map, points);
          })
          .addTo(pins);
      }
    };
    // The outline has nothing to show at the scale of a town, so one town is shown within its country.
    const inOneTown = !store.summary.value.map_tiles && new Set(points.map(({ place }) => place)).size === 1;
    frame(map.on("moveend", draw), points, inOneTown ? 6 : undefined);
    draw();
    return () => void map.off("moveend", draw).removeLayer(pins);
  }, [map, points]);

  function searchHere() {
    if (!map) return;
    const box = boxOf(map.getBounds());
    log("filter", { filters: { box } });
    store.change((draft) => ({ ...draft, filters: { ...draft.filters, box } }));
    store.trail.back();
  }

  return (
    <section class="screen" aria-label="Map" ref={useFocusWhileOpen()} tabIndex={-1}>
      <header class="screen-top">
        <IconButton icon="close" label="Close the map" class="strong" onClick={() => store.trail.back()} />
        <h2>{list && isRanked(list.draft) ? "Where the best results are" : "Where things were taken"}</h2>
        <IconButton icon="zoomOut" label="Zoom out" onClick={() => map?.zoomOut()} />
        <IconButton icon="zoomIn" label="Zoom in" onClick={() => map?.zoomIn()} />
      </header>
      <div class="map" ref={element} />
      <footer class="lifelog-bar">
        <span class={error ? "error" : "muted"} role="status">
          {error || (points?.length === 0 ? "None of these results has a position." : "Tap a picture to go closer.")}
        </span>
        {store.can("filters") && (
          <button type="button" class="button primary" onClick={searchHere}>
            Search this area
          </button>
        )}
      </footer>
    </section>
  );
}
