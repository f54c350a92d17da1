// The address names a row and one of its examples, as in `#turns/2`. Every dot and example is a link to such a one.
import { all, byId, markCurrent, scrollWithin, showPart } from "./exchange.js";

/** In pixels. The end of the step before often says why. */
const SHOWN_BEFORE = 70;

const places = byId("places").content;

/** Shows the example with that address, or else the row's first. */
function showExample(topic, address) {
  const examples = all(topic, ".examples a");
  const example = examples.find(({ hash }) => hash === address) ?? examples[0];
  if (!example) return;
  markCurrent(examples, example);
  const dots = all(topic, ".plot a");
  markCurrent(
    dots,
    dots.find((dot) => dot.getAttribute("href") === example.hash),
  );
  scrollWithin(topic.querySelector(".examples"), example);

  const pane = topic.querySelector(".exchange");
  const place = document.importNode(places.getElementById(example.dataset.place), true);
  pane.replaceChildren(...place.childNodes);
  const cited = all(pane, ".cited");
  for (const article of cited) article.ariaCurrent = "true";
  if (cited.length > 0) showPart(pane, cited, place.dataset.aim, SHOWN_BEFORE);
}

function followAddress() {
  const topic = byId(location.hash.slice(1).split("/")[0]);
  if (!topic?.matches(".topic")) return;
  for (const details of [topic, topic.closest(".rest")]) if (details) details.open = true;
  // A row that is higher than the window gives way to its exchange.
  for (const part of [topic, topic.querySelector(".exchange")]) part?.scrollIntoView({ block: "nearest" });
  showExample(topic, location.hash);
}

addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (address !== location.hash) history.pushState(null, "", address);
  followAddress();
});

for (const topic of all(document, ".topic")) {
  topic.addEventListener("toggle", () => {
    if (!topic.open || topic.querySelector(".examples [aria-current]")) return;
    topic.scrollIntoView({ block: "nearest" });
    showExample(topic);
  });
}

addEventListener("popstate", followAddress);
followAddress();
