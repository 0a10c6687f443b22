import { Component, type ComponentType } from "preact";

export function sameFields<T extends object>(a: T, b: T): boolean {
  for (const key in a) if (a[key] !== b[key]) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

/** A view that is drawn again only if its props are no longer the same, or a signal that it reads changes. */
export function memo<Props extends object>(
  View: ComponentType<Props>,
  same: (a: Props, b: Props) => boolean = sameFields,
): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props) {
      return !same(this.props as Props, next);
    }
    render() {
      return <View {...(this.props as Props)} />;
    }
  };
}
