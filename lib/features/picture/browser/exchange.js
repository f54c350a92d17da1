// What both pages do with a pane that shows an exchange.
/** In pixels: how much of a long message or call must show for it to be in view. */
const ENOUGH_IN_VIEW = 160;

export const byId = (id) => document.getElementById(id);
export const all = (root, selector) => [...(root?.querySelectorAll(selector) ?? [])];
export const boxOf = (node) => node.getBoundingClientRect();

export function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

/** Marks one of the items as the current one, or none. */
export function markCurrent(items, current) {
  for (const item of items) item.ariaCurrent = item === current ? "true" : null;
}

/**
 * Opens the part that was asked for, or else the first that went wrong, and scrolls the pane to it. `lead` pixels of
 * what came before stay in view if there is room.
 */
export function showPart(pane, articles, order, lead = 0) {
  const parts = articles.flatMap((article) => all(article, "[data-part]"));
  const part =
    parts.find(({ dataset }) => dataset.part === order) ??
    all(articles[0], "[data-part]").find((one) => one.querySelector(".call:not(.ok), .note.person"));
  const article = part?.closest("article") ?? articles[0];
  const calls = all(part ?? article, ".call");
  if (calls.length === 1) calls[0].open = true;

  const { top, bottom } = boxOf(pane);
  const height = (top < innerHeight ? Math.min(bottom, innerHeight) : bottom) - top;
  const depth = part ? part.offsetTop - article.offsetTop + Math.min(part.offsetHeight, ENOUGH_IN_VIEW) : 0;
  pane.scrollTop = depth <= height ? article.offsetTop - Math.min(lead, height - depth) : part.offsetTop - 8;
}

/** Scrolls a list to its item. Unlike scrollIntoView, this never moves the page itself. */
export function scrollWithin(list, item) {
  const [frame, { top, bottom, height }] = [boxOf(list), boxOf(item)];
  if (top < frame.top || bottom > frame.bottom)
    list.scrollTop += top - frame.top - Math.max(0, frame.height - height) / 2;
}

// The next stop would be the first link of the pane, far above what is being read.
addEventListener("keydown", (event) => {
  const { key, shiftKey, target } = event;
  if (key !== "Tab" || shiftKey || !target.matches(".exchange")) return;
  const stops = all(target, "a, summary");
  const stop = stops.find((one) => boxOf(one).top >= boxOf(target).top) ?? stops.at(-1);
  if (!stop) return;
  event.preventDefault();
  stop.focus({ preventScroll: true });
});
