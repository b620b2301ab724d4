import type { Ink } from './chart';

const FONT_SIZE = 12;
const DETAIL_ALPHA = 0.75;
const GAP = 7;
/** A shorter stump says nothing. */
const LEAST_LETTERS = 4;

/** Sets names and their details on a canvas, cut to fit. `y` is the middle of the line. */
export class Pen {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly ink: Ink,
  ) {}

  widthOf(text: string, bold = false): number {
    this.context.font = `${bold ? 600 : 400} ${FONT_SIZE}px ${this.ink.font}`;
    return this.context.measureText(text).width;
  }

  /** Returns the width used. Centred text is centred on `x`. */
  write(
    text: string,
    x: number,
    y: number,
    room: number,
    { bold = false, faint = false, centred = false } = {},
  ): number {
    const { context } = this;
    let shown = text;
    let width = this.widthOf(shown, bold);
    for (let letters = text.length; width > room; width = context.measureText(shown).width) {
      letters = Math.min(letters - 1, Math.floor((letters * room) / width));
      if (letters < LEAST_LETTERS) return 0;
      shown = `${text.slice(0, letters)}…`;
    }
    context.fillStyle = this.ink.text;
    context.textBaseline = 'middle';
    context.globalAlpha = faint ? DETAIL_ALPHA : 1;
    context.fillText(shown, centred ? x - width / 2 : x, y);
    context.globalAlpha = 1;
    return width;
  }

  /** A name, and its detail if all of that fits too: half a number would mislead. */
  writeLine(name: string, detail: string, x: number, y: number, room: number, bold = false): void {
    const used = this.write(name, x, y, room, { bold }) + GAP;
    if (used > GAP) this.writeWhole(detail, x + used, y, room - used);
  }

  writeWhole(detail: string, x: number, y: number, room: number, centred = false): void {
    if (this.widthOf(detail) <= room) this.write(detail, x, y, room, { faint: true, centred });
  }
}
