// The address says which step is open. Clicks and keys only change the address.
const SHOWN_BEFORE = 12;
const SHOWN_AFTER = 40;
const MAX_ZOOM = 64;

const byId = (id) => document.getElementById(id);
const all = (root, selector) => [...(root?.querySelectorAll(selector) ?? [])];
const [chart, rows, pane] = ["chart", "rows", "exchange"].map(byId);

/** Each prompt and step by its citation, with its thread's articles and its place among them. */
const entries = new Map(
  all(byId("threads").content, "section").flatMap((section) => {
    const thread = all(section, "article");
    return thread.map((article, index) => [article.dataset.cite, { section, thread, index }]);
  }),
);
const marks = new Map(all(chart, ".step, .turn").map((mark) => [mark.dataset.cite, mark]));
const findings = all(document, ".finding");

let open = { cite: "", first: "", finding: -1 };
let zoom = 1;

/** `#7.3-7.9` gives `#7.3` and `#7.9`. An agent's id may hold a hyphen too. */
function endsOf(cite) {
  if (entries.has(cite)) return [cite, cite];
  for (const { index, 0: dash } of cite.matchAll(/[-–]#?/g)) {
    const ends = [cite.slice(0, index), `#${cite.slice(index + dash.length)}`];
    if (ends.every((end) => entries.has(end))) return ends;
  }
  return [];
}

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

function show(cite) {
  const [first, last] = endsOf(cite);
  const keepsFinding = findings[open.finding]?.dataset.cite === cite;
  const finding = keepsFinding ? open.finding : findings.findIndex((item) => item.dataset.cite === cite);
  open = { cite, first, finding };
  byId("shown").textContent = first ? cite : "";
  for (const [index, item] of findings.entries()) item.ariaCurrent = index === finding ? "true" : null;
  if (finding >= 0) scrollWithin(byId("findings"), findings[finding]);
  pointAt(marks.get(first));
  if (first) showArticles(entries.get(first), entries.get(last));
  else pane.replaceChildren(element("p", { className: "empty", textContent: `This session has no ${cite}.` }));
}

function showArticles({ section, thread, index }, last) {
  const lastIndex = last.thread === thread ? Math.max(index, last.index) : index;
  const [from, to] = [Math.max(0, index - SHOWN_BEFORE), lastIndex + SHOWN_AFTER];
  const articles = thread.slice(from, to).map((article) => document.importNode(article, true));
  const chosen = articles.slice(index - from, lastIndex - from + 1);
  for (const article of chosen) article.ariaCurrent = "true";
  if (chosen.length === 1) unfold(chosen[0]);

  const more = (article, textContent) => element("a", { className: "more", href: article.dataset.cite, textContent });
  const lead =
    from > 0 ? [more(thread[from - 1], "Earlier")] : all(section, "aside").map((brief) => brief.cloneNode(true));
  const focused = pane.contains(document.activeElement);
  pane.replaceChildren(...lead, ...articles, ...(thread[to] ? [more(thread[to], "Later")] : []));
  pane.scrollTop = chosen[0].offsetTop;
  if (focused) pane.focus({ preventScroll: true });
}

/** Among several calls, only those that went wrong are opened, so that they are not pushed out of sight. */
function unfold(article) {
  const calls = all(article, ".call details");
  for (const details of calls.length > 1 ? all(article, ".call:not(.ok) details") : calls) details.open = true;
}

// Unlike scrollIntoView, this never moves the page itself.
function scrollWithin(box, item) {
  const hidden =
    item.offsetTop < box.scrollTop || item.offsetTop + item.offsetHeight > box.scrollTop + box.clientHeight;
  if (hidden) box.scrollTop = item.offsetTop - (box.clientHeight - item.offsetHeight) / 2;
}

function pointAt(mark) {
  if (!chart) return;
  chart.querySelector(".chosen")?.classList.remove("chosen");
  mark?.classList.add("chosen");
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, mark?.getAttribute("x") ?? "-100%");
  if (!mark) return;
  const [frame, names] = [chart, chart.querySelector(".name")].map((box) => box.getBoundingClientRect());
  const { left, top } = mark.getBoundingClientRect();
  if (left < names.right || left > frame.right) chart.scrollLeft += left - (names.right + frame.right) / 2;
  const isCovered = top < names.bottom || top >= chart.querySelector(".foot").getBoundingClientRect().top;
  if (isCovered && mark.matches(".step")) chart.scrollTop += top - (frame.top + frame.height / 3);
}

function setZoom(wanted) {
  if (!chart) return;
  zoom = Math.min(MAX_ZOOM, Math.max(1, wanted));
  rows.style.width = `${zoom * 100}%`;
  for (const label of all(rows, "[data-from-zoom]")) {
    label.classList.toggle("shown", Number(label.dataset.fromZoom) <= zoom);
  }
  byId("zoom").textContent = `${zoom}×`;
  pointAt(marks.get(open.first));
}

/** Walking by key replaces the address, so that Back returns to the last click. */
function walkTo(target) {
  if (!target) return;
  history.replaceState(null, "", target.dataset.cite);
  show(target.dataset.cite);
}

function nearest(candidates, x) {
  const distances = candidates.map((mark) => {
    const { left, right } = mark.getBoundingClientRect();
    return Math.max(left - x, x - right);
  });
  return candidates[distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance), Infinity))];
}

function nextStep(by) {
  const { thread, index } = entries.get(open.first) ?? {};
  walkTo(thread?.[index + by]);
}

function nextLane(by) {
  const mark = marks.get(open.first);
  const lanes = all(chart, ".turns, .lane");
  const lane = mark && lanes[lanes.indexOf(mark.closest(".row")) + by];
  if (lane) walkTo(nearest(all(lane, ".step, .turn"), mark.getBoundingClientRect().left + 1));
}

function nextFinding(by) {
  const positionOf = (cite) => Number.parseFloat(marks.get(endsOf(cite)[0])?.getAttribute("x"));
  const lies = (item) => (positionOf(item.dataset.cite) - positionOf(open.cite) || 0) * by >= 0;
  const index =
    open.finding >= 0 ? open.finding + by : by > 0 ? findings.findIndex(lies) : findings.findLastIndex(lies);
  if (!findings[index]) return;
  open.finding = index;
  walkTo(findings[index]);
}

const KEYS = {
  ArrowLeft: () => nextStep(-1),
  ArrowRight: () => nextStep(1),
  ArrowUp: () => nextLane(-1),
  ArrowDown: () => nextLane(1),
  p: () => nextFinding(-1),
  n: () => nextFinding(1),
  "+": () => setZoom(zoom * 2),
  "=": () => setZoom(zoom * 2),
  "-": () => setZoom(zoom / 2),
  0: () => setZoom(1),
};

addEventListener("keydown", (event) => {
  // Elsewhere, up and down scroll.
  const scrolls = /^Arrow(?:Up|Down)$/.test(event.key) && event.target !== chart;
  if (!KEYS[event.key] || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});

addEventListener("click", ({ target, clientX }) => {
  KEYS[target.dataset.key]?.();
  if (target.closest("a") || !getSelection().isCollapsed) return;
  const plot = target.closest(".plot");
  // A step can be thinner than a pixel, so a click beside one counts.
  const row = plot?.querySelector("[data-cite]") ? plot : plot && chart.querySelector(".main");
  const chosen = target.closest(".finding, .plot [data-cite]") ?? nearest(all(row, "[data-cite]:not(.band)"), clientX);
  if (!chosen) return;
  open.finding = findings.indexOf(chosen);
  if (location.hash === chosen.dataset.cite) show(chosen.dataset.cite);
  else location.hash = chosen.dataset.cite;
});

function followAddress() {
  show(location.hash.replace("%E2%80%93", "-") || pane.dataset.first);
}

addEventListener("hashchange", followAddress);
setZoom(1);
followAddress();
