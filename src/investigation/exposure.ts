/** How much of the heap's values a text may quote, least first: what its author could see. */
export const EXPOSURES = ['none', 'masked', 'all'] as const;
export type Exposure = (typeof EXPOSURES)[number];

export const isExposure = (value: unknown): value is Exposure => EXPOSURES.includes(value as Exposure);

export const exceeds = (a: Exposure, b: Exposure): boolean => EXPOSURES.indexOf(a) > EXPOSURES.indexOf(b);

export const greatest = (exposures: Exposure[]): Exposure =>
  exposures.reduce((most, next) => (exceeds(next, most) ? next : most), 'none');

export const lesser = (a: Exposure, b: Exposure): Exposure => (exceeds(a, b) ? b : a);
