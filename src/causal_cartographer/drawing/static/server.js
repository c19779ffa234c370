// Talking to `ctg serve`.

import { filters, withValues } from "./route.js";

const POLL_MS = 250;

async function request(method, path, parameters = {}, body = undefined) {
  const query = withValues(new URLSearchParams(), { ...filters(), ...parameters });
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const options = { method, headers, body: isJson ? JSON.stringify(body) : body };
  const reply = await fetch(`api/${path}?${query}`, options).catch(() => {
    throw new Error("The server does not answer. Check that `ctg serve` is still running.");
  });
  if (reply.ok) return reply;
  const unexplained = { error: `The server failed (${reply.status}). Its terminal says why.` };
  const { error, nearest } = await reply.json().catch(() => unexplained);
  throw Object.assign(new Error(error), { nearest });
}

export const get = async (path, parameters) => (await request("GET", path, parameters)).json();
export const post = async (path, body, parameters) =>
  (await request("POST", path, parameters, body)).json();
export const remove = async (path) => (await request("DELETE", path)).json();

export async function download(path, name, body) {
  const reply = await request(body ? "POST" : "GET", path, {}, body);
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const isActive = (job) => job.state === "running" || job.state === "cancelling";

/** Calls `show` whenever a job has moved on, and gives its last state. */
export async function follow(path, job, show) {
  for (let seen = ""; ; job = await get(`${path}/${job.id}`)) {
    const now = JSON.stringify(job);
    if (now !== seen) show(job);
    if (!isActive(job)) return job;
    seen = now;
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}
