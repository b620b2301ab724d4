import type { ScreenProps } from '../screens';
import { Screen } from '../widgets/screen';
import { DominatorMap } from './dominator-map';

export default function MapScreen({ dump, place }: ScreenProps<'map'>) {
  return (
    <Screen title="Dominator tree" subtitle="Each block holds what would be freed with it" fill>
      <DominatorMap dump={dump} place={place} />
    </Screen>
  );
}
