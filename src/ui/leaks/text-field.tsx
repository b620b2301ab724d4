interface TextFieldProps {
  label: string;
  hint?: string;
  maxLength?: number;
  autoFocus?: boolean;
  value: string;
  onChange(value: string): void;
}

export function TextField({ label, hint, onChange, ...rest }: TextFieldProps) {
  return (
    <label class="text-field">
      {label}
      <textarea
        class="input"
        rows={3}
        placeholder={hint}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}
