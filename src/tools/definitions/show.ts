import { Refusal } from '../../heap/refusal';
import { formatLink } from '../../investigation/link';
import { formatPlace, PLACE_FORMS, type Place } from '../../investigation/place';
import { place } from '../registry/arguments';
import { defineTool, type DumpCall, type Thing } from '../registry/tool';

export const show = defineTool({
  name: 'show',
  description: "Moves the person's window to a place, and returns a link to it.",
  input: { place: place.describe(PLACE_FORMS.join(', ')) },
  changes: true,
  async run({ place }, call) {
    await checkExists(place, call);
    const whyNot = call.host.show
      ? call.host.show(call.dump, place)
      : 'There is no window. Give the person the link.';
    return { link: linkTo(place, call), shown: !whyNot, whyNot };
  },
  sentence: ({ place }, object) => ['Showed', object ?? thingFor(place)],
});

export const linkTo = (place: Place, { host, dump, identity }: DumpCall): string =>
  host.appUrl + formatLink({ fileName: dump.fileName, identity, place });

export const thingFor = (place: Place): Thing => ({ label: formatPlace(place), place });

/** A note on an address with nothing at it could never be found again. */
export async function checkExists(place: Place, { ask }: DumpCall): Promise<void> {
  const address = 'address' in place ? place.address : undefined;
  if (address && !(await ask('objects', { addresses: [address] }))[0]) {
    throw new Refusal(
      `There is no object at ${address} in this dump. Take an address from another tool's answer.`,
    );
  }
}
