import { Icon, type IconName } from "../../ui/Icon";

/** A mode of the composer, which a click turns off. */
export function Chip({
  icon,
  text,
  hint,
  onClick,
}: {
  icon: IconName;
  text: string;
  hint: string;
  onClick: () => void;
}) {
  return (
    <button type="button" class="chip row" title={hint} onClick={onClick}>
      <Icon name={icon} size={14} />
      <span class="clip">{text}</span>
      <Icon name="close" size={12} />
    </button>
  );
}
