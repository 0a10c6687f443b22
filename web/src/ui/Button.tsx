import type { ButtonHTMLAttributes } from "preact";
import { Icon, type IconName } from "./Icon";

type Props = Omit<ButtonHTMLAttributes<HTMLButtonElement>, "class" | "icon"> & {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: IconName;
  class?: string;
};

export function Button({ kind = "plain", icon, class: extra = "", children, ...rest }: Props) {
  return (
    <button type="button" class={`button ${kind} ${extra}`} {...rest}>
      {icon && <Icon name={icon} size={15} />}
      {children}
    </button>
  );
}

/** A button with no words. Its label is its name and its tooltip. */
export function IconButton({ label, class: extra = "", ...rest }: Props & { icon: IconName; label: string }) {
  return <Button kind="quiet" class={`square ${extra}`} aria-label={label} title={label} {...rest} />;
}
