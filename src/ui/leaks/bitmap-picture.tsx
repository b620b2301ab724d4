import { useLayoutEffect, useRef } from 'preact/hooks';
import { usePictures } from './use-pictures';
import './leaks.css';

const WHY_NOT = {
  recycled: 'Recycled: its pixels are gone.',
  native: 'Its pixels are not in the dump.',
  mismatched: 'The pixels given for it are of another size.',
  unreadable: 'Its pixels could not be read.',
};

export function BitmapPicture({ address, longestSide }: { address: string; longestSide: number }) {
  const picture = usePictures([address], longestSide)?.get(address);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (typeof picture === 'object') canvas.current?.getContext('2d')?.drawImage(picture, 0, 0);
  }, [picture]);
  if (typeof picture !== 'object') return <span class="muted">{picture && WHY_NOT[picture]}</span>;
  return (
    <canvas
      ref={canvas}
      class="bitmap-picture"
      width={picture.width}
      height={picture.height}
      role="img"
      aria-label={`The bitmap at ${address}`}
    />
  );
}
