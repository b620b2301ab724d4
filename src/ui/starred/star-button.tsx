import { Star } from 'lucide-preact';
import { recordedFor, toggleStar } from '../investigation/recorded';
import { IconButton } from '../widgets/buttons';
import { useDump } from '../widgets/use-dump';

const FilledStar: typeof Star = (props) => <Star {...props} fill="var(--hue-3)" color="var(--hue-3)" />;

export function StarButton({ address }: { address: string }) {
  const dump = useDump();
  const starred = recordedFor(dump).stars.has(address);
  return (
    <IconButton
      icon={starred ? FilledStar : Star}
      label="Star"
      aria-pressed={starred}
      onClick={() => toggleStar(dump, address)}
    />
  );
}
