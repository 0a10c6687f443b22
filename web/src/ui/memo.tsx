import { Component, type ComponentType } from "preact";

/** A view that is drawn again only if a prop is no longer the same value, or a signal that it reads changes. */
export function memo<Props extends object>(View: ComponentType<Props>): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props) {
      const keys = Object.keys({ ...this.props, ...next }) as (keyof Props)[];
      return keys.some((key) => next[key] !== (this.props as Props)[key]);
    }
    render() {
      return <View {...(this.props as Props)} />;
    }
  };
}
