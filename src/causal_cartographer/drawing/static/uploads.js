// Adding documents, by dropping them on the page or choosing them, and how the reading goes.

import { button, byId, checkbox, failure, fill, h, longList, note, tag, waiting } from "./dom.js";
import * as route from "./route.js";
import * as server from "./server.js";
import { complain, toast } from "./toast.js";
import { counted } from "./words.js";

const input = h("input", {
  type: "file",
  multiple: true,
  hidden: true,
  "aria-label": "Files to add",
});
const progress = h("div.progress", { "aria-live": "polite" });

let split = false;

export const chooseFiles = () => input.click();

/** One element for the life of the page, so that progress outlasts a change of tab. */
export const uploadBox = h(
  "div",
  button(
    [
      "Drop files here, or choose them",
      h("small", "Text, Markdown, HTML, PDF, Word, CSV, Excel, JSON or feeds"),
    ],
    chooseFiles,
    "dropzone",
  ),
  checkbox("Make a document of each section of a report", split, (on) => (split = on)),
  progress,
);

export async function start() {
  document.body.append(input);
  input.addEventListener("change", () => {
    upload([...input.files]);
    input.value = "";
  });
  const veil = byId("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = true;
    const entries = [...event.dataTransfer.items].map(
      (item) => item.webkitGetAsEntry() ?? item.getAsFile(),
    );
    Promise.all(entries.filter(Boolean).map(filesIn)).then(
      (files) => upload(files.flat()),
      complain,
    );
  });
  const [running] = await server.get("uploads");
  if (running) await watch(running);
}

/** A dropped file, or all that a dropped folder holds, apart from hidden files. */
async function filesIn(entry) {
  if (entry instanceof File) return [entry];
  if (entry.isFile) return [await new Promise((give, fail) => entry.file(give, fail))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((give, fail) => reader.readEntries(give, fail));
    if (!batch.length) return files;
    for (const child of batch)
      if (!child.name.startsWith(".")) files.push(...(await filesIn(child)));
  }
}

async function upload(files) {
  if (!files.length) return;
  const body = new FormData();
  for (const file of files) body.append("files", file, file.name);
  route.go({ tab: "documents", cause: null, effect: null });
  fill(progress, waiting(`Sending ${counted(files.length, "file")}…`));
  await server
    .post("uploads", body, { split })
    .then(watch)
    .catch((error) => fill(progress, failure(error)));
}

async function watch(job) {
  const last = await server.follow("uploads", job, (now) => fill(progress, report(now)));
  toast(last.summary ?? last.error ?? "Reading was cancelled.");
  route.refresh();
}

function stage({ state, stage: name, done, total }) {
  if (state === "cancelling") return "Stopping…";
  if (name === "reading") return `Reading document ${Math.min(done + 1, total)} of ${total}…`;
  return name === "merging" ? "Merging names…" : "Opening the files…";
}

function report(job) {
  const cancel = () => server.remove(`uploads/${job.id}`).catch(complain);
  const outcome = ({ id, title, status, claims, message }) => [
    h(
      "div.line",
      h("span.grow", title ?? id),
      tag(status === "added" ? counted(claims, "claim") : status),
    ),
    message && note(message),
  ];
  return [
    server.isActive(job) && [
      h(
        "div.line",
        h("span.grow", stage(job)),
        job.state === "running" && button("Cancel", cancel, "text"),
      ),
      h("progress", {
        max: job.total + 1,
        value: job.done || null,
        "aria-label": "Documents read",
      }),
    ],
    job.summary && h("p", job.summary),
    job.state === "cancelled" &&
      h("p", "Cancelled. What was read is kept, and the same files resume it."),
    [job.error, ...job.problems].filter(Boolean).map((message) => failure({ message })),
    longList(job.outcomes.toReversed(), outcome, 5),
  ];
}
