// Starts the page, and keeps its parts in step with the address.

import { analysisPanel, KEYS as ANALYSIS_KEYS } from "./analysis.js";
import * as atlas from "./atlas.js";
import { documentsPanel } from "./documents.js";
import { button, byId, failure, fill, h, note, waiting } from "./dom.js";
import { editsPanel } from "./edits.js";
import { explorePanel } from "./explore.js";
import { chooseFilters, showFilters } from "./filters.js";
import { closeLink, linkPanel } from "./link.js";
import * as map from "./map.js";
import { searchBox } from "./pickers.js";
import * as route from "./route.js";
import { share } from "./share.js";
import { complain } from "./toast.js";
import * as uploads from "./uploads.js";
import { KEYS as WHATIF_KEYS, whatifPanel } from "./whatif.js";

// `keys` are the parts of the address that a tab's panel depends on.
const TABS = [
  { id: null, label: "Explore", panel: explorePanel, keys: ["name", "level"], worksSaved: true },
  { id: "whatif", label: "What if", panel: whatifPanel, keys: WHATIF_KEYS },
  { id: "analysis", label: "Analysis", panel: analysisPanel, keys: ANALYSIS_KEYS },
  { id: "documents", label: "Documents", panel: documentsPanel, keys: [], worksSaved: true },
  { id: "edits", label: "Edits", panel: editsPanel, keys: [] },
].filter((tab) => tab.worksSaved || !atlas.isSaved);

const shown = {}; // for each part of the page, the signature of what it shows

function render({ drawn }) {
  const tab = TABS.find(({ id }) => id === route.get("tab")) ?? TABS[0];
  const link = route.get("cause") && { cause: route.get("cause"), effect: route.get("effect") };
  const isStale = (part, signature) => {
    const was = shown[part];
    shown[part] = signature;
    return was !== signature && !drawn;
  };
  if (isStale("header", route.signature([]))) atlas.status().then(showStatus, complain);
  const isWhatif = tab.id === "whatif"; // that panel draws the map itself
  if (isStale("map", isWhatif || route.signature(map.KEYS)) && !isWhatif) map.load(welcome);
  if (isStale("panel", route.signature(["tab", ...tab.keys]))) load(byId("panel"), tab.panel);
  if (isStale("link", route.signature(["cause", "effect", "of"])) && link) {
    load(byId("link-panel"), linkPanel, button("← Back", closeLink, "text"));
  }
  byId("panel").hidden = Boolean(link);
  byId("link-panel").hidden = !link;
  map.markLink(link);
  TABS.forEach((each, n) =>
    byId("tabs").children[n].setAttribute("aria-current", String(each === tab)),
  );
}

/** The old content stays, dimmed, until the new has come. A reply that is overtaken is dropped. */
async function load(box, build, heading) {
  const mine = (box.turn = Symbol());
  const hadFocus = document.querySelector("aside .panel:focus-within");
  box.setAttribute("aria-busy", "true");
  if (heading || !box.hasChildNodes()) fill(box, waiting());
  const content = await build().catch((error) =>
    failure(error, (name) => route.openName(name, "variables")),
  );
  if (box.turn !== mine) return;
  fill(box, heading, content).scrollTop = 0;
  box.removeAttribute("aria-busy");
  if (hadFocus && document.activeElement === document.body) box.focus({ preventScroll: true });
}

function showStatus({ name, limits }) {
  document.title = `${name} – Causal Cartographer`;
  fill(byId("atlas-name"), name);
  showFilters(limits);
}

function welcome(documents) {
  return [
    h("h2", documents ? "No causal claim was found yet" : "Start your map"),
    note(
      atlas.isSaved
        ? "This file holds no variables."
        : "Drop documents anywhere on this page. Every arrow will be traced to a quote.",
    ),
    !atlas.isSaved && [
      button("Choose files", uploads.chooseFiles, "primary"),
      note("Or run ctg demo to see an example."),
    ],
  ];
}

function listenToKeys(search) {
  addEventListener("keydown", (event) => {
    const isBusy = event.target.closest("input, select") || document.querySelector("dialog[open]");
    if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") search.input.focus();
    else if (event.key === "Escape" && route.get("cause")) closeLink();
    else if (event.key === "Escape" && !route.get("tab")) route.open({});
    else return;
    event.preventDefault();
  });
}

function start() {
  const search = searchBox();
  const openTab = (id) => () => route.go({ tab: id, cause: null, effect: null, of: null });
  fill(byId("search"), search);
  fill(
    byId("tabs"),
    TABS.map(({ id, label }) => button(label, openTab(id), "tab")),
  );
  byId("home").addEventListener("click", () => route.open({ tab: null, level: null }));
  listenToKeys(search);
  map.start();
  if (!atlas.isSaved) {
    const filters = button("Filters", () => chooseFilters().catch(complain));
    fill(
      byId("actions"),
      filters,
      button("Share", share),
      button(["Add", h("span.wide", " documents")], uploads.chooseFiles, "primary"),
    );
    uploads.start().catch(complain);
    addEventListener("focus", () => atlas.catchUp().catch(complain));
  }
  route.onChange(render);
  render({ drawn: false });
}

start();
