import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

export interface SurfaceSize {
  width: number;
  height: number;
  /** Device pixels to a CSS pixel. */
  ratio: number;
}

/** An element's size, following both resizes and a move to a screen of another density. */
export function useSurfaceSize(element: RefObject<HTMLElement | null>): SurfaceSize {
  const [size, setSize] = useState({ width: 0, height: 0, ratio: devicePixelRatio });
  useLayoutEffect(() => {
    const measured = element.current!;
    const measure = () =>
      setSize({ width: measured.clientWidth, height: measured.clientHeight, ratio: devicePixelRatio });
    const observer = new ResizeObserver(measure);
    const density = matchMedia(`(resolution: ${size.ratio}dppx)`);
    observer.observe(measured);
    density.addEventListener('change', measure);
    return () => {
      observer.disconnect();
      density.removeEventListener('change', measure);
    };
  }, [size.ratio]);
  return size;
}

/** Clears a canvas, gives it one pixel for each of the screen's, and returns a context that draws in CSS pixels. */
export function freshContext(
  canvas: HTMLCanvasElement,
  { width, height, ratio }: SurfaceSize,
): CanvasRenderingContext2D {
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext('2d')!;
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

export const cssVariable = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();
