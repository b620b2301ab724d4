import type { Ink } from './chart';

const FONT_SIZE = 12;
const DETAIL_ALPHA = 0.75;
const GAP = 7;
/** A shorter stump says nothing. */
const LEAST_LETTERS = 4;

export interface TextStyle {
  bold?: boolean;
  faint?: boolean;
  /** On `x`. */
  centred?: boolean;
}

/** Sets names and their details on a canvas. `y` is the middle of the line. */
export class Pen {
  #bold: boolean | undefined;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly ink: Ink,
  ) {
    context.textBaseline = 'middle';
  }

  widthOf(text: string, bold = false): number {
    // Setting a font parses it, which costs more than measuring.
    if (bold !== this.#bold) this.context.font = `${bold ? 600 : 400} ${FONT_SIZE}px ${this.ink.font}`;
    this.#bold = bold;
    return this.context.measureText(text).width;
  }

  /** The first of the names that fits, or else the start of the last, or nothing. */
  fit(names: readonly string[], room: number, bold = false): string {
    const whole = names.find((name) => this.widthOf(name, bold) <= room);
    if (whole !== undefined) return whole;
    const name = names.at(-1)!;
    const estimate = Math.floor((name.length * room) / this.widthOf(name, bold));
    for (let letters = estimate; letters >= LEAST_LETTERS; letters--) {
      const cut = `${name.slice(0, letters)}…`;
      if (this.widthOf(cut, bold) <= room) return cut;
    }
    return '';
  }

  /** Returns the width used. */
  write(text: string, x: number, y: number, { bold, faint, centred }: TextStyle = {}): number {
    const { context } = this;
    const width = this.widthOf(text, bold);
    context.fillStyle = this.ink.text;
    context.globalAlpha = faint ? DETAIL_ALPHA : 1;
    context.fillText(text, centred ? x - width / 2 : x, y);
    context.globalAlpha = 1;
    return width;
  }

  /** All of it or none: half a number would mislead. */
  writeDetail(detail: string, x: number, y: number, room: number, centred = false): void {
    if (this.widthOf(detail) <= room) this.write(detail, x, y, { faint: true, centred });
  }

  writeLine(
    names: readonly string[],
    detail: string,
    x: number,
    y: number,
    room: number,
    bold = false,
  ): void {
    const used = this.write(this.fit(names, room, bold), x, y, { bold }) + GAP;
    if (used > GAP) this.writeDetail(detail, x + used, y, room - used);
  }

  /** Centred at an angle on a circle around the origin, and never upside down. */
  writeCurved(text: string, angle: number, radius: number, style: TextStyle = {}): void {
    const { context } = this;
    const direction = Math.sin(angle) > 0 ? -1 : 1;
    const letters = [...text].map((letter) => ({ letter, width: this.widthOf(letter, style.bold) }));
    let along = -letters.reduce((sum, { width }) => sum + width, 0) / 2;
    const upright = context.getTransform();
    for (const { letter, width } of letters) {
      context.rotate(angle + direction * (Math.PI / 2 + (along + width / 2) / radius));
      this.write(letter, 0, -direction * radius, { ...style, centred: true });
      context.setTransform(upright);
      along += width;
    }
  }
}
