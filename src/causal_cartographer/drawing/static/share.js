// Taking a view out of the page: as a link, a picture, or one HTML file.

import { button, dialog, failure, fill, h, note, waiting } from "./dom.js";
import { currentScene } from "./map.js";
import * as server from "./server.js";

export function share() {
  const address = h("input", {
    readonly: true,
    value: location.href,
    "aria-label": "Link to this view",
  });
  const state = h("div", { role: "status" });
  const run = (work, done) => () => {
    fill(state, waiting("Working…"));
    work().then(
      () => fill(state, note(done)),
      (error) => fill(state, failure(error)),
    );
  };
  async function copy() {
    address.select();
    if (!navigator.clipboard) throw new Error("The link is selected. Copy it with the keyboard.");
    await navigator.clipboard.writeText(address.value);
  }
  const scene = currentScene();
  const picture = (format) =>
    button(
      `${format.toUpperCase()} picture`,
      run(() => server.download("picture", `map.${format}`, { scene, format }), "Saved."),
      "plain",
      { disabled: !scene.nodes.length },
    );
  dialog(
    "Share",
    "small",
    h("div.line", address, button("Copy link", run(copy, "Copied."), "primary")),
    note(
      "The link holds this view, its filters and its what-if. It works for whoever can reach this server.",
    ),
    h(
      "div.row",
      picture("svg"),
      picture("png"),
      button(
        "HTML file",
        run(() => server.download("page", "map.html"), "Saved."),
      ),
    ),
    note(
      "The HTML file needs no server. It holds the map, the quotes and the full text of the documents.",
    ),
    state,
  );
}
