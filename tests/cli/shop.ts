import { HprofBuilder } from '../support/hprof-builder';

export const PASSWORD = 'hunter2-very-secret';

/** Each `seed` gives another dump. */
export function shop(seed = 1) {
  const dump = new HprofBuilder({ takenAt: seed });
  const cart = dump.instance('a.b', { user: 'ada', code: '42', password: PASSWORD });
  dump.class('shop.Shop', { statics: { cart } });
  return { bytes: dump.bytes(), cart: cart.hex };
}

export const MAPPING = 'shop.Cart -> a.b:\n';
export const fieldOf = ({ fields }, name: string) => fields.find((field) => field.name === name).value.text;
