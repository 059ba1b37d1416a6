const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x: number, y: number, w: number, h: number, r = 1.5) =>
  `M${x + r} ${y}h${w - 2 * r}q${r} 0 ${r} ${r}v${h - 2 * r}q0 ${r} ${-r} ${r}h${2 * r - w}q${-r} 0 ${-r} ${-r}v${2 * r - h}q0 ${-r} ${r} ${-r}z`;
const EYE = "M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12z";
const LENS = `${circle(10.5, 10.5, 6.5)}M15.4 15.4l5.1 5.1`;
const SPEAKER = "M3.5 9.5h3.5l5-4.5v14l-5-4.5H3.5z";

/** Outlines on a 24 by 24 grid. */
const PATHS = {
  back: "M15 4.5L7.5 12l7.5 7.5",
  forward: "M9 4.5l7.5 7.5L9 19.5",
  camera: `M3 9q0-2 2-2h2.5l1.5-2.5h6L16.5 7H19q2 0 2 2v8.5q0 2-2 2H5q-2 0-2-2z${circle(12, 13, 3.4)}`,
  check: "M5 12.5l4.5 4.5L19 7",
  circle: `M12 4.5c5 0 9 2.5 9 6s-4 6-9 6-9-2.5-9-6 4-6 9-6M7 15.5q-1.5 3.5 1.5 5`,
  brush: "M19.5 3.5l1 1-8.5 11-3-3zM9 12.5q-3.5.5-3.7 4Q5 19 3 19.8q8 2 9-4.3",
  close: "M6 6l12 12M18 6L6 18",
  day: `${box(4, 5.5, 16, 15, 2)}M4 10.5h16M8.5 3.5v4M15.5 3.5v4`,
  grid: box(4, 4, 6.5, 6.5) + box(13.5, 4, 6.5, 6.5) + box(4, 13.5, 6.5, 6.5) + box(13.5, 13.5, 6.5, 6.5),
  help: `${circle(12, 12, 9)}M9.5 9.7a2.5 2.5 0 1 1 3.7 2.2Q12 12.5 12 13.7M12 16.7v.1`,
  hide: `${EYE}M4.5 20l15-16`,
  history: `${circle(12, 12, 9)}M12 7v5.2l3.5 2`,
  like: "M3.5 11h4v9h-4zM7.5 11L12 3.5q2.7.3 2 3.5l-.6 2.5h5.1q2.5.2 2 2.7l-1.3 6q-.5 1.8-2.2 1.8H7.5",
  unlike: "M3.5 13h4V4h-4zM7.5 13l4.5 7.5q2.7-.3 2-3.5l-.6-2.5h5.1q2.5-.2 2-2.7l-1.3-6Q18.7 4 17 4H7.5",
  more: circle(5, 12, 0.9) + circle(12, 12, 0.9) + circle(19, 12, 0.9),
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  pause: box(6.5, 5, 3.5, 14, 0.5) + box(14, 5, 3.5, 14, 0.5),
  picture: `${box(3, 4.5, 18, 15, 2.5)}M3.5 17l5-5.5 5 5 2.5-2.5 4.5 4${circle(16, 9, 1)}`,
  place: `M12 21q-7-6.5-7-11a7 7 0 0 1 14 0q0 4.5-7 11z${circle(12, 10, 2.3)}`,
  play: "M7.5 4.8v14.4L19.5 12z",
  plus: "M12 5v14M5 12h14",
  preview: EYE + circle(12, 12, 2.8),
  rows: `${box(3.5, 4, 7, 6.5)}${box(3.5, 13.5, 7, 6.5)}M14 5.5h6.5M14 9h4M14 15h6.5M14 18.5h4`,
  save: "M12 3.5V15M7.5 10.5L12 15l4.5-4.5M4.5 16v2q0 2 2 2h11q2 0 2-2v-2",
  search: LENS,
  shortlist: "M6.5 5.5q0-2 2-2h7q2 0 2 2v15L12 16.3l-5.5 4.2z",
  similar: `${box(3.5, 8.5, 12.5, 12, 2.5)}M8 5.5q.3-2 2.5-2H18q2.5 0 2.5 2.5v7.5q0 2-1.5 2.4`,
  sound: "M4 10.5v3M8 7v10M12 4v16M16 8.5v7M20 10.5v3",
  speaker: `${SPEAKER}M15.5 9q2.2 3 0 6M18.3 6.3q4.5 5.7 0 11.4`,
  undo: "M8.5 4.5L4 9l4.5 4.5M4 9h10.5a5.3 5.3 0 0 1 0 10.6H10",
  zoomIn: `${LENS}M8 10.5h5M10.5 8v5`,
  zoomOut: `${LENS}M8 10.5h5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
}

export function IconButton({ icon, label, onClick, pressed, disabled, class: extra = "" }: ButtonProps) {
  return (
    <button
      type="button"
      class={`icon-button ${extra}`}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
