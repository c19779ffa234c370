// A passing message, with at most one thing to do about it.

import { button, byId, fill, h } from "./dom.js";

const SHOWN_MS = 9000;
let timer;

export function toast(message, actionLabel, action) {
  const box = byId("toast");
  const hide = () => (box.hidden = true);
  const act = () => {
    hide();
    action();
  };
  fill(box, h("span", message), action && button(actionLabel, act, "text")).hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hide, SHOWN_MS);
}

export const complain = (error) => toast(error.message);
