// The address says which step is open, and its history entry which part of it. Clicks and keys only change those.
import { all, byId, element, markCurrent, scrollWithin, showPart } from "./exchange.js";
import { chart, markClicked, markInLane, marks, pointAt, zoomBy } from "./timeline.js";

const SHOWN_BEFORE = 12;
const SHOWN_AFTER = 40;

const pane = byId("exchange");
/** Each prompt and step by its citation, with its thread's articles and its place among them. */
const entries = new Map(
  all(byId("threads").content, "section").flatMap((section) => {
    const thread = all(section, "article");
    return thread.map((article, index) => [article.dataset.cite, { section, thread, index }]);
  }),
);
const listShown = () => document.querySelector(".list:not([hidden])");

/** The last place that could be opened. The keys go on from there. */
let open = { cite: pane.dataset.first, first: pane.dataset.first };

/** `#7.3-7.9` gives `#7.3` and `#7.9`. An agent's id may hold a hyphen too. */
function endsOf(cite) {
  if (entries.has(cite)) return [cite, cite];
  for (const { index, 0: dash } of cite.matchAll(/[-–]#?/g)) {
    const ends = [cite.slice(0, index), `#${cite.slice(index + dash.length)}`];
    if (ends.every((end) => entries.has(end))) return ends;
  }
  return [];
}

function problemWith(cite, first, last) {
  if (!first) return `This session has no ${cite}.`;
  const isRange = first.thread === last.thread && first.index <= last.index;
  return !isRange && `${cite} is not a range: both ends must lie in one thread, the earlier one first.`;
}

function show(cite, part) {
  const ends = endsOf(cite);
  const [first, last] = ends.map((end) => entries.get(end));
  const problem = problemWith(cite, first, last);
  byId("shown").textContent = problem ? "" : cite;
  pointAt(problem ? undefined : marks.get(ends[0]));
  if (problem) {
    markCurrent(all(document, ".item"));
    pane.replaceChildren(element("p", { className: "empty", textContent: problem }));
    return;
  }
  open = { cite, first: ends[0], part };
  const item = markItem();
  showPart(pane, layOut(first, last), part ?? item?.dataset.part);
}

function markItem() {
  const items = all(listShown(), ".item");
  const here = items.filter(({ dataset }) => dataset.cite === open.cite);
  const preferred = here.find((item) => item === open.item) ?? here.find(({ dataset }) => dataset.part === open.part);
  open.item = preferred ?? here[0];
  markCurrent(items, open.item);
  // A page that was just opened shows its summary.
  if (open.item && location.hash) scrollWithin(listShown(), open.item);
  return open.item;
}

/** Puts the chosen articles and those near them into the pane, and gives the chosen ones. */
function layOut({ section, thread, index }, last) {
  const [from, to] = [Math.max(0, index - SHOWN_BEFORE), last.index + SHOWN_AFTER];
  const articles = thread.slice(from, to).map((article) => document.importNode(article, true));
  const chosen = articles.slice(index - from, last.index - from + 1);
  for (const article of chosen) article.ariaCurrent = "true";

  const more = (article, textContent) => element("a", { className: "more", href: article.dataset.cite, textContent });
  const lead =
    from > 0 ? [more(thread[from - 1], "Earlier")] : all(section, "aside").map((brief) => brief.cloneNode(true));
  const focused = pane.contains(document.activeElement);
  pane.replaceChildren(...lead, ...articles, ...(thread[to] ? [more(thread[to], "Later")] : []));
  if (focused) pane.focus({ preventScroll: true });
  return chosen;
}

function followAddress() {
  if (!location.hash) return show(pane.dataset.first, pane.dataset.firstPart);
  pane.parentElement.scrollIntoView({ block: "nearest" });
  show(location.hash.replace("%E2%80%93", "-"), history.state?.part);
}

/** A walk by keys takes one entry of the history, so that Back returns to where it began. */
function go(target, walked = false) {
  if (!target) return;
  const { cite = target.hash, part } = target.dataset;
  const replaces = walked ? history.state?.walked : location.hash === cite;
  history[replaces ? "replaceState" : "pushState"]({ part, walked }, "", cite);
  followAddress();
  // Two findings can point at the very same part.
  if (target.matches(".item")) {
    open.item = target;
    markItem();
  }
}

function nextStep(by) {
  const { thread, index } = entries.get(open.first) ?? {};
  go(thread?.[index + by], true);
}

function nextItem(by) {
  const items = all(listShown(), ".item");
  const positionOf = (cite) => Number.parseFloat(marks.get(endsOf(cite)[0])?.getAttribute("x"));
  const lies = (item) => (positionOf(item.dataset.cite) - positionOf(open.cite) || 0) * by >= 0;
  const nearest = () => (by > 0 ? items.find(lies) : items.findLast(lies));
  go(open.item ? items[items.indexOf(open.item) + by] : nearest(), true);
}

function showList(tab) {
  for (const other of all(document, ".tabs button")) {
    other.ariaPressed = String(other === tab);
    byId(other.getAttribute("aria-controls")).hidden = other !== tab;
  }
  markItem();
}

const KEYS = {
  ArrowLeft: () => nextStep(-1),
  ArrowRight: () => nextStep(1),
  ArrowUp: () => go(markInLane(marks.get(open.first), -1), true),
  ArrowDown: () => go(markInLane(marks.get(open.first), 1), true),
  p: () => nextItem(-1),
  n: () => nextItem(1),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(1 / 2),
  0: () => zoomBy(0),
};

addEventListener("keydown", (event) => {
  // Elsewhere, up and down scroll.
  const scrolls = /^Arrow(?:Up|Down)$/.test(event.key) && event.target !== chart;
  if (!KEYS[event.key] || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});

addEventListener("click", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  KEYS[target.dataset.key]?.();
  if (target.closest(".tabs button")) showList(target.closest("button"));
  const [link, item] = [target.closest("a"), target.closest(".item")];
  if (link) {
    event.preventDefault();
    go(link.hash === item?.dataset.cite ? item : link);
  } else if (!item || getSelection().isCollapsed) go(item ?? markClicked(event));
});

addEventListener("popstate", followAddress);
followAddress();
