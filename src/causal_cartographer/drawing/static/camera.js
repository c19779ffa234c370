// Which part of a scene the canvas shows: screen = scene × scale + offset.

const MOST_SCALE = 4;

export class Camera {
  scale = 1;
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  #least = 0.1;

  toScreen(x, y) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  sees([x, y], margin = 0) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
  }

  /** Zooms, and keeps the given place on the screen still. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(MOST_SCALE, Math.max(this.#least, this.scale * factor));
    this.x = x - ((x - this.x) * scale) / this.scale;
    this.y = y - ((y - this.y) * scale) / this.scale;
    this.scale = scale;
  }

  centreOn({ x, y }, scale = this.scale) {
    this.scale = scale;
    this.x = this.width / 2 - x * scale;
    this.y = this.height / 2 - y * scale;
  }

  /** Shows all of `bounds`, with `margins` in screen pixels, at a scale of `most` or less. */
  fit({ left, top, right, bottom }, [marginX, marginY], most) {
    const across = Math.max(40, this.width - 2 * marginX) / Math.max(1, right - left);
    const down = Math.max(40, this.height - 2 * marginY) / Math.max(1, bottom - top);
    this.centreOn({ x: (left + right) / 2, y: (top + bottom) / 2 }, Math.min(across, down, most));
    this.#least = this.scale / 2;
  }

  /** Shows `subject` at this scale, with as much of `bounds` around it as will fit. */
  frame({ left, top, right, bottom }, subject, scale) {
    const within = (wanted, low, high, size) => {
      const half = Math.min((size / 2 - 16) / scale, (high - low) / 2);
      return Math.min(Math.max(wanted, low + half), high - half);
    };
    const x = within(subject.x, left, right, this.width);
    this.centreOn({ x, y: within(subject.y, top, bottom, this.height) }, scale);
  }
}

export function boundsOf(scene) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  const take = (x, y, width = 0, height = 0) => {
    bounds.left = Math.min(bounds.left, x - width / 2);
    bounds.right = Math.max(bounds.right, x + width / 2);
    bounds.top = Math.min(bounds.top, y - height / 2);
    bounds.bottom = Math.max(bounds.bottom, y + height / 2);
  };
  for (const node of scene.nodes) take(node.x, node.y, node.width, node.height);
  for (const arrow of scene.arrows) for (const [x, y] of arrow.curve) take(x, y);
  return scene.nodes.length ? bounds : { left: 0, top: 0, right: 0, bottom: 0 };
}
