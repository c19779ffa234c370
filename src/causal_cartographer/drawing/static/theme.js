// The canvas takes its colours and typeface from the style sheet, light or dark.

const NAMES = "ink muted rule surface ground accent tint raises lowers affects contested other";

export function readTheme() {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    ...Object.fromEntries(NAMES.split(" ").map((name) => [name, colour(name)])),
    groups: Array.from({ length: 8 }, (_, number) => colour(`group-${number}`)),
    font: (size, weight = 400) => `${weight} ${size}px ${style.fontFamily}`,
  };
}
