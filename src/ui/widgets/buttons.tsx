import type { LucideIcon } from 'lucide-preact';
import type { ComponentProps } from 'preact';
import './widgets.css';

type NativeProps = Omit<ComponentProps<'button'>, 'icon' | 'class' | 'label'>;

interface ButtonProps extends NativeProps {
  kind?: 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
}

export function Button({ kind, icon: Icon, children, ...rest }: ButtonProps) {
  return (
    <button type="button" class={`button ${kind ?? ''}`} {...(rest as object)}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: NativeProps & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      class="button quiet icon-only"
      aria-label={label}
      title={label}
      {...(rest as object)}
    >
      <Icon />
    </button>
  );
}

export interface ChoiceProps<Value> {
  /** What is being chosen, for screen readers. */
  label: string;
  options: readonly (Value | { value: Value; label: string; icon?: LucideIcon })[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export const optionsOf = <Value extends string | number>({ options }: ChoiceProps<Value>) =>
  options.map((option) => (typeof option === 'object' ? option : { value: option, label: String(option) }));

/** One choice among a few, all in sight. */
export function Segmented<Value extends string | number>(props: ChoiceProps<Value>) {
  return (
    <div class="segmented" role="group" aria-label={props.label}>
      {optionsOf(props).map(({ value, label, icon: Icon }) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {Icon && <Icon />}
          {label}
        </button>
      ))}
    </div>
  );
}
