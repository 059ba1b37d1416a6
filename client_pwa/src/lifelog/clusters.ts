import type { MapPoint } from "./types";

// In pixels. A pin's name is wider than its picture, and may take two lines.
const APART = { x: 80, y: 88 };

/** Gathers points that would overlap on screen. Each cluster is led by its best, which comes first. */
export function clusters(points: MapPoint[], project: (point: MapPoint) => { x: number; y: number }) {
  const found: { x: number; y: number; leader: MapPoint; points: MapPoint[] }[] = [];
  for (const point of points) {
    const { x, y } = project(point);
    const near = found.find((other) => Math.abs(other.x - x) < APART.x && Math.abs(other.y - y) < APART.y);
    if (near) near.points.push(point);
    else found.push({ x, y, leader: point, points: [point] });
  }
  return found;
}

/** The part of their names that all the points share, such as the country of several cities. */
export function sharedPlace(points: MapPoint[]): string {
  const [first = [], ...others] = points.map(({ place }) => place.split(", "));
  return first.find((part) => others.every((parts) => parts.includes(part))) ?? "";
}
