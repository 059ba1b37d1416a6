import type { Feature } from "../../api/types";
import { Icon, type IconName } from "../../ui/Icon";
import { useStore } from "../state/store";

const TIPS: [IconName, string, string, Feature?][] = [
  ["search", "Type what you saw, what was said, or a title.", "/", "text"],
  ["plus", "Put events in order: “a dog, then a bonfire”.", "", "sequences"],
  ["day", "Say when and where: “lunch on a Saturday in Greece”.", "", "filters"],
  ["check", "Combine with capitals: “dog OR cat”, “beach NOT people”.", "", "text"],
  ["play", "Tap a picture to play or open it.", "Enter"],
  ["similar", "Double-tap to find similar pictures.", "S", "similarity"],
  ["circle", "Circle an object to find it in other pictures.", "O", "objects"],
  ["brush", "Tap the camera to paint the colours you remember.", "", "sketch"],
  ["preview", "Touch and hold to preview.", "P", "preview"],
  ["like", "More like this moves such results up.", "M", "feedback"],
  ["unlike", "Less like this moves them down.", "L", "feedback"],
  ["shortlist", "Shortlist candidates to compare them.", "B", "shortlist"],
  ["hide", "Hide what you have ruled out.", "H", "hide"],
  ["grid", "Switch between rows and a grid.", "G", "grid"],
  ["undo", "Undo the last change.", "U", "history"],
  ["back", "Go back to where you were.", "Esc"],
];

export function Help() {
  const store = useStore();
  return (
    <ul class="tips">
      {TIPS.filter(([, , , feature]) => !feature || store.can(feature)).map(([icon, text, key]) => (
        <li key={icon}>
          <Icon name={icon} />
          <span>{text}</span>
          {key && <kbd>{key}</kbd>}
        </li>
      ))}
    </ul>
  );
}
