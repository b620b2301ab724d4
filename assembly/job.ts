// Every job runs in an instance of its own, so a kernel's globals start afresh and last until the job ends.

export let finished: bool = false;

/** Tells the lane to call this kernel no more. */
@inline export function finish(): void {
  finished = true;
}

/**
 * 16 KiB that this lane alone uses during the job. A loop overlaps its cache misses only if its body is short,
 * so kernels work in steps over a block of values kept here.
 */
export let laneScratch: usize = 0;

/** WebAssembly has no prefetch, so kernels load early and add the value here to keep the load. */
export let touched: u32 = 0;


@inline export function keep(value: u32): void {
  touched += value;
}
