// A session's timeline: the cursor, the zoom, and the labels that have room. A session without times has none.
import { all, boxOf, byId } from "./exchange.js";

const MAX_ZOOM = 64;

export const chart = byId("chart");
export const marks = new Map(all(chart, ".step, .turn").map((mark) => [mark.dataset.cite, mark]));
const labels = all(chart, "[data-needs]");
let zoom = 1;

/** The part of the window in which marks can be seen. */
function viewOfMarks() {
  const names = boxOf(chart.querySelector(".name"));
  return {
    left: names.right,
    right: boxOf(chart).right,
    top: names.bottom,
    bottom: boxOf(chart.querySelector(".foot")).top,
  };
}

export function pointAt(mark) {
  if (!chart) return;
  chart.querySelector(".chosen")?.classList.remove("chosen");
  mark?.classList.add("chosen");
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, mark?.getAttribute("x") ?? "-100%");
  if (!mark) return;
  const [view, { left, top }] = [viewOfMarks(), boxOf(mark)];
  if (left < view.left - 1 || left > view.right) chart.scrollLeft += left - (view.left + view.right) / 2;
  const isCovered = top < view.top || top >= view.bottom;
  if (isCovered && mark.matches(".step")) chart.scrollTop += top - (view.top + view.bottom) / 2;
}

/** The chosen step keeps its place if it is in view. Otherwise the middle of the view does. */
export function zoomBy(factor) {
  if (!chart) return;
  const { left, right } = viewOfMarks();
  const cursor = boxOf(byId("cursor")).left;
  const anchor = cursor >= left - 1 && cursor <= right ? cursor : (left + right) / 2;
  const plot = chart.querySelector(".plot");
  const share = (anchor - boxOf(plot).left) / boxOf(plot).width;
  zoom = Math.min(MAX_ZOOM, Math.max(1, zoom * factor));
  byId("rows").style.width = `${zoom * 100}%`;
  byId("zoom").textContent = `${zoom}×`;
  chart.scrollLeft += boxOf(plot).left + share * boxOf(plot).width - anchor;
  fitLabels();
}

function fitLabels() {
  const { width } = boxOf(chart.querySelector(".plot"));
  for (const label of labels) label.classList.toggle("fits", Number(label.dataset.needs) <= width);
}

function nearest(candidates, x) {
  const distances = candidates.map(boxOf).map(({ left, right }) => Math.max(left - x, x - right));
  return candidates[distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance), Infinity))];
}

/** A step can be thinner than a pixel, so a click beside one counts. */
export function markClicked({ target, clientX }) {
  const plot = target.closest(".plot");
  const row = plot?.querySelector("[data-cite]") ? plot : plot && chart.querySelector(".main");
  return target.closest(".plot [data-cite]") ?? nearest(all(row, "[data-cite]:not(.band)"), clientX);
}

export function markInLane(mark, by) {
  const lanes = all(chart, ".turns, .lane");
  const lane = mark && lanes[lanes.indexOf(mark.closest(".row")) + by];
  return lane && nearest(all(lane, ".step, .turn"), boxOf(mark).left + 1);
}

if (chart) {
  fitLabels();
  addEventListener("resize", fitLabels);
}
