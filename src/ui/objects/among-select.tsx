import { Select } from '../widgets/inputs';

const OPTIONS = [
  { value: 'reachable', label: 'Reachable' },
  { value: 'garbage', label: 'Garbage' },
] as const;

type Among = 'garbage' | undefined;

export function AmongSelect({ value, onChange }: { value: Among; onChange(value: Among): void }) {
  return (
    <Select
      label="Which objects"
      options={OPTIONS}
      value={value ?? 'reachable'}
      onChange={(chosen) => onChange(chosen === 'garbage' ? chosen : undefined)}
    />
  );
}
