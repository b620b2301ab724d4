import { Search } from 'lucide-preact';
import { optionsOf, type ChoiceProps } from './buttons';

interface SearchInputProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
}

/** The `/` key focuses the screen's first one. */
export function SearchInput({ label, placeholder = label, value, onChange }: SearchInputProps) {
  return (
    <span class="search-input">
      <Search />
      <input
        class="input"
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </span>
  );
}

export function Select<Value extends string | number>(props: ChoiceProps<Value>) {
  const options = optionsOf(props);
  return (
    <select
      class="input"
      aria-label={props.label}
      title={props.label}
      value={props.value}
      onChange={({ currentTarget: select }) => {
        const { value } = options[select.selectedIndex];
        // If the change is refused, nothing is drawn again, and the box must still tell the truth.
        select.value = String(props.value);
        props.onChange(value);
      }}
    >
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
