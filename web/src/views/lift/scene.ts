import { max, range, sort } from "d3-array";
import { svg } from "lit";
import { trace, WIDTH } from "../../charts/chart.ts";
import { type Mark, marker, markRadius } from "../../charts/scatter.ts";
import { polyline } from "../../drawing/paths.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Pixel } from "../../geometry/plane.ts";
import { formatNumber } from "../../text/format.ts";
import { litMark, marksOf, pointChart } from "../shared/linked.ts";
import { nameOf } from "../shared/parts.ts";
import { type Plane, phi, type Vector } from "./plane.ts";
import { axesOf, type Camera, cutThroughBox, inOrderRound, raised, raisedPoint, scoreIn } from "./space.ts";

const HEIGHT = 250;
const ZOOM = 118;

const angles = (count: number) => range(count + 1).map((k) => Math.PI * ((2 * k) / count - 1));

/** The points on their cone, and the plane between them. Call the result to draw it. */
export function liftScene(figure: Figure, plane: Plane, camera: Camera, progress: number) {
  const { points, settings } = plane.fit;
  const rim = 1.03 * (max(points, (point) => Math.hypot(point.x, point.y)) || 1);
  const score = scoreIn(plane, rim);
  const { viewer, project } = axesOf(camera);
  const middle = project([0, 0, 0.58])[1];
  // Seen from above, the rim needs all of the height.
  const zoom = ZOOM * Math.min(1, 1.04 - camera.tilt / 900);
  const spotOf = (place: Vector): Pixel => {
    const [right, up] = project(place);
    return [WIDTH / 2 + zoom * right, HEIGHT / 2 - zoom * (up - middle)];
  };

  const circles = [0.25, 0.5, 0.75, 1].map((height) =>
    angles(96).map((angle) => raised(Math.sqrt(height), angle, progress)),
  );
  const rays = angles(16).map((angle) => range(9).map((k) => raised(k / 8, angle, progress)));
  const wires = [...circles, ...rays].map((wire) => trace(wire.map(spotOf), "lift-wire"));

  // On the cone f is linear in the height along each ray, so the boundary crosses a ray at most once.
  const boundary = angles(240).map((angle) => {
    const [apex, edge] = [0, 1].map((radius) => score(raised(radius, angle, 1)));
    return apex > 0 === edge > 0
      ? undefined
      : spotOf(raised(Math.sqrt(apex / (apex - edge)), angle, progress));
  });
  const outline = polyline(inOrderRound(cutThroughBox(score).map(spotOf)));
  const sheet =
    outline && svg`<path class="lift-plane" d="${outline}Z" opacity=${Math.max(5 * progress - 4, 0)} />`;

  const facing = score(viewer) > score([0, 0, 0]);
  const places = points.map((point) => raisedPoint(point, rim, progress));
  const marks = marksOf(figure, plane.fit, (index) => spotOf(places[index]));
  const depthOf = ({ index }: Mark) => project(places[index])[2];
  const isInFront = ({ index }: Mark) => score(places[index]) > 0 === facing;
  const drawn = (inFront: boolean) =>
    sort(marks, depthOf)
      .filter((mark) => isInFront(mark) === inFront)
      .map((mark) => marker(mark, markRadius(marks.length) * (0.9 + 0.12 * depthOf(mark))));
  const picture = svg`${wires} ${drawn(false)} ${sheet} ${trace(boundary, "")} ${drawn(true)}`;
  const describe = (index: number) =>
    `${nameOf(plane.fit, index)} is lifted to ${phi(points[index], settings.gamma)
      .map((value) => formatNumber(value))
      .join(", ")}`;

  return () =>
    pointChart(
      figure,
      { label: "The lifted points", height: HEIGHT, marks, describe },
      svg`<svg width=${WIDTH} height=${HEIGHT}>${picture}</svg> ${litMark(marks, figure)}`,
    );
}
