// The countries of Natural Earth (public domain), as the world-atlas package has them.
import type { MultiPolygon, Polygon, Position } from "geojson";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import address from "world-atlas/countries-50m.json?url";
import { getJson } from "../api/http";

/** A ring that crosses the date line runs on past 180°, or it would be drawn right across the map. */
function unwrapped(ring: Position[]): [number, number][] {
  let before = ring[0]?.[0] ?? 0;
  const start = before;
  const points = ring.map(([lon = 0, lat = 0]): [number, number] => {
    before = lon + 360 * Math.round((before - lon) / 360);
    return [lat, before];
  });
  // Antarctica's goes right round the world, and so must close by way of the pole.
  return Math.abs(before - start) > 180 ? [...points, [-90, before], [-90, start]] : points;
}

/** Polygons of rings of latitude and longitude. */
export async function loadOutline(): Promise<[number, number][][][]> {
  const world = await getJson<Topology<{ countries: GeometryCollection }>>(address);
  return feature(world, world.objects.countries).features.flatMap(({ geometry }) => {
    const shape = geometry as Polygon | MultiPolygon;
    return (shape.type === "Polygon" ? [shape.coordinates] : shape.coordinates).map((rings) => rings.map(unwrapped));
  });
}
